"""What keeps people from getting real replies, counted for the overview.

Faults and successes are noted in memory, and a job saves them, so that no turn pays a statement for it.
"""

from dataclasses import dataclass

from bot.core.clock import DAY, HOUR, MINUTE, Clock
from bot.core.faults import FaultCode, ModelFault
from bot.models.base import (
    Completion,
    ContextOverflowError,
    ModelError,
    PicturesRefusedError,
    TokenLimitError,
)
from storage import health
from storage.database import Database
from storage.usage import Purpose

MESSAGES = "messages"
"""The part for a fault that is neither a model's nor a platform's. No success ends such a fault."""
RELAPSE_SECONDS = 5 * MINUTE
FAILURES_FOR_OUTAGE = 3
"""In a row. A sound model also writes something unusable now and then."""


@dataclass
class _Tally:
    times: int = 0
    last_at: float = 0
    is_over: bool = False


class FaultLog:
    """A fault belongs to a part: a purpose of model calls, or a platform. It is over once that part works."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock
        self._tallies: dict[tuple[float, FaultCode, str], _Tally] = {}
        self._worked_at: dict[str, float] = {}
        self._reply_failed_at = float("-inf")
        self._failures_in_a_row = 0

    def note(self, code: FaultCode, part: str = MESSAGES) -> None:
        now = self._clock()
        tally = self._tallies.setdefault((now // HOUR * HOUR, code, part), _Tally())
        tally.times, tally.last_at, tally.is_over = tally.times + 1, now, False

    def note_success(self, part: str) -> None:
        self._worked_at[part] = self._clock()
        for (_, _, failed), tally in self._tallies.items():
            tally.is_over |= failed == part

    def note_reply(self, fault: ModelFault | None) -> None:
        """Each good reply ends the alarm, so a model that fails on and off is a fault of its own."""
        if fault is None:
            self._failures_in_a_row = 0
            self.note_success("replies")
        elif fault == "server_token_limit":  # a reply in another server does not end it
            self.note(fault)
        else:
            self._failures_in_a_row += 1
            is_persistent = fault == "unusable" and self._failures_in_a_row >= FAILURES_FOR_OUTAGE
            self.note("nothing_usable" if is_persistent else fault, "replies")
            if self._failures_in_a_row == 1 and abs(self._clock() - self._reply_failed_at) < RELAPSE_SECONDS:
                self.note("on_and_off")
            self._reply_failed_at = self._clock()

    async def save(self) -> None:
        """Raises `StorageError`, and then keeps the counts for the next try."""
        if not (self._tallies or self._worked_at):
            return
        tallies, worked_at = self._tallies, self._worked_at
        self._tallies, self._worked_at = {}, {}
        try:
            async with self._database.write(durable=False) as db:
                await db.lock("faults")  # or two processes could lock the same rows in opposite orders
                now = self._clock()
                await health.backdate_faults(db, since=now - HOUR, now=now, to=now - MINUTE)
                for part, at in worked_at.items():
                    await health.end_faults(db, part, since=at - 2 * DAY, at=at)
                for key, tally in tallies.items():
                    await health.add_faults(db, *key, **vars(tally))
        except BaseException:
            self._put_back(tallies, worked_at)
            raise

    def _put_back(
        self, tallies: dict[tuple[float, FaultCode, str], _Tally], worked_at: dict[str, float]
    ) -> None:
        for key, tally in tallies.items():
            is_over = tally.is_over or key[2] in self._worked_at
            self._tallies.setdefault(key, _Tally(0, tally.last_at, is_over)).times += tally.times
        self._worked_at = worked_at | self._worked_at


class CallOutcomes:
    """Tells the log how one turn's model calls went. A reply may take several, and counts once."""

    def __init__(self, log: FaultLog | None) -> None:
        """Without a log, as in the playground, nothing is counted."""
        self._log = log
        self._reply_fault: ModelFault | None = None
        """What to blame if a stock line is sent. None until the model has been asked for the reply."""
        self._is_reply_by_fallback = False

    def began(self, purpose: Purpose) -> None:
        if purpose == "replies":
            self._reply_fault = "slow_reminder"  # it stands if the caller stops waiting, as a reminder does

    def failed(self, purpose: Purpose, error: ModelError) -> None:
        # The caller tries again after the first two, and a limit is counted when it costs a reply.
        is_no_failure = isinstance(error, ContextOverflowError | PicturesRefusedError | TokenLimitError)
        if purpose == "replies":
            self._reply_fault = error.fault
        elif self._log and not is_no_failure:
            self._log.note(error.fault, purpose)

    def answered(self, purpose: Purpose, completion: Completion) -> None:
        if purpose == "replies":
            self._reply_fault = "filtered" if completion.block else "unusable"
            self._is_reply_by_fallback = completion.is_by_fallback
        elif self._log:
            self._log.note_success(purpose)
            if completion.is_by_fallback:
                self._log.note("fallback", purpose)

    def replied(self, *, is_stock_line: bool) -> None:
        """A stock line that the rules chose, without asking the model, is no fault."""
        if self._log and self._reply_fault:
            self._log.note_reply(self._reply_fault if is_stock_line else None)
            if self._is_reply_by_fallback and not is_stock_line:
                self._log.note("fallback", "replies")
