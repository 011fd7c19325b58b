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


async def test_plain_files_are_ignored(send):
    assert await send(b"%PDF", kind="file", text="look") == Perceived("look")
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
