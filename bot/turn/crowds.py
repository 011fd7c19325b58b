"""A group that asks for more replies than its flood limit lets through.

Every message is still read and scored, since any may be a cry for help. A reply is written only once it has
a ticket to be sent. Until then its turn waits in a lane of its own, so that the person's later messages,
here or in a DM, are not stuck behind it.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from itertools import islice, takewhile

from bot.core.clock import MINUTE
from bot.core.i18n import language_of_locale, translate
from bot.core.language_detection import language_of_text
from bot.core.messages import Inbound, Member
from bot.perception.phrases import sounds_like_crisis
from bot.state.queue import MAX_REPLY_DELAY, enqueue
from bot.state.records import Reply
from bot.state.steps import TurnContext
from bot.turn.appraise import MAX_FRAGMENTS
from bot.turn.flood_gate import FloodGate, Priority, Ticket
from bot.turn.send_queue import SendQueue, priority_of
from storage import cooldowns, turns
from storage.database import Connection
from storage.turns import Turn, TurnGoneError

MAX_READINGS = 32
"""Begun at once in one group, so that its first replies need not wait for all the other readings."""
READING_SECONDS = 0.5
"""A slower reading makes room all the same, since a cry for help may be among those that wait."""
CROWDED_SECONDS = 2 * MINUTE
NOTICE_COOLDOWN = 30 * MINUTE


class Crowds:
    def __init__(self, send_queue: SendQueue, wake: Callable[[str], None]) -> None:
        self._send_queue = send_queue
        self._wake = wake
        self._readers: dict[FloodGate, dict[str, asyncio.Event]] = {}
        """By lane, in the order of arrival. The event is set once that lane may read."""
        self._announced: set[FloodGate] = set()

    @asynccontextmanager
    async def reading(self, context: TurnContext, queue: list[Turn]) -> AsyncIterator[None]:
        gate, lane = self._send_queue.group_gate(context.inbound), context.turn.lane
        if gate is None or any(sounds_like_crisis(turn.inbound.get("text", "")) for turn in queue):
            yield
            return
        readers = self._readers.setdefault(gate, {})
        may_read = readers[lane] = asyncio.Event()

        def make_room() -> None:
            if readers.get(lane) is may_read:
                del readers[lane]
                _admit(readers)
                if not readers:
                    del self._readers[gate]

        try:
            _admit(readers)
            await may_read.wait()
            asyncio.get_running_loop().call_later(READING_SECONDS, make_room)
            yield
        finally:
            make_room()

    def hurry(self, lane: str) -> None:
        """Another message is behind the one that waits to be read, and it may be urgent."""
        for readers in self._readers.values():
            if lane in readers:
                readers[lane].set()

    def can_step_aside(self, context: TurnContext) -> bool:
        """Only from the lane that the person's messages arrive in. Helplines go first, so need not."""
        turn = context.turn
        return (
            self._send_queue.group_gate(context.inbound) is not None
            and turn.lane == turns.lane_of(context.owner.person_id, turn.persona_id)
            and priority_of(turn) != Priority.HELPLINES
        )

    def ticket_for(self, context: TurnContext) -> Ticket | None:
        gate = self._send_queue.group_gate(context.inbound)
        return gate.join(priority_of(context.turn), context.turn.account_id) if gate else None

    async def step_aside(self, context: TurnContext, db: Connection) -> Turn:
        """Move a turn to its waiting lane, or end it if the line is too long for it to be in time."""
        gate, turn = self._send_queue.group_gate(context.inbound), context.turn
        lane = turns.waiting_lane_of(turn, is_pressing=priority_of(turn) != Priority.REPLY)
        is_hopeless = gate and gate.backlog_seconds >= MAX_REPLY_DELAY and _is_unwritten_reply(turn)
        if is_hopeless and not await turns.waiting(db, lane):
            db.after_commit.append(partial(context.services.meter.faults.note, "crowded"))
            return await turns.end(db, turn, "late")
        db.queued_lanes.append(lane)
        return await turns.advance(db, turn, lane=lane)

    @asynccontextmanager
    async def waiting(self, context: TurnContext) -> AsyncIterator[tuple[list[Turn], Ticket | None]]:
        """For a turn that has stepped aside. Gives its lane as it is when a ticket has been granted."""
        with (ticket := self.ticket_for(context)) or nullcontext():
            if ticket:
                await self.announce_if_crowded(context)
                await ticket.granted.wait()
            async with context.services.database.write(durable=False) as db:
                queue = await _fold(db, await turns.in_lane(db, context.turn.lane))
            if not queue or queue[0].worker != context.turn.worker:
                raise TurnGoneError
            yield queue, ticket

    async def announce_if_crowded(self, context: TurnContext) -> None:
        gate = self._send_queue.group_gate(context.inbound)
        if gate and gate.backlog_seconds < CROWDED_SECONDS / 2:
            self._announced.discard(gate)
        elif gate and gate.backlog_seconds > CROWDED_SECONDS and gate not in self._announced:
            self._announced.add(gate)
            async with context.services.database.write() as db:
                notice = await _queue_notice(context, db)
            if notice:
                self._wake(notice.lane)


async def _queue_notice(context: TurnContext, db: Connection) -> Turn | None:
    """It is for the whole group, so it belongs to no person."""
    services, said, now = context.services, context.inbound, context.services.clock()
    key = f"crowd {said.address.platform} {said.address.chat}"
    if not await cooldowns.claim(db, key, now, now + NOTICE_COOLDOWN):
        return None
    usual = language_of_locale(said.sender.locale)
    text = translate(
        "So many of you at once! I can only send so fast here, so I'm answering in turn, "
        "and may not reach everyone. A DM is quicker.",
        language_of_text(context.text, usual) or usual,
    )
    wordless = Inbound(said.address, f"crowd {said.message_id}", Member("", ""))
    return await enqueue(services, db, wordless, "notice", context.owner, key, [Reply(text)], person_id=None)


def _admit(readers: dict[str, asyncio.Event]) -> None:
    for may_read in islice(readers.values(), MAX_READINGS):
        may_read.set()


def _is_unwritten_reply(turn: Turn) -> bool:
    """A reaction is none: it could not stand in for the replies before it."""
    is_reaction = "reaction" in (turn.plan or {})
    return turn.state == "decided" and priority_of(turn) == Priority.REPLY and not is_reaction


async def _fold(db: Connection, queue: list[Turn]) -> list[Turn]:
    """One reply answers a run of messages. Their words go along, since the history may have moved on."""
    run = list(takewhile(_is_unwritten_reply, queue))
    # The latest turn's decision writes the reply, and that of a later message could be curt.
    concerns = [
        n for n, turn in enumerate(run, 1) if ((turn.plan or {}).get("appraisal") or {}).get("concern")
    ]
    run = run[: max(concerns, default=len(run))]
    if len(run) < 2:
        return queue
    *earlier, latest = run
    for turn in earlier:
        await turns.end(db, turn, "folded")
    texts = [text for turn in run[-MAX_FRAGMENTS:] if (text := (turn.plan or {}).get("text"))]
    plan = {**(latest.plan or {}), "text": "\n".join(texts)}
    return [await turns.advance(db, latest, plan=plan), *queue[len(run) :]]
