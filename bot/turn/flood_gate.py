"""One flood limit, and the line of messages that wait for it: the most urgent first, and people in turn."""

import asyncio
import math
from collections import Counter, deque
from enum import IntEnum
from time import monotonic
from typing import Self

from bot.core.messages import FloodLimit

FAIR_SHARE = 3
"""Past this many messages within the limit's period, a person's commands wait as replies do."""


class Priority(IntEnum):
    HELPLINES = 0
    COMMAND = 1
    REPLY = 2
    REMARK = 3
    DRAFT = 4


RESERVES = {
    Priority.HELPLINES: 0,
    Priority.COMMAND: 1,
    Priority.REPLY: 2,
    Priority.REMARK: 4,
    Priority.DRAFT: 10,
}
"""How many sends each leaves unused, so that something more urgent can go at once."""


class Ticket:
    """A place in line, and then the right to send. Closing it unused gives that right back."""

    def __init__(self, gate: "FloodGate", priority: Priority, account: int) -> None:
        self.priority, self.account = priority, account
        self.granted = asyncio.Event()
        self._gate: FloodGate | None = gate

    def close(self, sent: int = 0) -> None:
        if gate := self._gate:
            self._gate = None
            gate.leave(self, sent)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class FloodGate:
    """A granted ticket counts until a whole period after its send, however late that send is."""

    def __init__(self, limit: FloodLimit) -> None:
        self._limit = limit
        self._gap = limit.seconds / limit.messages
        self._waiting: list[Ticket] = []
        self._granted: set[Ticket] = set()
        self._sent: deque[tuple[float, int]] = deque()
        """When, and for which account."""
        self._burst_renewed_at = -math.inf
        self._timer: asyncio.TimerHandle | None = None

    @property
    def backlog_seconds(self) -> float:
        """About how long the line takes to clear."""
        return len(self._waiting) * self._gap

    def join(self, priority: Priority, account: int) -> Ticket:
        self._waiting.append(ticket := Ticket(self, priority, account))
        self.let_through()
        return ticket

    def leave(self, ticket: Ticket, sent: int) -> None:
        if ticket in self._granted:
            self._granted.remove(ticket)
            self._sent.extend([(monotonic(), ticket.account)] * sent)
            self._burst_renewed_at += (sent - 1) * self._gap
        else:
            self._waiting.remove(ticket)
        self.let_through()

    def let_through(self) -> None:
        """Grant what the limit allows now, and set a timer for the rest."""
        now = monotonic()
        if self._timer:
            self._timer.cancel()
        while self._sent and self._sent[0][0] <= now - self._limit.seconds:
            self._sent.popleft()
        while self._waiting:
            priority, ticket = self._next()
            if (delay := self._delay(now, priority)) > 0:
                if delay < math.inf:
                    self._timer = asyncio.get_running_loop().call_later(delay, self.let_through)
                return
            self._waiting.remove(ticket)
            self._granted.add(ticket)
            self._burst_renewed_at = max(self._burst_renewed_at, now) + self._gap
            ticket.granted.set()

    def _next(self) -> tuple[Priority, Ticket]:
        served = Counter([*(account for _, account in self._sent), *(each.account for each in self._granted)])

        def rank(ticket: Ticket) -> tuple[Priority, int]:
            count = served.get(ticket.account, 0)
            is_greedy = ticket.priority == Priority.COMMAND and count >= FAIR_SHARE
            return Priority.REPLY if is_greedy else ticket.priority, count

        first = min(self._waiting, key=rank)
        return rank(first)[0], first

    def _delay(self, now: float, priority: Priority) -> float:
        """Infinite while only a ticket that is still out can make room."""
        needed = 1 + RESERVES[priority]
        burst_at = self._burst_renewed_at - (self._limit.burst - needed) * self._gap
        # Helplines do not wait for replies that a slow model is still writing.
        out = sum(each.priority == priority or priority != Priority.HELPLINES for each in self._granted)
        excess = len(self._sent) + out + needed - self._limit.messages
        if excess > len(self._sent):
            return math.inf
        period_at = self._sent[excess - 1][0] + self._limit.seconds if excess > 0 else now
        return max(burst_at, period_at) - now
