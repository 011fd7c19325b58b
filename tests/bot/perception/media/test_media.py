import subprocess
import sys
from dataclasses import replace
from itertools import product
from typing import get_args

import pytest

from bot.core.appraisal import Appraisal, Emotion, Trigger
from bot.core.errors import SetupError
from bot.perception.media import Perceived, with_voice

SHOUTED = Perceived("words", vigorous=True)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
async def test_a_text_file_is_read_however_it_was_saved(send, encoding, newline):
    perceived = await send(f"café{newline}  你好{newline}".encode(encoding), kind="file", text="look")
    assert (perceived.text, [each.text for each in perceived.enclosures]) == ("look", ["café\n  你好"])


@pytest.mark.parametrize(
    ("content", "why"),
    [("café au lait".encode("cp1252"), "UTF-8"), (b"ELF\2\1\0\0\0", "not text"), (b" \n", "empty")],
)
async def test_a_file_that_is_not_text_is_named_with_the_cause(send, content, why):
    [unread] = (await send(content, kind="file")).enclosures
    assert (unread.kind, unread.source) == ("unread", "a file named private name")
    assert why in unread.text


async def test_a_long_file_is_refused_without_a_download(send):
    [unread] = (await send(b"", kind="file", claims={"size": 100 * 2**10 + 1})).enclosures
    assert "larger than 100 KiB" in unread.text
    assert not send.fetched


async def test_with_no_transcriber_the_log_names_the_fix(send, monkeypatch, caplog):
    monkeypatch.setattr("bot.perception.media.find_spec", lambda _: None)
    assert await send(b"OggS", kind="voice", text="hi") == Perceived("hi", missed="cannot_hear")
    assert "voice extra" in caplog.text
    assert not send.fetched


async def test_audio_goes_to_no_server_that_the_operator_did_not_choose(send):
    with pytest.raises(SetupError, match="has no server"):
        await send(kind="voice", transcription_model="whisper-1")


def test_opening_loads_nothing_heavy():
    script = """
import asyncio, sys
from bot.perception.media import Settings, open_media_reader
async def main():
    async with open_media_reader(Settings()) as media:
        await media.read("hi", (), None, can_see=True, spend=None)
asyncio.run(main())
print(*{"numpy", "PIL", "av", "faster_whisper", "openai"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


def test_a_vigorous_voice_makes_a_feeling_stronger():
    sad = Appraisal("sad", 0.9, trigger="sharing", intensity=2, checks=("earlier",))
    assert with_voice(sad, SHOUTED) == replace(sad, intensity=3, checks=("earlier", "voice_raised_intensity"))
    assert with_voice(sad, Perceived("words")) == sad


@pytest.mark.parametrize(
    "reading", [Appraisal("happy", 0.9, trigger="teasing"), Appraisal("info_seeking", 0.9), Appraisal()]
)
def test_a_shouted_joke_or_question_stays_as_it_is(reading):
    assert with_voice(reading, SHOUTED) == reading


def test_the_voice_changes_nothing_but_intensity():
    for emotion, trigger, intensity in product(get_args(Emotion), get_args(Trigger), (1, 2, 3)):
        reading = Appraisal(emotion, 0.9, trigger=trigger, intensity=intensity)
        heard = with_voice(reading, SHOUTED)
        assert replace(heard, intensity=intensity, checks=()) == reading
        assert intensity <= heard.intensity <= min(intensity + 1, 3)
