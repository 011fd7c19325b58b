"""Scenes and their notes are a person's data like any other."""

import asyncio
import json
from dataclasses import replace

from sqlalchemy import select

from bot.app.jobs import prune
from storage.memory import summaries
from storage.owner import Owner
from storage.tables import messages, scene_notes, scenes
from tests.bot.commands.test_linking import link
from tests.bot.commands.test_own_characters import rows_naming
from tests.support.story_memory import stored_summaries
from tests.support.world import CHANNEL, GROUP

PLAY = ("/story on", "/me Wren", "/note It is winter", "I hide", "/new The heist", "I run")


async def play(visitor):
    for text in PLAY:
        await visitor.says(text)


async def in_story(visitor):
    return "is on" in (await visitor.says("/story")).text


async def exported(visitor):
    data = json.loads((await visitor.says("/export")).upload.content)
    return len(data["scenes"]), {note["text"] for note in data["scene_notes"]}


async def test_export_has_them_and_forget_leaves_only_a_channels_bare_scenes(world):
    kim = world.member("Kim", is_moderator=True)
    await play(kim)
    await play(kim.at(CHANNEL))
    assert await exported(kim) == (2, {"Wren", "It is winter", "The heist"})
    await kim.says("/forget confirm")
    assert [row["place"] for row in await world.rows(select(scenes))] == [CHANNEL.place.key] * 2
    assert not await world.rows(select(scene_notes))
    assert await in_story(world.member("Lee", CHANNEL))


async def test_reset_erases_one_personas_story_even_under_a_reply_and_says_that_it_is_off(world, sam):
    await sam.says("/persona thorn")
    await play(sam)
    await sam.says("/persona luna")
    await play(sam)
    assert "scenes will go too" in (await sam.says("/reset")).text
    world.model.gate.clear()
    for text in ("I wait", "/reset confirm"):
        await world.harness.accept(sam.inbound(text))
    world.model.gate.set()
    await world.harness.idle()
    assert "Story mode is off" in sam.outlet.sent[-1].text
    for table in (scenes, scene_notes, messages):
        assert {row["persona_id"] for row in await world.rows(select(table))} == {"thorn"}


async def test_a_moderators_reset_erases_a_players_notes_there_and_the_story_goes_on(world, sam):
    kim = world.member("Kim", CHANNEL, is_moderator=True)
    await kim.says("/story on")
    for text in ("I bow", "/me A duke", "/note It rains"):
        await sam.at(CHANNEL).says(text)
    await play(sam)
    await kim.says("/reset confirm", target=sam.member)
    assert await exported(sam) == (2, {"Wren", "It is winter", "The heist"})
    assert await in_story(kim)


async def test_retention_takes_old_notes_and_emptied_scenes_but_story_mode_stays_on(database_url, make_world):
    world = await make_world(database_url=database_url, retention_days=30)
    sam = world.member("Sam")
    await play(sam)
    world.clock.advance(days=20)
    for text in ("/scenes 1", "I come back", "/new"):
        await sam.says(text)
    world.clock.advance(days=11)
    await prune(world.services)
    assert await exported(sam) == (2, set())
    assert "I come back" in (await sam.says("/scenes")).text
    world.clock.advance(days=60)
    await prune(world.services)
    assert await exported(sam) == (1, set())
    assert await in_story(sam)


async def test_each_account_keeps_its_story_through_a_link_and_an_unlink(world, sam):
    phone = world.member("Sam", platform="telegram")
    await play(phone)
    await sam.says("hello")
    await link(sam, phone)
    assert await exported(sam) == (2, {"Wren", "It is winter", "The heist"})
    assert [await in_story(each) for each in (sam, phone)] == [False, True]
    await phone.says("/unlink")
    assert await exported(sam) == (0, set())
    await sam.says("/forget confirm")
    await phone.says("I leap")
    assert all(words in world.model.prompts()[-1] for words in ("Wren", "It is winter", "I run"))


async def test_a_story_follows_a_telegram_group_to_its_new_id(world):
    kim, moved = world.member("Kim", GROUP, is_moderator=True), replace(GROUP, chat="-1007", server="-1007")
    await play(kim)
    await world.member("Kim", platform="telegram").presses(await kim.says("/me Wren"), "Open")
    await world.harness.move(GROUP, moved)
    await kim.at(moved).says("I leap")
    assert all(words in world.model.prompts()[-1] for words in ("Wren", "It is winter", "I run"))
    assert "I hide" in (await kim.at(moved).says("/scenes")).text


async def test_a_list_of_scenes_keeps_no_copy_of_a_players_words(world, sam):
    kim = world.member("Kim", CHANNEL, is_moderator=True)
    await kim.says("/story on")
    await sam.at(CHANNEL).says("I hide in the beehive")
    await kim.says("/new")
    listed = await kim.says("/scenes")
    assert "beehive" in listed.buttons[0].label
    await sam.says("/forget confirm")
    assert await rows_naming(world, "beehive") == set()
    assert "Back in" in (await kim.presses(listed, "beehive")).text


async def test_a_summary_that_is_saved_while_its_scene_is_deleted_goes_too(world, sam):
    kim = world.member("Kim", CHANNEL, is_moderator=True)
    await kim.says("/story on")
    await sam.at(CHANNEL).says("I hide in the beehive")
    key = (await world.rows(select(messages)))[0]["conversation"]
    async with world.services.database.write() as db:
        await summaries.lock(db, key)
        deleting = asyncio.create_task(kim.says("/scenes delete 1 confirm"))
        await asyncio.wait([deleting], timeout=0.5)
        owner = Owner(0, 0, "luna", CHANNEL.place.key)
        await summaries.save_shared(db, owner, key, summaries.Summary("Sam hid."))
    assert "deleted" in (await deleting).text
    assert await stored_summaries(world) == []
