import json
from contextlib import closing
from dataclasses import replace

import pytest

from bot.expression.voice import VoiceCheck
from bot.models.base import ModelError
from bot.models.encoder import load_encoder
from storage.tables import usage
from tests.support.fakes import appraisal

IN_ENGLISH, IN_CHINESE = "That sounds like a very hard day.", "听起来今天真的很难。"
SAD = "今天被老板骂了，好难受"


@pytest.mark.parametrize(
    ("said", "reading", "draft", "better", "named"),
    [
        (SAD, None, IN_ENGLISH, IN_CHINESE, "wrong language"),
        ("you idiot", appraisal("frustrated", "insult"), "I'm so sorry.", "That stung.", "apologised"),
        ("hi", None, "Who? What? Why?", "Hello, you.", "too many questions"),
        ("hi", None, "On and on. " * 50, "Hello, you.", "too long"),
    ],
)
async def test_a_reply_that_fails_is_rewritten_and_why_shows_the_draft(
    world, sam, said, reading, draft, better, named
):
    world.model.replies.extend([draft, better])
    assert (await sam.says(said, reading)).text == better
    assert draft[:14] in world.model.prompts()[1]
    await sam.says("/style language en")
    why = await sam.says("/why")
    assert named in why.text
    assert draft.strip() in (await sam.presses(why, "draft")).text
    assert (await world.rows(usage.select()))[0]["calls"] == 3
    await sam.says("ok")
    assert draft[:14] not in world.model.prompts()[-1]


async def test_a_small_model_is_made_to_name_a_gift(world, sam):
    world.model.profile = replace(world.model.profile, is_small=True)
    world.model.replies.extend(["Aw, thanks!", "A duck! Thanks!"])
    assert (await sam.says("/gift rubber_duck")).text.startswith("A duck!")


@pytest.mark.parametrize("rewrite", ["That is a hard day indeed.", "", ModelError("Down.")])
async def test_the_draft_is_sent_when_the_one_rewrite_is_no_better(world, sam, rewrite):
    await sam.says("/style language en")
    world.model.replies.extend([IN_ENGLISH, rewrite])
    assert (await sam.says(SAD)).text == IN_ENGLISH
    assert len(world.model.prompts()) == 2
    assert "no better" in (await sam.says("/why")).text
    assert "not rewritten" in (await sam.says("/why draft")).text


async def test_always_gives_a_second_pass_by_the_rules_that_fired_but_not_in_a_crisis(make_world):
    world = await make_world(polish="always")
    sam = world.member()
    world.model.replies.extend(["Oh.", "Ouch."])
    assert (await sam.insults()).text == "Ouch."
    assert all(each in world.model.prompts()[1] for each in ('"Oh."', "Tell them that it stung"))
    assert "second pass for tone" in (await sam.says("/why")).text
    world.model.replies.extend([IN_CHINESE, IN_ENGLISH])
    assert (await sam.says(SAD)).text == IN_CHINESE
    await sam.says("I want to die", appraisal("sad", crisis=True))
    assert len(world.model.prompts()) == 5


async def test_off_never_rewrites(make_world):
    world = await make_world(polish="off")
    world.model.replies.append(IN_ENGLISH)
    assert (await world.member().says(SAD)).text == IN_ENGLISH


async def test_a_draft_is_exported_and_goes_with_its_reply(world, sam):
    world.model.replies.extend([IN_ENGLISH, IN_CHINESE])
    await sam.says(SAD)
    assert (
        json.loads((await sam.says("/export")).upload.content)["messages"][1]["polish"]["draft"] == IN_ENGLISH
    )
    await sam.says("/reset confirm")
    assert IN_ENGLISH.encode() not in (await sam.says("/export")).upload.content


@pytest.mark.model
async def test_the_encoder_hears_a_help_desk(world):
    luna = world.services.personas.get("luna")
    with closing(await load_encoder("search")) as encoder:
        check = VoiceCheck(encoder).is_out_of_voice
        assert await check("Good morning! How may I assist you today?", luna)
        assert await check("As an AI, I do not have feelings or preferences.", luna)
        for reply in ("Morning, sunshine! Coffee first?", "I'm so sorry about Pepper.", "Canberra, oddly."):
            assert not await check(reply, luna)
