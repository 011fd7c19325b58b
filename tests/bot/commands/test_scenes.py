"""`/new`, `/scenes`, `/note` and a story's `/me`."""

import asyncio

import pytest
from sqlalchemy import select

from bot.commands import staging
from personas.schema import Persona
from storage.tables import message_index, messages, scene_notes, scenes, summaries
from tests.support.stories import prompt_for
from tests.support.world import CHANNEL, GROUP


@pytest.fixture
async def player(world, sam):
    greetings = [f"Door {number} opens for {{{{user}}}}." for number in range(1, 51)]
    world.services.personas.save(
        Persona(id="vex", name="Vex", greetings=greetings, group_greetings="All rise.")
    )
    await sam.says("/persona vex")
    await sam.says("/story on")
    return sam


async def test_a_greeting_is_picked_by_button_or_by_number(world, player):
    await player.says("I steal the crown")
    picker = await player.says("/new The heist")
    assert "**8.** Door 8 opens for Sam." in picker.text
    second_page = await player.presses(picker, "More")
    assert (await player.presses(second_page, "12.")).text.endswith("Door 12 opens for Sam.")
    assert "The heist" in (await player.says("/new 50")).text
    prompt = await prompt_for(player, "I step through")
    assert "Door 50 opens" in prompt
    assert "Door 12" not in prompt
    assert "crown" not in prompt
    assert len(await world.rows(select(scenes))) == 2


async def test_without_a_pick_the_next_line_still_opens_a_fresh_scene(player):
    await player.starts_at(70, "vex")
    await player.says("I steal the crown")
    await player.says("/new")
    assert "crown" not in await prompt_for(player, "Morning comes")
    assert await player.score() >= 70


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("/new 51", "no greeting 51"),
        ("/new 0", "no greeting 0"),
        ("/new page 8", "no page 8"),
        (f"/new {'x' * 61}", "60 characters"),
        ("/scenes 2", "from 1 to 1"),
        ("/scenes ²", "from 1 to 1"),
        ("/scenes delete", "/scenes delete NUMBER"),
        (f"/note {'x' * 801}", "800 characters"),
        ("/note I want to kill myself", "may be fiction"),
    ],
    ids=lambda value: value[:16],
)
async def test_a_mistake_is_named_and_changes_nothing(world, player, command, cause):
    await player.says("I steal the crown")
    assert cause in (await player.says(command)).text
    assert len(await world.rows(select(scenes))) == 1
    assert not await world.rows(select(scene_notes))


async def test_the_list_leads_back_to_a_scene_and_story_on_remembers_which(world, player):
    world.model.replies.append("The guards wake.")
    for text in ("I steal the crown", "/new At sea", "I hoist the sail"):
        await player.says(text)
    listed = await player.says("/scenes")
    assert "**1.** I steal the crown · lines: 3 · last played 2026-01-05\n" in listed.text
    assert "**2.** At sea · lines: 2 · last played 2026-01-05 · **current**" in listed.text
    assert "The guards wake." in (await player.presses(listed, "1.")).text
    await player.says("/story off")
    await player.says("/story on")
    prompt = await prompt_for(player, "I run")
    assert "crown" in prompt
    assert "hoist" not in prompt


async def test_everyday_talk_has_scenes_too(sam):
    await sam.says("about my landlord")
    assert "real talk" in (await sam.says("/new")).text
    assert "landlord" not in await prompt_for(sam, "pasta ideas?")
    for command in ("/story on", "/story off"):
        await sam.says(command)
    assert "pasta" in await prompt_for(sam, "go on")
    assert "landlord" in (await sam.says("/scenes 1")).text
    assert "pasta" not in await prompt_for(sam, "go on")


async def test_deleting_a_scene_erases_all_of_it_and_story_mode_stays_on(world, player):
    for text in ("I steal the crown", "/note It is winter", "/me Wren", "/memory summary A theft."):
        await player.says(text)
    assert (
        "Nothing has changed" in (await player.presses(await player.says("/scenes delete 1"), "Cancel")).text
    )
    assert await world.rows(select(summaries))
    await player.presses(await player.says("/scenes delete 1"), "Yes")
    assert [row["text"] for row in await world.rows(select(messages))] == ["Door 1 opens for Sam."]
    assert len(await world.rows(select(message_index))) == 1
    assert not await world.rows(select(scene_notes))
    assert not await world.rows(select(summaries))
    assert "is on" in (await player.says("/story")).text


async def test_an_old_question_never_deletes_the_scene_that_took_its_number(player):
    for text in ("first", "/new 1", "second"):
        await player.says(text)
    question = await player.says("/scenes delete 1")
    await player.says("/scenes delete 1 confirm")
    assert "no longer listed" in (await player.presses(question, "Yes")).text
    assert "second" in (await player.says("/scenes")).text


async def test_a_scene_is_not_deleted_under_a_reply(world, player):
    world.model.gate.clear()
    for text in ("I wait", "/scenes delete 1 confirm"):
        await world.harness.accept(player.inbound(text))
    world.model.gate.set()
    await world.harness.idle()
    assert any("still being written" in each.text for each in player.outlet.sent)
    assert len(await world.rows(select(messages))) == 3


async def test_old_buttons_that_are_slow_to_go_do_not_keep_a_scene(world, player, monkeypatch):
    await player.says("I knock")
    is_removing, released = asyncio.Event(), asyncio.Event()

    async def slowly(*_where):
        is_removing.set()
        await released.wait()

    monkeypatch.setattr(player.outlet, "remove_buttons", slowly)
    await world.harness.accept(player.inbound("I push"))
    await asyncio.wait_for(is_removing.wait(), 10)
    await world.harness.accept(player.inbound("/scenes delete 1 confirm"))
    released.set()
    await world.harness.idle()
    assert "The scene is deleted" in player.outlet.sent[-1].text


async def test_scenes_are_limited(player, monkeypatch):
    monkeypatch.setattr(staging, "MAX_SCENES", 2)
    for text in ("one", "/new 1", "two"):
        await player.says(text)
    assert "room for 2 scenes" in (await player.says("/new")).text


async def test_a_passer_by_cannot_change_a_channels_scene(world, player):
    kim, sam = world.member("Kim", CHANNEL, is_moderator=True), player.at(CHANNEL)
    await kim.says("/channel persona vex")
    assert "only a story has scenes" in (await kim.says("/new")).text
    assert (await kim.says("/story on")).text.endswith("All rise.")
    for command in ("/new", "/scenes 1", "/scenes delete 1 confirm", "/note Everyone dies"):
        assert "Only a moderator" in (await sam.says(command)).text
    assert "current" in (await sam.says("/scenes")).text
    assert "All rise." in await prompt_for(sam, "I bow")
    assert "for this scene: It rains" in (await sam.says("/note It rains")).text


async def test_me_and_the_note_belong_to_the_story_and_follow_it_into_a_new_scene(sam):
    await sam.says("/me Night nurse")
    assert "Only a story" in (await sam.says("/note It is winter")).text
    await sam.says("/story on")
    assert "Night nurse" in (await sam.says("/me")).text
    assert "this story only" in (await sam.says("/me Wren, a thief")).text
    for text in ("/note It is winter", "I hide", "/new"):
        await sam.says(text)
    prompt = await prompt_for(sam, "I run")
    assert "Wren, a thief" in prompt
    assert "Night nurse" not in prompt
    assert "It is winter" in (await sam.says("/note")).text
    await sam.says("/note clear")
    assert "no author's note" in (await sam.says("/note")).text
    await sam.says("/scenes 1")
    assert "It is winter" in (await sam.says("/note")).text
    await sam.says("/story off")
    prompt = await prompt_for(sam, "hello")
    assert "Night nurse" in prompt
    assert "Wren" not in prompt


async def test_me_from_a_telegram_group_reaches_that_groups_story(world):
    kim = world.member("Kim", platform="telegram", is_moderator=True)
    await kim.at(GROUP).says("/story on")
    link = await kim.at(GROUP).says("/me Wren, a thief")
    saved = (await kim.presses(link, "Open")).text
    assert "this story only" in saved
    assert "any player" in saved
    assert "Wren, a thief" in await prompt_for(kim.at(GROUP), "I hide")
    assert "Wren" not in await prompt_for(kim, "hello")
    prompt = await prompt_for(world.member("Lee", GROUP), "I look")
    assert ('Kim is: "Wren' in prompt, "Lee is:" in prompt) == (True, False)


async def test_a_greeting_that_was_rewritten_is_not_thrown_away(player):
    for text in ("/new 1", "/edit A hatch opens instead.", "/new 2"):
        await player.says(text)
    assert "A hatch opens instead." in (await player.says("/scenes")).text
