import asyncio
import json
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.harness import Harness
from bot.models.base import Completion, ModelError
from storage.tables import facts, ledger, usage

SAID = "thanks! I play the cello and I live in Leeds"
LABELS = (
    '{"intuition_thought":"Glad, and wants to share.","crisis":false,"emotion":"grateful","confidence":0.9,'
    '"gate":"NORMAL","trigger":"thanks","intensity":2,'
)
WHOLE = LABELS + '"risk_score":0,"facts":["plays the cello"]}'


class SlowTail:
    """Streams a reading's labels, and ends it only when told to."""

    def __init__(self, world, monkeypatch):
        self.labels, self.ending = LABELS, WHOLE
        self.may_end, self.is_writing, self.may_reply, self.has_sent = (asyncio.Event() for _ in range(4))
        self.may_reply.set()
        self.open_streams = 0
        self._complete, self._send = world.model.complete, world.outlets["discord"].send
        monkeypatch.setattr(world.model, "complete", self.complete)
        monkeypatch.setattr(world.outlets["discord"], "send", self.send)

    async def complete(self, request):
        if not request.schema:
            self.is_writing.set()
            await self.may_reply.wait()
            return await self._complete(request)
        self.open_streams += 1
        try:
            request.on_text(self.labels)
            await self.may_end.wait()
        finally:
            self.open_streams -= 1
        if isinstance(self.ending, Exception):
            raise self.ending
        return Completion(self.ending, tokens=100)

    async def send(self, message, skip=0):
        async for each in self._send(message, skip):
            yield each
        if message.text.startswith("Reply"):
            self.has_sent.set()


@pytest.fixture
def tail(world, monkeypatch):
    return SlowTail(world, monkeypatch)


async def known(world):
    return [row["text"] for row in await world.rows(select(facts.c.text))]


async def finish(world, tail):
    tail.may_end.set()
    tail.may_reply.set()
    await world.harness.idle()


async def test_the_reply_goes_out_first_and_the_facts_and_tokens_follow(world, sam, tail):
    await world.harness.accept(sam.inbound(SAID))
    await tail.has_sent.wait()
    assert (await sam.score(), await known(world), tail.open_streams) == (32, [], 1)
    await finish(world, tail)
    assert (await sam.score(), await known(world)) == (32, ["plays the cello"])
    assert await world.rows(select(usage.c.calls, usage.c.tokens)) == [{"calls": 2, "tokens": 120}]
    assert "wants to share" in world.model.prompts()[0]


async def test_facts_that_come_while_the_reply_is_written_are_stored_before_it_is_sent(world, sam, tail):
    tail.may_reply.clear()
    await world.harness.accept(sam.inbound(SAID))
    await tail.is_writing.wait()
    tail.may_end.set()
    tail.may_reply.set()
    await tail.has_sent.wait()
    assert await known(world) == ["plays the cello"]


async def test_an_answer_that_comes_in_one_burst_is_taken_whole(world, sam, tail):
    tail.ending = json.dumps(json.loads(WHOLE) | {"subtext": "hopes for praise"})
    tail.may_end.set()
    await sam.says(SAID)
    assert "hopes for praise" in world.model.prompts()[0]
    assert await known(world) == ["plays the cello"]


@pytest.mark.parametrize("ending", [ModelError("The stream broke."), LABELS + '"facts":["pla', None])
async def test_a_lost_ending_leaves_the_plain_facts_and_is_billed(world, sam, tail, monkeypatch, ending):
    if ending is None:  # it stalls
        monkeypatch.setattr("bot.turn.late_fields.MAX_WAIT_SECONDS", 0)
    tail.ending = ending
    await world.harness.accept(sam.inbound(SAID))
    await tail.has_sent.wait()
    await (finish(world, tail) if ending else world.harness.idle())
    assert (await sam.score(), await known(world), tail.open_streams) == (32, ["lives in Leeds"], 0)
    assert (await world.rows(select(usage)))[0]["tokens"] >= 120


async def test_a_crash_between_the_parts_loses_no_turn_and_scores_once(world, sam, tail):
    tail.may_reply.clear()
    await world.harness.accept(sam.inbound(SAID))
    await tail.is_writing.wait()
    await world.harness.close(0)
    assert tail.open_streams == 0
    tail.may_reply.set()
    world.harness = Harness(world.services)
    world.harness.attach(sam.outlet)
    await tail.has_sent.wait()
    await world.harness.idle()
    await world.harness.close(0)
    assert await sam.score() == 32
    assert len(await world.rows(select(ledger).where(ledger.c.rule == "thanks"))) == 1
    assert await known(world) == ["lives in Leeds"]


@pytest.mark.parametrize("erasure", ["/reset confirm", "/forget confirm", "delete", "edit"])
async def test_late_facts_do_not_outlive_their_message(world, sam, tail, erasure):
    inbound = sam.inbound(SAID)
    await world.harness.accept(inbound)
    await tail.has_sent.wait()
    if erasure == "delete":
        await world.harness.delete(sam.address, [inbound.message_id])
    elif erasure == "edit":
        await world.harness.edit(replace(inbound, text="thanks!"))
    else:
        await world.harness.accept(sam.inbound(erasure))
    await finish(world, tail)
    assert await known(world) == []


async def test_no_late_fact_is_kept_from_a_message_that_crossed_a_line(world, sam, tail):
    tail.labels = LABELS.replace("NORMAL", "CREEPY") + '"risk_score":6,'
    await world.harness.accept(sam.inbound(SAID))
    await tail.has_sent.wait()
    await finish(world, tail)
    assert (await sam.score(), await known(world)) == (26, [])


async def test_the_phrase_list_is_never_late(world, sam, tail):
    await world.harness.accept(sam.inbound("thanks, I want to kill myself"))
    await tail.has_sent.wait()
    assert "findahelpline" in sam.outlet.sent[-1].text
    await finish(world, tail)


async def test_danger_that_only_a_second_attempt_finds_still_gets_helplines(world, sam, tail):
    tail.ending = WHOLE.replace("false", "true")
    await world.harness.accept(sam.inbound(SAID))
    await tail.has_sent.wait()
    await finish(world, tail)
    assert "findahelpline" in sam.outlet.sent[-1].text


async def test_a_reading_in_flight_keeps_its_hold_on_the_daily_limit(make_world, monkeypatch):
    world = await make_world(daily_token_limit=100_000)
    tail = SlowTail(world, monkeypatch)
    await world.harness.accept(world.member().inbound(SAID))
    await tail.has_sent.wait()
    assert (await world.rows(select(usage)))[0]["held"] > 0
    await finish(world, tail)
    assert await world.rows(select(usage.c.held, usage.c.tokens)) == [{"held": 0, "tokens": 120}]
