"""`/story`, the offer of it, and the greeting that the model sees."""

import asyncio

import pytest
from sqlalchemy import select

from personas.schema import Persona
from storage.tables import audit, facts, messages, scenes
from tests.support.fakes import appraisal
from tests.support.stories import prompt_for
from tests.support.world import CHANNEL

GREETINGS = ("*Vex bars the tavern door behind you.* Sit.", "*Vex hauls you out of the river.* Breathe.")
VEX = Persona(id="vex", name="Vex", greetings=GREETINGS)


@pytest.fixture(autouse=True)
def vex(world):
    world.services.personas.save(VEX)


async def histories(world):
    found = {}
    for row in await world.rows(select(messages).order_by(messages.c.id)):
        found.setdefault(row["conversation"].partition("#")[2], []).append(row["text"])
    return found


async def test_a_story_and_the_everyday_talk_keep_apart(world, sam):
    await sam.says("my interview is tomorrow")
    opening = await sam.presses(await sam.says("/story"), "Start")
    assert "Set the scene, and Luna" in opening.text
    world.model.replies.append("The dragon lands.")
    assert "interview" not in await prompt_for(sam, "I light the beacon")
    assert "real talk again" in (await sam.presses(await sam.says("/story"), "Leave")).text
    prompt = await prompt_for(sam, "hello")
    assert "interview" in prompt
    assert "beacon" not in prompt
    assert "**Luna:** The dragon lands." in (await sam.says("/story on")).text


async def test_two_switches_at_once_begin_one_story(world):
    mods = [world.member(name, CHANNEL, is_moderator=True) for name in ("Kim", "Lee")]
    await asyncio.gather(*(mod.says("/story on") for mod in mods))
    assert len(await world.rows(select(scenes))) == 1
    assert [row["action"] for row in await world.rows(select(audit))] == ["story on"]


async def test_only_a_moderator_switches_a_channel_and_everyone_is_told(world, sam):
    assert "Only a moderator" in (await sam.at(CHANNEL).says("/story on")).text
    assert not (await sam.at(CHANNEL).says("/story")).buttons
    told = await world.member("Kim", CHANNEL, is_moderator=True).says("/story on")
    assert not told.is_private
    assert "reply to me, mention me" in told.text
    assert "is on" in (await sam.at(CHANNEL).says("/story")).text
    assert "is off" in (await sam.says("/story")).text


async def test_lines_on_either_side_of_a_switch_are_not_joined(world, sam):
    world.model.gate.clear()
    for text in ("a real worry", "/story on", "I draw my sword"):
        await world.harness.accept(sam.inbound(text))
    world.model.gate.set()
    await world.harness.idle()
    found = await histories(world)
    assert [lines[0] for lines in found.values()] == ["a real worry", "I draw my sword"]
    assert [len(lines) for lines in found.values()] == [2, 2]


async def test_the_offer_comes_once_and_the_story_goes_on_from_the_opening(world, sam):
    world.clock.advance(1)
    greeting, offer = await sam.deliver(sam.inbound("/persona vex"))
    assert greeting.text == GREETINGS[1]
    assert "`/story on`" in offer.text
    said = sam.inbound("I am a smuggler")
    world.model.appraisals.append(appraisal(trigger="sharing", facts=["is a smuggler"]))
    (reply,) = await sam.deliver(said)
    assert await world.rows(select(facts))
    await sam.presses(offer, "Start")
    assert list((await histories(world)).values()) == [[greeting.text, said.text, reply.text]]
    assert not await world.rows(select(facts))
    assert "out of the river" in await prompt_for(sam, "I cough")
    await sam.says("/story off")
    world.clock.advance(days=2)
    assert len(await sam.deliver(sam.inbound("hello"))) == 1
    assert "smuggler" not in world.model.prompts()[-1]


async def test_a_first_message_brings_the_offer_but_not_in_a_group_or_a_crisis(world, sam):
    kim, lee = world.member("Kim"), world.member("Lee")
    for each in (sam, kim, sam.at(CHANNEL)):
        await world.harness.choose_persona(each.address, each.member, "vex")
    reply, offer = await sam.deliver(sam.inbound("hello"))
    assert offer.buttons
    assert await histories(world) == {"": ["hello", reply.text]}
    for visitor, text in ((kim, "I want to kill myself"), (sam.at(CHANNEL), "hello"), (lee, "/start")):
        assert not any("/story" in each.text for each in await visitor.deliver(visitor.inbound(text)))


async def test_a_reply_in_flight_follows_its_opening_into_the_story(world, sam):
    await sam.says("/persona vex")
    world.model.gate.clear()
    for text in ("I sit", "/story on"):
        await world.harness.accept(sam.inbound(text))
    world.model.gate.set()
    await world.harness.idle()
    ((scene, lines),) = (await histories(world)).items()
    assert scene.startswith("story")
    assert len(lines) == 3


@pytest.mark.parametrize("said", [[f"real talk {n}" for n in range(6)], ["I want to kill myself"]])
async def test_a_real_conversation_does_not_become_fiction(world, sam, said):
    await sam.says("/persona vex")
    for text in said:
        await sam.says(text)
    before = (await histories(world))[""]
    assert (await sam.says("/story on")).text.endswith(GREETINGS[0])
    assert list((await histories(world)).values()) == [before, [GREETINGS[0]]]


async def test_the_model_sees_the_greeting_that_was_shown_and_no_other(world, sam):
    await sam.says("/persona vex")
    for _ in range(3):
        world.clock.advance(1)
        shown = (await sam.says("/start")).text
        prompt = await prompt_for(sam, "well?")
        assert [prompt.count(each) for each in GREETINGS] == [each == shown for each in GREETINGS]


async def test_start_in_a_story_shows_its_last_line(world, sam):
    for command in ("/persona vex", "/story on", "/new 2"):
        await sam.says(command)
    assert (await sam.says("/start")).text.endswith(GREETINGS[1])
    reply = await sam.says("I cough")
    assert (await sam.says("/start")).text.endswith(reply.text)
    assert list((await histories(world)).values()) == [[GREETINGS[1], "I cough", reply.text]]


async def test_help_shows_the_story_commands_only_in_a_story(sam):
    plain = (await sam.says("/help")).text
    assert "/story" in plain
    assert "/scenes" not in plain
    await sam.says("/story on")
    in_story = (await sam.says("/help")).text
    assert [in_story.count(f"- /{name}:") for name in ("story", "new", "scenes", "note", "retry")] == [1] * 5


@pytest.mark.parametrize(("said", "is_kept"), [("hi there", False), ("I stumble in from the storm", True)])
async def test_a_first_message_opens_the_story_unless_it_was_only_hello(world, sam, said, is_kept):
    await world.harness.choose_persona(sam.address, sam.member, "vex")
    await sam.says(said)
    await sam.says("/story on")
    prompt = await prompt_for(sam, "I look around")
    assert (said in prompt, "bars the tavern door" in prompt) == (is_kept, not is_kept)


async def test_a_greeting_picked_outside_the_story_opens_it_too(world, sam):
    for text in ("/persona vex", "my landlord rang", "/new Adrift", "/new 2", "I cough", "/story on"):
        await sam.says(text)
    prompt = await prompt_for(sam, "I stand")
    assert [words in prompt for words in ("out of the river", "I cough", "landlord")] == [True, True, False]
    assert "Adrift" in (await sam.says("/scenes")).text


async def test_a_second_persona_answers_in_the_scene_where_it_was_called(world):
    kim = world.member("Kim", CHANNEL, is_moderator=True)
    world.model.gate.clear()
    for text in ("Luna and Thorn, what should I cook?", "/story on"):
        await world.harness.accept(kim.inbound(text))
    world.model.gate.set()
    await world.harness.idle()
    assert {scene: len(lines) for scene, lines in (await histories(world)).items()} == {"": 3}


async def test_in_a_groups_everyday_talk_the_model_sees_the_greeting_that_was_shown(world, sam):
    sam, alex = sam.at(CHANNEL), world.member("Alex", CHANNEL)
    first = (await sam.says("/persona vex")).text
    thorns = (await alex.says("/persona thorn")).text
    world.clock.advance(1)
    second = (await sam.says("/start")).text
    prompt = await prompt_for(sam, "where are we?")
    assert [each in prompt for each in (first, second, thorns)] == [False, True, True]


async def test_a_groups_story_knows_who_the_other_players_are(world, sam):
    sam, kim = sam.at(CHANNEL), world.member("Kim", CHANNEL, is_moderator=True)
    alex, lee = (world.member(name, CHANNEL) for name in ("Alex", "Lee"))
    await alex.says("/me A night nurse")
    await kim.says("/story on")
    await kim.says("/me Bran, a knight")
    await lee.says("/me Ash, who has yet to appear")
    for each in (kim, alex):
        await each.says("I enter.")
    prompt = await prompt_for(sam, "I look at Bran.")
    assert 'In this story, Kim is: "Bran, a knight"' in prompt
    assert "nurse" not in prompt
    assert "Ash" not in prompt


@pytest.mark.parametrize("word", ["off", "None", "delete"])
@pytest.mark.parametrize("command", ["/note", "/me", "/memory summary"])
async def test_other_words_for_clear_are_not_kept_as_text(sam, command, word):
    await sam.says("/story on")
    await sam.says(f"{command} Winter has come")
    assert "erased" in (await sam.says(f"{command} {word}")).text


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("/swipe", "/retry"), ("/regenerate", "/retry"), ("/rp on", "/story"), ("/an", "/note")],
)
async def test_a_command_from_another_app_points_to_ours(sam, typed, hint):
    assert (await sam.says(typed)).text.endswith(f"Try {hint}.")


async def test_ooc_as_a_command_shows_how_to_write_an_aside(sam):
    assert "`(OOC: …)`" in (await sam.says("/ooc back in five")).text
