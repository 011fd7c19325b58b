"""Getting one turn's replies out: its place in the send queue, and its retries while the platform is busy."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from bot.core.clock import backoff
from bot.core.messages import Outbound, Outlet
from bot.state.queue import MAX_REPLY_DELAY, deadline, is_late
from bot.state.steps import TurnContext
from bot.turn import store
from bot.turn.crowds import Crowds
from bot.turn.drafts import Drafts
from bot.turn.flood_gate import Ticket
from bot.turn.reminders import with_delay
from bot.turn.send import Delivery, deliver, next_message
from bot.turn.send_queue import SendQueue
from bot.turn.summariser import Summariser
from bot.turn.typing_indicator import TypingIndicators
from storage import turns
from storage.database import Connection
from storage.turns import Turn


@dataclass(frozen=True)
class Shared:
    """What all the turns of one process have in common."""

    outlets: Mapping[str, Outlet]
    send_queue: SendQueue
    crowds: Crowds
    typing: TypingIndicators
    summariser: Summariser
    wake: Callable[[str], None]


class Write(Protocol):
    async def __call__(
        self, step: Callable[[Connection], Awaitable[Turn]], *, durable: bool = True
    ) -> Turn: ...


class Sender:
    def __init__(
        self, context: TurnContext, shared: Shared, drafts: Drafts, write: Write, ticket: Ticket | None
    ) -> None:
        """`ticket` is the right to send in a group, if the turn has already waited for that."""
        self._context_at, self._clock = context.at, context.services.clock
        self._shared, self._drafts, self._write = shared, drafts, write
        self._faults = context.services.meter.faults
        self._ticket = ticket
        self._is_just_written = context.turn.state != "composed"
        self._was_refused = False

    def try_for_ticket(self, turn: Turn) -> bool:
        """False if the turn would have to wait for its group, and should step aside to do so."""
        if self._ticket or not self._can_step_aside(turn) or is_late(turn, self._clock()):
            return True
        if self._was_refused:
            return False
        ticket = self._ticket = self._shared.crowds.ticket_for(self._context_at(turn))
        if ticket and not ticket.granted.is_set():
            self.close()
            return False
        return True

    async def send(self, turn: Turn) -> Turn:
        """The next reply. One that has just been written is tried once, however late it is."""
        *done, parts = turn.progress or [[]]
        reply, message = await next_message(self._context_at(turn), len(done))
        message = self._drafts.replaced_by(message)
        pauses, give_up_at = backoff(), deadline(turn, self._clock())
        while self._is_just_written or self._clock() <= give_up_at:
            self._is_just_written = False
            delivery = await self._deliver_in_turn(turn, with_delay(self._context_at(turn), message), parts)
            context, parts = self._context_at(turn), delivery.parts
            if delivery.outcome == "sent":
                return await self._write(partial(store.delivery, context, reply, [*done, parts]))
            if delivery.outcome == "undeliverable":
                return await self._write(partial(store.unsent, context, "undeliverable"))
            self._was_refused = self._can_step_aside(turn)
            if not self._was_refused:
                await asyncio.sleep(min(max(delivery.retry_after, next(pauses)), MAX_REPLY_DELAY))
            # Storing the progress also finds out whether a reset has cancelled the turn meanwhile.
            turn = await self._write(partial(turns.advance, turn=turn, progress=[*done, parts]))
            if self._was_refused:
                return turn
        return await self._write(partial(store.unsent, self._context_at(turn), "late"))

    def close(self) -> None:
        """Give back a ticket that was not used."""
        if ticket := self._ticket:
            self._ticket = None
            ticket.close()

    def _can_step_aside(self, turn: Turn) -> bool:
        """A draft is tied to the lane that it was begun in."""
        return not self._drafts.is_showing and self._shared.crowds.can_step_aside(self._context_at(turn))

    async def _deliver_in_turn(self, turn: Turn, message: Outbound, arrived: list[str]) -> Delivery:
        held, self._ticket = self._ticket, None
        if not held:
            await self._shared.crowds.announce_if_crowded(self._context_at(turn))
        async with self._shared.send_queue.slot(turn, message, held) as slot:
            if slot.has_waited:  # this raises if a `/forget` or a `/reset` has come meanwhile
                await self._write(partial(turns.advance, turn=turn, state=turn.state), durable=False)
            delivery = await deliver(self._shared.outlets, message, arrived, turn.id)
            slot.sent = max(len(delivery.parts) - len(arrived), 1)
        if delivery.fault:
            self._faults.note(delivery.fault, message.address.platform)
        else:
            self._faults.note_success(message.address.platform)
        return delivery
