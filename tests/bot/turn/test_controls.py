"""A story's controls beside the rest of a turn: crashes, drafts, and several personas."""

import asyncio
from itertools import count

import pytest
from sqlalchemy import select

from bot.app.harness import Harness
from bot.turn.runner import Runner
from storage.tables import turns
from tests.support.fakes import FakeDraftOutlet, Streamed
from tests.support.stories import in_story, labels, on_screen, played, plays, with_buttons
from tests.support.world import CHANNEL


async def crash_at(world, player, inbound, point, monkeypatch):
    """Stop just before or after one of the runner's writes, and restart. False if there were fewer."""
    write, points, reached = Runner._write, count(), asyncio.Event()

    async def pause():
        if next(points) == point:
            reached.set()
            await asyncio.Event().wait()

    async def interrupted(self, step, **options):
        await pause()
        result = await write(self, step, **options)
        await pause()
        return result

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_write", interrupted)
        await world.harness.accept(inbound)
        waits = [asyncio.create_task(each) for each in (reached.wait(), world.harness.idle())]
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for each in waits:
            each.cancel()
        await world.harness.close(0)
    world.harness = Harness(world.services)
    world.harness.attach(player.outlet)
    await player.deliver(inbound)  # the platform delivers it again
    return reached.is_set()


@pytest.mark.parametrize(
    ("command", "last", "tries"),
    [
        ("/undo", "It creaks.", None),
        ("/edit It melts.", "It melts.", "◀ 2/2"),
        ("/retry back", "It gives.", "1/2 ▶"),
        ("/retry", "It burns.", "◀ 3/3"),
    ],
)
async def test_a_crash_at_any_step_does_it_exactly_once(world, monkeypatch, command, last, tries):
    for point in count():
        player = await in_story(world.member(f"Player{point}"))
        for line, reply in (("I knock", "It creaks."), ("I push", "It gives."), ("/retry", "It holds.")):
            await plays(player, line, reply)
        world.model.replies.extend(["It burns."] * 2)

        has_crashed = await crash_at(world, player, player.inbound(command), point, monkeypatch)

        world.model.replies.clear()
        assert on_screen(player) == list(dict.fromkeys(["It creaks.", last]))
        assert (await played(world))[-2:] == ["I push" if tries else "I knock", last]
        (latest,) = [each for each in player.outlet.chat.values() if each.buttons]
        assert (latest.text, labels(latest)[-1]) == (last, tries or "↩️ Undo")
        assert await world.rows(select(turns).where(turns.c.lane.is_not(None))) == []
        if not has_crashed:
            break
    assert point >= 4


@pytest.mark.parametrize("are_messages", [True, False])
async def test_a_retry_shows_a_draft_only_where_that_is_no_second_message(world, sam, are_messages):
    outlet = world.outlets["discord"] = FakeDraftOutlet("discord", are_messages=are_messages)
    world.harness.attach(outlet)
    await plays(await in_story(sam), "I knock", "It creaks.")

    async def slowly():
        world.clock.advance(2)
        await asyncio.wait(
            [drafted := asyncio.create_task(outlet.next_draft())], timeout=2 if are_messages else 20
        )
        drafted.cancel()

    await plays(sam, "/retry", Streamed("It sticks fast. ", "You ", slowly, "push again."))

    assert bool(outlet.drafts) != are_messages
    assert on_screen(sam) == ["It sticks fast. You push again."]


async def test_undo_takes_back_every_personas_answer(world):
    sam = await in_story(world.member("Sam", CHANNEL, is_moderator=True))
    await plays(sam, "@Sage I knock", "It creaks.")
    world.model.replies.extend(["Luna waves.", "Sage bows."])
    await sam.says("@Luna @Sage hello")
    assert (on_screen(sam), with_buttons(sam)) == (
        ["It creaks.", "Luna waves.", "Sage bows."],
        ["Sage bows."],
    )

    await sam.says("/undo")

    assert on_screen(sam) == with_buttons(sam) == ["It creaks."]
    await plays(sam, "/retry", "It sticks.")
    assert on_screen(sam) == ["It sticks."]


async def test_the_controls_speak_chinese(world):
    player = await in_story(world.member("小林", locale="zh-CN"))

    reply = await plays(player, "我推开门", "门吱呀一声开了。")

    assert labels(reply) == ["🔄 重试", "⏩ 继续", "✏️ 编辑", "↩️ 撤回"]
    assert (await player.says("/undo")).text == "已撤回“我推开门”和我的回复。"
