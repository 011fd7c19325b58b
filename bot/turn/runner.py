"""One turn, from its stored step to its end. Each step returns its result, and the runner stores it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import TypeVar

from bot.commands.appeal import hear_appeal
from bot.commands.characters import fetch_character
from bot.commands.continuing import prepare_continuation
from bot.commands.edit import apply_edit, read_edit
from bot.commands.gift import receive_gift
from bot.commands.retry import prepare_retry, swipe
from bot.commands.undo import take_back
from bot.commands.vouch import hear_vouch
from bot.core.appraisal import Appraisal
from bot.core.clock import backoff
from bot.core.faults import FaultCode
from bot.core.messages import Attachment
from bot.state.queue import is_late
from bot.state.steps import Composed, Decided, Done, TurnContext
from bot.state.usage import MeteredModel
from bot.turn import store
from bot.turn.appraise import Reading, appraise, fragments_in
from bot.turn.compose import compose, give_up
from bot.turn.decide import decide
from bot.turn.drafts import Drafts
from bot.turn.ensemble import decide_relay
from bot.turn.flood_gate import Ticket
from bot.turn.late_fields import abandon, expect_late_fields
from bot.turn.reacting import expects_words
from bot.turn.remarks import run_remark
from bot.turn.send import outlet_for
from bot.turn.sender import Sender, Shared
from bot.turn.speaking import Speech
from bot.turn.tidying import tidy
from storage import turns
from storage.database import Connection
from storage.errors import StorageError
from storage.people import Person
from storage.turns import INSTANT_KINDS, Kind, Turn, TurnGoneError

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 5

Result = TypeVar("Result")

Step = Callable[[TurnContext, Connection, Person], Awaitable[Decided | Composed | Done | None]]
"""Decides inside one transaction, with nothing to appraise first. None is a silence."""

_STEPS_BY_KIND: dict[Kind, Step] = {
    "gift": receive_gift,
    "appeal": hear_appeal,
    "vouch": hear_vouch,
    "retry": prepare_retry,
    "continue": prepare_continuation,
    "swipe": swipe,
    "undo": take_back,
    "relay": decide_relay,
}


class Runner:
    def __init__(
        self, context: TurnContext, model: MeteredModel, shared: Shared, ticket: Ticket | None = None
    ) -> None:
        self._services = context.services
        self._address = context.inbound.address
        self._context_at = context.at
        self._model = model
        self._shared = shared
        self._outlet = shared.outlets.get(context.turn.platform)
        self._stop_typing = partial(shared.typing.stop, self._address, context.turn.id)
        self._drafts = Drafts(context, self._outlet, shared.send_queue, on_shown=self._stop_typing)
        self._sender = Sender(context, shared, self._drafts, self._write, ticket)
        self._rest: asyncio.Task[Appraisal] | None = None
        self._late = expect_late_fields(context, None)
        self._queued_lanes: list[str] = []
        """Where its steps have added turns, such as the next persona's. Those start once this one is over."""

    async def run(self, queue: list[Turn]) -> None:
        """Run a lane's first turn. Each step is stored before the next, so a crash repeats one at most."""
        self._drafts.resume(queue)
        try:
            match queue[0].kind:
                case "draft":
                    await self._drafts.clear_left_over()
                case "tidy":
                    await tidy(self._context_at(queue[0]), self._shared.outlets, self._shared.send_queue)
                case "speech":
                    speech = Speech(self._context_at(queue[0]), self._model, self._shared, self._write)
                    await speech.run(len(queue))
                case "remark":
                    await run_remark(self._context_at(queue[0]), self._model, self._shared, self._write)
                case _:
                    with suppress(TurnGoneError):
                        await self._run_steps(queue)
        finally:
            self._stop_typing()
            self._sender.close()
            await abandon(self._rest)
            for lane in self._queued_lanes:
                self._shared.wake(lane)
        await self._drafts.clear()

    async def _run_steps(self, queue: list[Turn]) -> None:
        turn, reading, may_need_summary = queue[0], None, False
        if turn.attempts == MAX_ATTEMPTS and turn.state != "composed":
            turn = await self._store_reply(turn, give_up(self._context_at(turn)))
        while True:
            self._type_if_writing(turn)
            match turn.state:
                case "accepted" if turn.kind == "message":  # again, if another fragment arrives meanwhile
                    reading = await self._appraise(turn, queue, reading)
                    turn, queue = await self._decide(turn, reading)
                    self._late = expect_late_fields(self._context_at(turn), reading)
                case "accepted":
                    turn = await self._decide_by_kind(turn)
                case "decided":
                    await self._step_aside_if_busy(turn)
                    turn, may_need_summary = await self._compose(turn, reading)
                case "composed":  # once for each reply, such as an alert and then word of it
                    await self._step_aside_if_busy(turn)
                    turn = await self._sender.send(turn)
                case _:
                    break
        await self._store_late_fields(wait=True)
        if may_need_summary:
            self._shared.summariser.request(self._context_at(turn))
        if turn.person_id is None:  # it may have been the last trace of someone who used `/forget`
            await self._services.memories.scrubber.run_if_wanted()

    def _type_if_writing(self, turn: Turn) -> None:
        is_in_time = not is_late(turn, self._services.clock())
        if (
            self._outlet
            and is_in_time
            and turn.kind not in INSTANT_KINDS
            and expects_words(self._context_at(turn), self._outlet)
        ):
            self._shared.typing.start(self._outlet, self._address, turn.id)
        else:
            self._stop_typing()

    async def _appraise(self, turn: Turn, queue: list[Turn], earlier: Reading | None) -> Reading:
        await abandon(self._rest)
        context = self._context_at(turn)
        async with nullcontext() if earlier else self._shared.crowds.reading(context, queue):
            reading = await appraise(context, queue, self._model, self._outlet, self._fetch, earlier)
        self._rest = reading.rest
        if reading.appraisal.is_blocked or reading.appraisal.malformed:
            fault: FaultCode = "filtered" if reading.appraisal.is_blocked else "malformed"
            self._services.meter.faults.note(fault, "reading")
        return reading

    async def _decide(self, turn: Turn, reading: Reading) -> tuple[Turn, list[Turn]]:
        """The turn and its lane. The turn stays undecided if the reading misses a fragment or an edit."""
        context = self._context_at(turn)

        async def decide_and_store(db: Connection) -> tuple[Turn, list[Turn]]:
            person, queue = await context.load_person(db, lock=True), await _lane_from(db, turn)
            fragments = fragments_in(queue)
            if not reading.covers(fragments):
                return turn, queue
            decided = await decide(context, db, person, reading, fragments)
            return await store.decision(context, db, person, decided), queue

        # Not flushed yet: storing the reply does that, before anything is sent.
        return await self._write(decide_and_store, durable=False)

    async def _decide_by_kind(self, turn: Turn) -> Turn:
        if turn.kind == "import":  # it fetches a file, so no transaction may be open
            step: Step = await fetch_character(self._context_at(turn), self._fetch)
        elif turn.kind == "edit":  # likewise, while its words are read
            added, reading = await read_edit(self._context_at(turn), self._model)
            step = partial(apply_edit, added=added, reading=reading)
        else:
            step = _STEPS_BY_KIND[turn.kind]

        async def decide_and_store(db: Connection) -> Turn:
            person = await self._context_at(turn).lock_with_target(db)
            context = self._context_at((await _lane_from(db, turn))[0])  # an edit may have changed its plan
            match await step(context, db, person):
                case Decided() as decided:
                    return await store.decision(context, db, person, decided)
                case Composed() as answer:
                    return await store.reply(context, db, person, answer)
                case Done() as done:
                    return await store.done(context, db, done)
            return await turns.end(db, turn, "cancelled")

        return await self._write(decide_and_store)

    async def _step_aside_if_busy(self, turn: Turn) -> None:
        """The turn is then run again from its waiting lane, so this run ends."""
        if not self._sender.try_for_ticket(turn):
            await self._store_late_fields(wait=True)
            await self._write(partial(self._shared.crowds.step_aside, self._context_at(turn)), durable=False)
            raise TurnGoneError

    async def _compose(self, turn: Turn, reading: Reading | None) -> tuple[Turn, bool]:
        """The turn, and whether the summary may need an update after it."""
        context = self._context_at(turn)
        if is_late(turn, self._services.clock()):
            return await self._write(partial(store.unsent, context, "late")), False
        async with self._drafts.writing(context):
            composed = await compose(context, reading, self._model, self._fetch, self._drafts)
        await self._store_late_fields(wait=False)  # the reply never waits for them
        return await self._store_reply(turn, composed), composed.may_need_summary

    async def _store_reply(self, turn: Turn, composed: Composed) -> Turn:
        context = self._context_at(turn)

        async def lock_and_store(db: Connection) -> Turn:
            return await store.reply(context, db, await context.load_person(db, lock=True), composed)

        return await self._write(lock_and_store)

    async def _store_late_fields(self, *, wait: bool) -> None:
        if (late := self._late) and (wait or late.have_arrived):
            self._late = None
            late = await late.completed()
            if late.need_storing:
                await self._write(late.store, durable=wait)

    async def _write(
        self, step: Callable[[Connection], Awaitable[Result]], *, durable: bool = True
    ) -> Result:
        """Retry until the database is back, so that no model call is paid for, or reply sent, twice."""
        pauses = backoff()
        while True:
            try:
                async with self._services.database.write(durable=durable) as db:
                    result = await step(db)
                    await self._model.save_usage(db)
                self._queued_lanes += db.queued_lanes
                return result
            except StorageError as error:
                log.warning("%s", error)
                await asyncio.sleep(next(pauses))

    async def _fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        return await outlet_for(self._shared.outlets, self._address.platform).fetch(attachment, max_bytes)


async def _lane_from(db: Connection, turn: Turn) -> list[Turn]:
    """The turn as it is now, and those behind it."""
    queue = await turns.in_lane(db, turn.lane)
    if not queue or (queue[0].id, queue[0].state, queue[0].worker) != (turn.id, turn.state, turn.worker):
        raise TurnGoneError
    return queue
