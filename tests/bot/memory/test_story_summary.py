import json
from dataclasses import replace

import pytest

from bot.app.jobs import prune
from bot.memory import story_summary
from storage.personal_data import collect
from tests.support import story_memory
from tests.support.fakes import Streamed, appraisal
from tests.support.story_memory import narrated, prompt_for, stored_summaries, summary_prompts, wander
from tests.support.world import CHANNEL

world, sam = story_memory.world, story_memory.sam

NOTES = "Ben hid the crown."


@pytest.fixture
async def table(world):
    """A moderator and a player in a channel whose summary holds NOTES, and the line that it came from."""
    ana, ben = world.member("Ana", CHANNEL, is_moderator=True), world.member("Ben", CHANNEL)
    await ana.says("/story on")
    await ben.deliver(line := ben.inbound("I hide the crown in the beehive."))
    world.model.summaries.append(NOTES)
    await wander(ana, 5)
    assert await stored_summaries(world) == [NOTES]
    return ana, ben, line


async def test_it_covers_dark_fiction_and_the_narration_but_no_real_talk(world, sam):
    await narrated(sam, "I raise the dead king.", "His crown is of teeth.", appraisal(gate="CRAZY"))
    await sam.says("*I watch the duke sleep.*", appraisal(gate="CREEPY", risk=3))
    await narrated(sam, "(OOC: my dentist rang)", "Good luck with the filling.")
    await sam.says("(OOC: I want to kill myself)", appraisal("sad", crisis=True))
    await wander(sam, 6)
    shown = "\n".join(summary_prompts(world))
    assert all(word in shown for word in ("dead king", "of teeth", "duke sleep", "promises"))
    assert not any(word in shown for word in ("dentist", "filling", "kill myself", "2026"))


async def test_the_opening_is_not_rewritten_as_the_story_rolls_on(world, sam, monkeypatch):
    monkeypatch.setattr(story_summary, "OPENING_LINES", 6)
    world.model.summaries.extend(["It began in Harrow.", "Then a storm.", "Then a siege. " * 200])
    await wander(sam, 12)
    (text,) = await stored_summaries(world)
    assert text.startswith("It began in Harrow.\nThen a siege.")
    assert " ".join(text.split()) in await prompt_for(sam, "I look around.")


async def test_undoing_and_editing_recent_lines_keeps_it(world, sam):
    await wander(sam, 6)
    assert (before := await stored_summaries(world))
    await sam.says("/edit The road ends.")
    for _ in range(3):
        await sam.says("/undo")
    assert await stored_summaries(world) == before


async def test_each_scene_has_its_own_which_memory_shows_and_corrects(sam):
    await sam.says("/memory summary We stole the moon.")
    assert "We stole the moon." in (await sam.says("/memory")).text
    assert 'The story so far: "We stole the moon."' in await prompt_for(sam, "I run.")
    assert "too long" in (await sam.says("/memory summary " + "月亮" * 200)).text
    assert "/pin" in (await sam.says("/memory add I am a wizard")).text
    await sam.says("/new")
    assert "moon." not in await prompt_for(sam, "I wake.")


async def test_a_channels_is_for_everyone_to_read_and_a_moderator_to_correct(world, table):
    ana, ben, _ = table
    assert NOTES in (await ben.says("/memory")).text
    assert "Only a moderator" in (await ben.says("/memory summary Ben won.")).text
    assert NOTES in await prompt_for(ben, "I wait.")
    mod = world.member("Mod", CHANNEL, is_moderator=True)
    await mod.says("/memory summary The crown is lost.")
    assert "The crown is lost." in await prompt_for(ana, "I wait too.")
    await mod.says("/forget confirm")
    assert await stored_summaries(world) == []


@pytest.mark.parametrize("way", ["forget", "reset", "moderator's reset", "edit", "deletion", "retention"])
async def test_a_channels_goes_with_any_players_words(world, table, way):
    ana, ben, line = table
    if way in ("forget", "reset"):
        await ben.says(f"/{way} confirm")
    elif way == "moderator's reset":
        await ana.says("/reset confirm", target=ben.member)
    elif way == "edit":
        await world.harness.edit(replace(line, text="I do nothing."))
    elif way == "deletion":
        await world.harness.delete(CHANNEL, [line.message_id])
    else:
        world.clock.advance(days=31)
        await prune(world.services)
    assert await stored_summaries(world) == []
    world.model.requests.clear()
    await wander(ana, 6)
    assert await stored_summaries(world)
    assert "beehive" not in "".join(summary_prompts(world))


async def test_a_summary_that_was_being_written_when_a_player_left_is_not_kept(world):
    ana, ben = world.member("Ana", CHANNEL, is_moderator=True), world.member("Ben", CHANNEL)
    await ana.says("/story on")
    await ben.says("I hide the crown in the beehive.")
    world.model.summaries.append(
        Streamed(lambda: world.harness.accept(ben.inbound("/forget confirm")), NOTES)
    )
    await wander(ana, 5)
    assert (len(summary_prompts(world)), await stored_summaries(world)) == (1, [])


async def test_a_channels_is_in_nobodys_export(world, table):
    for player in table[:2]:
        theirs = await collect(world.services.database, "discord", player.member.id)
        assert theirs["messages"]
        assert NOTES not in json.dumps(theirs)
