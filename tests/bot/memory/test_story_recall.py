from dataclasses import replace

import pytest

from benchmarks.long_story import Stage, play, write_script
from bot.models.base import Profile
from tests.support import story_memory
from tests.support.fakes import appraisal
from tests.support.story_memory import narrated, prompt_for, wander
from tests.support.world import CHANNEL

world, sam = story_memory.world, story_memory.sam

FERRYMAN = "The rain has stopped. The ferryman is called Osric. A heron watches from the bank."


@pytest.mark.parametrize("is_small", [False, True])
async def test_what_the_narrator_told_is_recalled_in_story_order_without_dates(world, sam, is_small):
    world.model.profile = replace(world.model.profile, is_small=is_small)
    await narrated(sam, "I wave at a boat.", FERRYMAN)
    await sam.says("I pay the ferryman with a pearl, and ask what name the ferryman gives his boat.")
    await wander(sam)
    prompt = await prompt_for(sam, "*I lean on the bar.* What was the name of that ferryman?")
    recalled = prompt.partition("Earlier in the story")[2]
    assert recalled.index("Osric") < recalled.index("pearl")
    assert "2026" not in prompt


async def test_an_action_recalls_as_a_question_does(sam):
    await narrated(sam, "I knock.", "The widow hands you a bone whistle, and shuts the door.")
    await wander(sam)
    assert "bone whistle" in await prompt_for(sam, "I take out the thing the widow gave me.")


async def test_what_the_player_set_up_is_recalled_in_other_words(sam):
    await narrated(sam, "I was apprenticed to a bookbinder. (OOC: my dentist rang)", "She nods.")
    await wander(sam)
    recalled = (await prompt_for(sam, "Could I go back to my old trade?")).partition("Earlier in the story")[
        2
    ]
    assert ("bookbinder" in recalled, "dentist" in recalled) == (True, False)


async def test_everyday_talk_never_recalls_a_story(sam):
    await sam.says("/story off")
    await sam.says("My uncle Pavel was a ferryman")
    await wander(sam)
    await sam.says("/story on")
    await narrated(sam, "My ferryman is a ghost.", FERRYMAN)
    await sam.says("/story off")
    for _ in range(2):  # from the database, and then from the cache
        prompt = await prompt_for(sam, "what did I tell you about the ferryman?")
        assert ("Pavel" in prompt, "Osric" in prompt, "ghost" in prompt) == (True, False, False)


async def test_a_story_recalls_no_other_scene_and_real_life_only_for_an_aside(sam):
    await sam.says("/story off")
    await sam.says("I work as a ferryman in Leeds", appraisal(facts=["works as a ferryman in Leeds"]))
    await sam.says("/story on")
    await narrated(sam, "I wave at a boat.", FERRYMAN)
    await sam.says("/new")
    await wander(sam)
    prompt = await prompt_for(sam, "Who was the ferryman?")
    assert ("Osric" in prompt, "Leeds" in prompt) == (False, False)
    assert "Leeds" in await prompt_for(sam, "(OOC: do you remember where I work?)")


async def test_an_aside_is_no_event_of_the_story(sam):
    await narrated(sam, "(OOC: my real ferryman is late)", "Sorry about your ferryman, that is tiresome.")
    await sam.says("I tip the ferryman a florin. (OOC: back after my dentist)")
    await wander(sam)
    prompt = await prompt_for(sam, "What did I give the ferryman?")
    assert [word in prompt for word in ("florin", "is late", "tiresome", "dentist")] == [
        True,
        False,
        False,
        False,
    ]


async def test_a_channel_recalls_every_player_until_they_are_forgotten(world):
    ana, ben = world.member("Ana", CHANNEL, is_moderator=True), world.member("Ben", CHANNEL)
    await ana.says("/story on")
    await ben.says("I hide the crown in the beehive.")
    await wander(ana)
    assert 'Ben: "I hide the crown in the beehive."' in await prompt_for(ana, "Where is the crown?")
    await ben.says("/forget confirm")
    assert "beehive" not in await prompt_for(ana, "Where is the crown, again?")


async def test_early_details_of_a_long_story_reach_the_prompt():
    asked = await play(write_script("tuning", seed=0, turns=40), Stage(Profile("stand-in", 4096)))
    assert sum(detail.answer in prompt.partition("Earlier in the story")[2] for detail, prompt in asked) >= 9
