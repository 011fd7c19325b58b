"""Real Ogg/Opus through a real Whisper."""

from importlib import import_module

import numpy as np
import pytest

from bot.models.speech.recording import opus_seconds, read_recording
from bot.models.weights import hub
from bot.perception.media import Perceived
from tests.support.speech import encode, silence, speak

pytestmark = pytest.mark.voice

TINY = "openai/whisper-tiny"
SENTENCE = "I had a really long day at work and I feel very tired."


@pytest.mark.parametrize(
    ("manner", "vigorous"), [({}, False), ({"gain": 4}, True), ({"words_a_minute": 260}, True)]
)
async def test_the_words_and_the_manner_are_heard(send, manner, vigorous, caplog):
    caplog.set_level("DEBUG")
    perceived = await send(speak(SENTENCE, **manner), kind="voice", whisper_model=TINY)
    assert "feel very tired" in perceived.text
    assert (perceived.vigorous, perceived.missed, send.spent) == (vigorous, "", [])
    assert "tired" not in caplog.text


async def test_chinese_comes_out_in_simplified_characters(send, monkeypatch):
    monkeypatch.setitem(import_module("bot.models.speech.whisper").OPTIONS, "temperature", 0)  # no sampling
    note = speak("你好，我是中国人，谢谢你。", voice="cmn-latn-pinyin", words_a_minute=130)
    heard = (await send(note, kind="voice", whisper_model=TINY)).text
    assert set(heard) & set("谢国说么")
    assert not set(heard) & set("謝國說麼")


UNFIT = {
    "silent": lambda: silence(2),
    "no speech": lambda: encode(np.random.default_rng(0).normal(0, 0.05, 60_000)),
    "longer than": lambda: silence(125),
    "damaged": lambda: b"OggS" + bytes(range(256)),
    "not Ogg": lambda: b"#EXTM3U\n",
}


@pytest.mark.parametrize("cause", UNFIT)
async def test_no_words_are_made_up(send, cause, caplog):
    perceived = await send(UNFIT[cause](), kind="voice", claims={"seconds": 2}, whisper_model=TINY)
    assert perceived == Perceived("", missed="voice_too_long" if cause == "longer than" else "cannot_hear")
    assert cause in caplog.text


@pytest.mark.parametrize(
    ("container", "codec", "name"),
    [
        ("mp3", "libmp3lame", "mp3"),
        ("mp4", "aac", "m4a"),
        ("wav", "pcm_s16le", "wav"),
        ("flac", "flac", "flac"),
        ("webm", "libopus", "webm"),
    ],
)
def test_other_formats_are_decoded(container, codec, name):
    recording = read_recording(encode(0.1 * np.sin(np.arange(44_100) / 8), container, codec))
    assert recording.format == name
    assert recording.seconds == pytest.approx(2, abs=0.1)
    assert recording.level == pytest.approx(-23, abs=1)


@pytest.mark.parametrize(
    "options", [{"frame_duration": "2.5"}, {"frame_duration": "120", "b": "256k"}, {"b": "8k"}]
)
def test_counting_packets_agrees_with_decoding(options):
    note = encode(np.random.default_rng(0).normal(0, 0.1, 100_000), **options)
    assert opus_seconds(note) == pytest.approx(read_recording(note).seconds, abs=0.13)


async def test_a_folder_in_either_format_serves(send, tmp_path, monkeypatch):
    from bot.models.speech.whisper import SOURCE_FILES

    source = hub.download(TINY, SOURCE_FILES)
    monkeypatch.setattr(hub, "cache_dir", lambda: tmp_path)
    assert "tired" in (await send(speak(SENTENCE), kind="voice", whisper_model=str(source))).text
    (converted,) = tmp_path.glob("whisper/*/model.bin")
    assert "tired" in (await send(speak(SENTENCE), kind="voice", whisper_model=str(converted.parent))).text
    assert (source / "model.safetensors").exists()


@pytest.mark.parametrize("names", [(), ("model.bin", "tokenizer.json")])
async def test_a_wrong_folder_is_explained(send, tmp_path, caplog, names):
    for name in names:
        (tmp_path / name).write_text("rubbish")
    assert (await send(speak("Hello"), kind="voice", whisper_model=str(tmp_path))).missed == "cannot_hear"
    assert "MOODRING_WHISPER_MODEL" in caplog.text
