"""Who answers a line in a story."""

import pytest

from personas.schema import Persona
from tests.support.world import CHANNEL


@pytest.fixture
async def narrator(world):
    moderator = world.member("Mo", CHANNEL, is_moderator=True)
    await moderator.says("/story on")
    return moderator


def who(answers):
    return [each.speaker.id for each in answers if each.speaker]


async def answers(member, text, **fields):
    return who(await member.deliver(member.inbound(text, **fields)))


@pytest.mark.parametrize(
    "line",
    [
        "Sage, thyme and nettle go in. Now stir it, Sage!",
        "Thorn, hand me the rope",
        "/chat Sage and Thorn, follow me",
    ],
)
async def test_a_name_in_a_story_calls_nobody(sam, narrator, line):
    await sam.says("/story on")
    assert await answers(sam, line) == ["luna"]
    assert await answers(narrator, line) == ["luna"]


async def test_outside_the_story_a_name_calls_as_before(sam, narrator):
    await narrator.says("/story off")
    assert await answers(narrator, "Thorn, hand me the rope") == ["thorn"]
    assert await answers(sam, "Thorn, hand me the rope") == ["thorn"]


async def test_a_leading_at_calls_another_persona(sam, narrator):
    await sam.says("/story on")
    assert await answers(sam, "@Sage what rhymes with orange?") == ["sage"]
    assert await answers(narrator, "@Sage enter the tavern", mentioned=False) == ["sage"]


async def test_the_storys_own_persona_still_answers_to_its_name(world, narrator):
    alex = world.member("Alex", CHANNEL)
    await alex.says("/persona sage")
    assert await answers(alex, "Thorn, hand me the rope", mentioned=False) == []
    assert await answers(alex, "Luna, hand me the rope", mentioned=False) == ["luna"]


@pytest.mark.parametrize("line", ["Thorn, hand me the rope", "Guards, can you hear me?", "be quiet"])
async def test_a_follow_up_may_speak_to_anyone_in_the_story(narrator, line):
    await narrator.says("*enters the hall*")
    assert await answers(narrator, line, mentioned=False) == ["luna"]


async def test_a_follow_up_to_another_member_is_left_alone(world, narrator):
    await world.member("Alex", CHANNEL).says("*draws a bow*")
    await narrator.says("*enters the hall*")
    assert await answers(narrator, "Alex, are you coming?", mentioned=False) == []


async def test_a_channels_story_has_one_persona_for_every_player(world, narrator):
    alex = world.member("Alex", CHANNEL)
    await alex.says("/persona sage")
    await narrator.says("/persona thorn")
    assert await answers(alex, "I enter.") == ["thorn"]
    assert await answers(world.member("Kim", CHANNEL), "/chat I follow.") == ["thorn"]
    await world.member("Lee", CHANNEL, is_moderator=True).says("/new")
    assert await answers(alex, "I enter again.") == ["thorn"]
    assert "Thorn" in (await narrator.says("/channel")).text
    assert "Default persona: Luna" in (await narrator.says("/server")).text
    await narrator.says("/story off")
    assert await answers(alex, "hello") == ["sage"]


async def test_only_a_moderator_changes_the_storys_persona(world, narrator):
    alex = world.member("Alex", CHANNEL)
    assert "**Luna** plays this story" in (await alex.says("/persona sage")).text
    assert await answers(alex, "I enter.") == ["luna"]
    await narrator.says("/channel persona ziggy")
    assert await answers(alex, "I sit down.") == ["ziggy"]


async def test_a_story_is_played_by_the_persona_that_opens_it(world, narrator):
    await narrator.says("/story off")
    await narrator.says("/persona thorn")
    assert "Thorn will play along" in (await narrator.says("/story on")).text
    assert await answers(world.member("Alex", CHANNEL), "I enter.") == ["thorn"]


@pytest.mark.parametrize("twin", ["vex", "vex-2"])
async def test_a_shared_name_means_the_persona_that_is_being_talked_to(world, sam, narrator, twin):
    for key in ("vex", "vex-2"):
        world.services.personas.save(Persona(id=key, name="Vex"))
    await sam.says(f"/persona {twin}")
    assert await answers(sam, "Vex, where am I?") == [twin]
    await sam.says("/story on")
    assert await answers(sam, "@Vex where am I?") == [twin]
    await narrator.says(f"/persona {twin}")
    assert await answers(world.member("Alex", CHANNEL), "Vex, where am I?", mentioned=False) == [twin]
