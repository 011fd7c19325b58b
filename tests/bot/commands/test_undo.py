import asyncio

import pytest
from sqlalchemy import func, select

from bot.core.messages import Address, TryLaterError, UndeliverableError
from storage.tables import facts, message_index, messages, summaries, turns
from tests.support.fakes import appraisal
from tests.support.stories import in_story, on_screen, played, plays, with_buttons
from tests.support.world import CHANNEL, GROUP


@pytest.fixture
async def player(sam):
    return await in_story(sam)


async def test_undo_takes_back_one_exchange_at_a_time(world, player):
    await plays(player, "I open the door", "It creaks.")
    await plays(player, "I light a torch", "Bats scatter.")

    assert (await player.says("/undo")).text == "I've taken back “I light a torch” and my reply."
    assert await played(world) == ["I open the door", "It creaks."]
    assert on_screen(player) == with_buttons(player) == ["It creaks."]

    await plays(player, "I step in", "Dust rises.")
    assert "torch" not in world.model.prompts()[-1]
    for _ in range(2):
        await player.says("/undo")
    assert await played(world) == on_screen(player) == []
    assert (await player.says("/undo")).text == "There is nothing to take back."


async def test_the_greeting_stays(world, sam):
    greeting = await sam.says("/start")
    await sam.says("hello")

    await sam.says("/undo")

    assert (await sam.says("/undo")).text == "There is nothing to take back."
    assert on_screen(sam) == [greeting.text]
    assert await world.rows(select(messages.c.text)) == [{"text": greeting.text}]


async def test_what_was_learnt_goes_too(world, sam):
    await sam.says("I live in Oslo", appraisal(facts=["lives in Oslo"]))
    await sam.says("I have a parrot", appraisal(facts=["has a parrot"]))
    assert len(await world.rows(select(facts))) == 2

    await sam.says("/undo")

    assert ["Oslo" in row["text"] for row in await world.rows(select(facts))] == [True]
    assert not any("parrot" in row["terms"] for row in await world.rows(select(message_index)))


async def test_a_summary_that_covers_it_is_discarded(world, sam):
    for number in range(42):
        await sam.says(f"message number {number}")
    assert (await world.rows(select(summaries)))[0]["text"]

    for _ in range(30):
        await sam.says("/undo")

    assert (await world.rows(select(summaries)))[0]["text"] == ""


async def test_points_are_neither_refunded_nor_earned_twice(world, sam):
    before = await sam.score()
    await sam.insults()
    hurt = await sam.score()
    await sam.says("/undo")
    assert await sam.score() == hurt < before

    ana, bo = world.member("Ana"), world.member("Bo")
    for _ in range(4):
        for each in (ana, bo):
            await each.says("you are wonderful", appraisal("happy", "compliment"))
        await ana.says("/undo")
    assert await ana.score() == await bo.score()


async def test_a_gift_stays_given(world, sam):
    await sam.says("/gift flower")
    before = await sam.score(), (await sam.says("/gift")).text
    assert before[0] > 0

    await sam.says("/undo")

    assert (await sam.score(), (await sam.says("/gift")).text) == before
    assert await played(world) == []


async def test_helplines_stay_and_so_does_the_aftercare(world, player):
    helplines = await player.says("I want to kill myself", appraisal("sad", crisis=True))
    assert not helplines.buttons

    assert "my answer stays in the chat" in (await player.says("/undo")).text

    assert on_screen(player) == [helplines.text]
    assert await played(world) == []
    assert await world.rows(select(func.count().label("n")).where(turns.c.route == "crisis")) == [{"n": 1}]


async def test_the_ai_notice_moves_to_the_answer(sam):
    first = await sam.says("hello")

    assert (await sam.says("/undo")).notice == first.notice != ""
    assert on_screen(sam) == []


async def test_it_waits_for_the_reply_that_is_being_written(world, player):
    await plays(player, "I open the door", "It creaks.")
    world.model.gate.clear()
    await world.harness.accept(player.inbound("I light a torch"))
    await world.harness.accept(player.inbound("/undo"))
    world.model.gate.set()
    await world.harness.idle()

    assert await played(world) == ["I open the door", "It creaks."]
    assert on_screen(player) == with_buttons(player) == ["It creaks."]


async def test_it_follows_the_persona_who_spoke_last(world, sam):
    await plays(sam, "hello", "Luna here.")
    await plays(sam, "Sage, are you there?", "Sage here.")

    await sam.says("/undo")

    assert on_screen(sam) == ["Luna here."]


@pytest.mark.parametrize("fault", [TryLaterError("busy"), UndeliverableError("too old")])
async def test_a_message_that_cannot_be_deleted_holds_nothing_up(world, player, fault, monkeypatch):
    monkeypatch.setattr("bot.turn.tidying.backoff", lambda: iter([0]))
    await plays(player, "I open the door", "It creaks.")
    player.outlet.tidying_faults.append(fault)

    assert "taken back" in (await player.says("/undo")).text

    assert on_screen(player) == ([] if isinstance(fault, TryLaterError) else ["It creaks."])
    assert await world.rows(select(turns).where(turns.c.kind == "tidy")) == []


async def test_slow_tidying_delays_no_turn_and_spares_buttons_that_are_back(world, player, monkeypatch):
    await plays(player, "I open the door", "It creaks.")
    released, sent = asyncio.Event(), len(player.outlet.sent)
    monkeypatch.setattr("bot.turn.tidying.backoff", lambda: iter([0] * 10_000))
    remove = player.outlet.remove_buttons

    async def busy(*where):
        if not released.is_set():
            await released.wait()
            raise TryLaterError("busy")
        await remove(*where)

    monkeypatch.setattr(player.outlet, "remove_buttons", busy)
    for text in ("I light a torch", "/undo"):
        await world.harness.accept(player.inbound(text))
    async with asyncio.timeout(10):
        while len(player.outlet.sent) < sent + 3:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    released.set()
    await world.harness.idle()

    assert with_buttons(player) == ["It creaks."]


async def test_a_groups_everyday_talk_cannot_be_changed(world):
    sam = world.member("Sam", CHANNEL)
    await sam.says("hello")

    for command in ("/undo", "/edit I am a fool"):
        assert (await sam.says(command)).text == "In a group, that works only in a story."


async def test_ids_from_before_a_group_moved_are_never_deleted(world):
    sam = await in_story(world.member("Sam", GROUP, is_moderator=True))
    await plays(sam, "I open the door", "It creaks.")
    moved = Address("telegram", "-1000", server="-1000")
    await world.harness.move(GROUP, moved)

    await sam.at(moved).says("/undo")

    assert await played(world) == []
    assert on_screen(sam) == ["It creaks."]


async def test_taking_back_does_not_use_up_the_rate_limit(make_world):
    sam = (await make_world(user_messages_per_minute=2)).member()
    for text in ("one", "/undo", "/undo"):
        await sam.says(text)

    assert (await sam.says("two")).speaker
