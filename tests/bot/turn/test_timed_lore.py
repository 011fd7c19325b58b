"""Timed lore follows the history: through undoing, retrying, other scenes and a restart."""

import json

import pytest

from bot.turn.dry_run import DryRun
from bot.turn.dry_run_member import Exchange, Setting
from personas.cards import read_card
from tests.support.world import CHANNEL

CURSE = "The idol is cursed."


def add_lore(world, into="luna", **timing):
    book = {"scan_depth": 1, "entries": {"0": {"key": ["idol"], "content": CURSE, **timing}}}
    return world.services.personas.add(read_card(json.dumps(book).encode(), "idol.json"), into=into)


async def cursed(player, *said):
    """An x for each line whose prompt holds the entry."""
    marks = ""
    for text in said:
        await player.says(text)
        marks += "x" if CURSE in player.world.model.prompts()[-1] else "-"
    return marks


def walk(steps):
    return [f"I walk on to milestone {number}" for number in range(steps)]


@pytest.mark.parametrize("mode", ["on", "off"])
async def test_an_entry_sticks_and_then_cools_down(world, sam, mode):
    add_lore(world, sticky=4, cooldown=4)
    await sam.says(f"/story {mode}")
    said = ["I take the idol", "I run", "The idol hums", "The idol glows", "The idol sings"]
    assert await cursed(sam, *said) == "xx--x"


async def test_a_retry_and_an_edit_leave_the_timers_as_they_were(world, sam):
    add_lore(world, cooldown=4)
    await sam.says("/story on")
    assert await cursed(sam, "I take the idol", "/retry", "/retry") == "xxx"
    await sam.says("/edit It is heavy.")
    assert await cursed(sam, "The idol hums", "/retry", "The idol glows") == "--x"


async def test_undoing_takes_back_the_timers_and_the_count(world, sam):
    add_lore(world, sticky=99, delay=4)
    await sam.says("/story on")
    assert await cursed(sam, "I see an idol", "I walk", "I take the idol", "I run") == "--xx"
    for _ in range(2):
        await sam.says("/undo")
    assert await cursed(sam, "I leave it") == "-"
    for _ in range(3):
        await sam.says("/undo")
    assert await cursed(sam, "I grab the idol") == "-"


async def test_each_scene_has_its_own_timers(world, sam):
    add_lore(world, sticky=99)
    await sam.says("/story on")
    assert await cursed(sam, "I take the idol") == "x"
    await sam.says("/story off")
    assert await cursed(sam, "Nice weather today") == "-"
    await sam.says("/story on")
    await sam.says("/new")
    assert await cursed(sam, "I wake up") == "-"
    await sam.says("/scenes 1")
    assert await cursed(sam, "I run") == "x"


async def test_a_timer_outlasts_the_lines_in_view_and_a_restart(make_world):
    world = await make_world()
    add_lore(world, sticky=90)
    assert await cursed(world.member(), "I take the idol", *walk(42)) == "x" * 43
    assert "I take the idol" not in world.model.prompts()[-1]
    await world.harness.close(0)
    assert await cursed((await make_world()).member(), *walk(3)) == "xx-"


async def test_a_group_shares_its_timers(world):
    add_lore(world, sticky=4)
    assert await cursed(world.member("Sam", CHANNEL), "I take the idol") == "x"
    assert await cursed(world.member("Ann", CHANNEL), *walk(2)) == "x-"


async def test_a_retry_draws_the_same_lore(world, sam):
    add_lore(world, constant=True, probability=50)
    await sam.says("/story on")
    assert {await cursed(sam, text, "/retry") for text in walk(10)} == {"xx", "--"}


async def test_the_playground_keeps_time_too(world):
    persona, earlier, marks = add_lore(world, sticky=4, cooldown=2), [], ""
    for text in ("I take the idol", "I run", "The idol hums", "The idol glows"):
        turn = await DryRun(world.services, persona, "eval", Setting(earlier=earlier)).say(text)
        earlier.append(Exchange(text, turn.exchange.reply))
        marks += "x" if CURSE in world.model.prompts()[-1] else "-"
    assert marks == "xx-x"


async def test_timers_are_exported_and_forgotten_with_the_replies(world, sam):
    add_lore(world, sticky=99)
    await sam.says("I take the idol")
    assert '"sticky"' in (await sam.says("/export")).upload.content.decode()
    await sam.presses(await sam.says("/forget"), "")
    assert await cursed(sam, "Hello again") == "-"
