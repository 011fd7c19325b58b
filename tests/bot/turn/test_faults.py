import asyncio

import pytest
from sqlalchemy import func, select

from bot.core.messages import TryLaterError, UndeliverableError
from bot.rules.decide import decide_message
from bot.turn import store
from storage.errors import StorageError
from storage.tables import messages, turns, usage
from tests.support.fakes import appraisal
from tests.support.health import health_of
from tests.support.world import CHANNEL, GROUP


async def states(world):
    return [row["state"] for row in await world.rows(select(turns.c.state).order_by(turns.c.id))]


async def test_a_busy_platform_is_tried_again_without_a_second_model_call(world, sam):
    sam.outlet.faults.extend([TryLaterError("busy"), TryLaterError("busy")])
    sent = await sam.deliver(sam.inbound("hello"))
    assert ["AI" in each.notice for each in sent] == [True]
    assert len(world.model.requests) == 2


async def test_an_undelivered_reply_stays_out_of_the_history(world, sam):
    sam.outlet.faults.extend([UndeliverableError("blocked")])
    assert await sam.says("hello") is None
    assert await world.rows(select(messages.c.by_persona)) == [{"by_persona": False}]
    assert await sam.says("hello again")
    assert await states(world) == ["undeliverable", "sent"]


async def test_a_message_that_is_ten_minutes_old_is_scored_but_not_answered(world, sam):
    reading = appraisal("happy", "compliment")
    assert await sam.says("you're lovely", reading, sent_at=world.clock() - 601) is None
    assert (await sam.score(), await states(world), world.model.prompts()) == (34, ["late"], [])
    assert await sam.says("hello", sent_at=world.clock() - 599)


async def test_a_turn_that_keeps_failing_is_set_aside_and_blocks_nobody(world, sam, monkeypatch, caplog):
    def poisoned(bond, reading, situation):
        if "poison" in situation.text:
            raise ValueError(situation.text)
        return decide_message(bond, reading, situation)

    monkeypatch.setattr("bot.turn.decide.decide_message", poisoned)
    assert (await sam.says("poison")).text in world.services.personas.get("luna").lines["en"]["fallback"]
    assert "findahelpline" in (await sam.says("poison, I want to kill myself")).text
    assert (await sam.says("hello")).text.startswith("Reply")
    assert await states(world) == ["set_aside", "set_aside", "sent"]
    assert (await health_of(world)).missed_replies == 2


@pytest.mark.parametrize("step", ["decision", "reply", "delivery"])
async def test_a_database_outage_at_any_step_repeats_nothing(world, sam, monkeypatch, step):
    real, outcomes = getattr(store, step), []

    async def flaky(*arguments):
        turn = await real(*arguments)
        outcomes.append("stored" if outcomes else "failed")
        if outcomes[-1] == "failed":
            raise StorageError("The disk is full.")
        return turn

    monkeypatch.setattr(store, step, flaky)
    await sam.says("you're lovely", appraisal("happy", "compliment"))
    assert outcomes == ["failed", "stored"]
    assert await world.rows(select(messages.c.by_persona).order_by(messages.c.id)) == [
        {"by_persona": False},
        {"by_persona": True},
    ]
    assert (await sam.score(), len(sam.outlet.sent), len(world.model.requests)) == (34, 1, 2)
    assert await world.rows(select(usage.c.tokens, usage.c.calls)) == [{"tokens": 40, "calls": 2}]


async def test_a_turn_whose_persona_was_removed_is_answered_by_the_servers_default(world, monkeypatch):
    sam, mira = world.member("Sam", CHANNEL, is_moderator=True), world.services.personas.create("Mira")
    await sam.says("/server persona sage")
    with monkeypatch.context() as paused:
        paused.setattr(world.harness.lanes, "wake", lambda _lane: None)
        await world.harness.accept(sam.inbound("Mira, are you there?"))
    world.services.personas.remove(mira.id)
    await world.harness.lanes.resume()
    await world.harness.idle()
    assert (sam.outlet.sent[-1].text[:5], sam.outlet.sent[-1].speaker.id) == ("Reply", "sage")


async def test_fifty_simultaneous_gifts_spend_each_coin_once(world, sam):
    places = [sam, sam.at(CHANNEL)]
    gifts = [places[n % 2].inbound(f"/gift coffee {('luna', 'sage', 'ziggy')[n % 3]}") for n in range(50)]
    await asyncio.gather(*map(world.harness.accept, gifts))
    await world.harness.idle()
    assert sum(each.speaker is not None for each in sam.outlet.sent) == 10
    assert "**0** coins" in (await sam.says("/gift")).text


@pytest.mark.parametrize("calls_before_reset", [1, 2])
async def test_a_reset_during_a_turn_wins(world, sam, calls_before_reset):
    complete = world.model.complete

    async def interrupted(request):
        completion = await complete(request)
        if len(world.model.requests) == calls_before_reset:
            await world.harness.accept(sam.inbound("/reset confirm"))
        return completion

    world.model.complete = interrupted
    await sam.insults()
    assert [each.text[:5] for each in sam.outlet.sent] == ["Done."]
    assert (await sam.score(), await world.rows(select(messages))) == (30, [])


async def test_the_rate_limit_gives_one_notice_and_spares_commands_and_other_people(make_world):
    world = await make_world(user_messages_per_minute=2)
    sam = world.member()
    answers = [await sam.says("hello") for _ in range(5)]
    assert [answer and answer.text[:5] for answer in answers] == ["Reply", "Reply", "That'", None, None]
    assert await sam.says("/mood")
    assert await world.member("Ann").says("hello")
    world.clock.advance(60)
    assert (await sam.says("hello")).speaker


async def test_a_flood_cannot_grow_the_queue_without_bound(world, sam):
    world.model.gate.clear()
    for _ in range(120):
        await world.harness.accept(sam.inbound("hello"))
    assert await world.rows(select(func.count().label("n")).where(turns.c.kind == "message")) == [{"n": 100}]


async def test_the_daily_token_limit_stops_calls_with_one_notice_until_tomorrow(database_url, make_world):
    world = await make_world(database_url=database_url, daily_token_limit=80)
    sam = world.member()
    answers = [await sam.says("hello") for _ in range(5)]
    assert [answer and answer.text[:4] for answer in answers] == ["Repl", "Repl", "I've", None, None]
    assert await world.rows(select(usage.c.tokens, usage.c.calls, usage.c.held)) == [
        {"tokens": 80, "calls": 4, "held": 0}
    ]
    world.clock.advance(days=1)
    assert (await sam.says("hello")).speaker


async def test_calls_in_flight_count_against_the_limit(database_url, make_world):
    world = await make_world(database_url=database_url, daily_token_limit=100)
    await asyncio.gather(*(world.member(f"P{number}").says("hello") for number in range(20)))
    assert len(world.model.requests) * 20 <= 100


async def test_one_servers_limit_leaves_the_others_alone(make_world):
    world = await make_world(server_daily_token_limit=40)
    mod = world.member("Mod", CHANNEL, is_moderator=True)
    await mod.says("hello")
    assert "limit" in (await mod.says("hello")).text
    assert "Today (UTC): 40 tokens in 2 model calls" in (await mod.says("/usage")).text
    assert (await world.member("Sam", GROUP).says("hello")).speaker
