"""Whether a time is clear enough for a reminder, the limits on them, and when one is next due."""

from dataclasses import dataclass, field
from datetime import time
from typing import Literal

from bot.core.clock import DAY, HOUR, MINUTE, date_at
from bot.rules.time_phrases import Fields, amended, names_a_day
from bot.rules.when import When, next_on, when_of

MAX_REMINDERS = 20
MAX_IN_A_GROUP = 5
MAX_LENGTH = 300
MAX_DAYS_AHEAD = 730
QUESTION_SECONDS = HOUR
LATE_SECONDS = 2 * MINUTE
MAX_FAILURES = 3
"""A repeating reminder stops once this many in a row could not be delivered."""

SET, ASKED, ANSWERED = "reminder:set", "reminder:asked", "reminder:answered"
ASKED_AGAIN = "reminder:asked_again"
"""The rule that a message fires if it sets one, gets a question, or gets any other answer from code."""

Missing = Literal["time", "hour", "zone", "which", "yes"]
Fault = Literal["no_such_time", "past", "too_far", "rhythm"]


@dataclass(frozen=True)
class Repeats:
    weekdays: frozenset[int]
    clock: time
    zone: str = ""
    """Empty follows the person's own time zone."""
    day_of_month: int = 0
    set_in: str = field(default="UTC", compare=False)
    """The time zone to keep to if the person no longer has one."""

    def next_after(self, moment: float, own_zone: str) -> float:
        zone = self.zone or own_zone or self.set_in
        return next_on(self.weekdays, self.clock, zone, moment, self.day_of_month)

    def last_by(self, now: float, own_zone: str, due_at: float) -> float:
        """Of all the times that an outage has missed since `due_at`, the latest."""
        moment = max(due_at, now - 32 * DAY)
        while (following := self.next_after(moment, own_zone)) <= now:
            moment = following
        return moment


@dataclass(frozen=True)
class Schedule:
    due_at: float
    repeats: Repeats | None = None


@dataclass(frozen=True)
class Question:
    missing: Missing
    known: Fields = field(default_factory=dict)
    """What they have said of the time so far."""
    is_nudged: bool = False
    """One message has already passed without an answer."""

    def answered(self, said: Fields) -> Fields:
        """An answer that names the day, or corrects a time that was said back, leaves no doubt."""
        known = self.known
        if self.missing == "yes" and "hour" in said:
            known = {name: value for name, value in known.items() if name != "part"}
        is_sure = "sure" in known and (self.missing == "yes" or names_a_day(said))
        return amended(known, said) | ({"sure": "yes"} if is_sure else {})


def settle(known: Fields, now: float, zone: str, days_ahead: int) -> Schedule | Question | Fault:
    """Nothing is guessed but the hour of a "morning", and that is said back."""
    if not known:
        return Question("time")
    when = when_of(known, now, zone)
    if when.repeats_on is None:
        return "rhythm"
    if not when.moments:
        return "no_such_time"
    if min(when.moments) > now + days_ahead * DAY:
        return "too_far"
    if when.needs_zone and not zone:
        return Question("zone", known)
    if not when.has_time and "length" not in known:
        is_over = when_of(known | {"hour": "23", "minute": "59"}, now, zone).moments[0] <= now
        return "past" if is_over else Question("hour", known)
    if max(when.moments) <= now:
        return "past"
    if len(when.moments) > 1:
        return Question("which", known)
    return Question("yes", known) if _needs_a_yes(when) else schedule_of(when)


def schedule_of(when: When) -> Schedule:
    if not when.repeats_on:
        return Schedule(when.moments[0])
    named = when.fields.get("zone", "")
    repeats = Repeats(when.repeats_on, when.clocks[0], named, when.day_of_month, when.zone)
    return Schedule(when.moments[0], repeats)


def _needs_a_yes(when: When) -> bool:
    """Some words were not understood, "next week" names no day, or "Friday 7 March" is a Saturday."""
    known = when.fields
    if "sure" in known:
        return known["sure"] == "no"
    if "weekday" in known and ("date" in known or "day" in known):
        return str(date_at(when.moments[0], when.zone).weekday()) != known["weekday"]
    return "week" in known and "weekday" not in known
