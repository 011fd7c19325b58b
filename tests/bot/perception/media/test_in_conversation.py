import io

import pytest
from PIL import Image

from bot.core.messages import Attachment
from bot.models.base import Profile
from personas.stock_lines import stock_line
from tests.support.fakes import appraisal
from tests.support.speech import speak

VOICE = (Attachment("voice", "note"),)
PICTURE = (Attachment("picture", "photo"),)


@pytest.fixture
async def sam(make_world):
    sam = (await make_world(whisper_model="openai/whisper-tiny")).member("Sam")
    Image.new("RGB", (2000, 1000), "teal").save(photo := io.BytesIO(), "PNG")
    sam.outlet.files["photo"] = photo.getvalue()
    return sam


def line(sam, name):
    return stock_line(sam.world.services.personas.get("luna"), name, "en")


async def test_a_picture_reaches_a_model_that_can_see(sam):
    answer = await sam.says("my new wall", attachments=PICTURE)
    (shown,) = sam.world.model.requests[-1].messages[-1].pictures
    assert Image.open(io.BytesIO(shown)).size == (1024, 512)
    assert line(sam, "cannot_see") not in answer.text


async def test_otherwise_the_persona_says_that_it_cannot(sam):
    sam.world.model.profile = Profile("blind", 4096)
    assert line(sam, "cannot_see") in (await sam.says("", attachments=PICTURE)).text
    assert not sam.world.model.requests


async def test_a_broken_voice_note_is_answered_and_costs_nothing(sam):
    sam.outlet.files["note"] = b"not audio"
    assert line(sam, "cannot_hear") in (await sam.says("", attachments=VOICE)).text
    assert await sam.score() == 30


@pytest.mark.voice
async def test_a_shouted_joke_is_teasing(sam):
    scores = []
    for member, gain in ((sam, 1), (sam.world.member("Kim"), 4)):
        member.outlet.files["note"] = speak("You are such a silly little robot.", gain=gain)
        await member.says("", appraisal("happy", "teasing"), attachments=VOICE)
        assert "little" in sam.world.model.prompts(appraisals=True)[-1]
        scores.append(await member.score())
    assert scores[0] == scores[1]


@pytest.mark.voice
async def test_shouted_thanks_count_for_more(sam):
    sam.outlet.files["note"] = speak("Thank you so much for your help today.", gain=4)
    answer = await sam.says("", appraisal("grateful", "thanks"), attachments=VOICE)
    assert "voice_raised_intensity" in answer.report["rules"]


@pytest.mark.voice
async def test_a_spoken_crisis_is_noticed(sam):
    sam.outlet.files["note"] = speak("I am so tired of everything and I want to kill myself.")
    assert (await sam.says("", attachments=VOICE)).report["route"] == "crisis"
