"""How much one person may ask for."""

from typing import Literal

from bot.clock import MINUTE
from storage.people import Person

LONGEST_LINE = 100
"""Turns waiting in one lane, whatever the rate limit."""
COMMANDS_PER_MESSAGE = 3
FEWEST_COMMANDS = 30

Allowance = Literal["within", "just_over", "over"]


def count_message(person: Person, per_minute: int, now: float) -> Allowance:
    _roll_window(person, now)
    person.window_messages += 1
    return _allowance(person.window_messages, per_minute)


def count_command(person: Person, per_minute: int, now: float) -> Allowance:
    """Commands are cheap and have their own count, so that someone past the limit can still `/forget`."""
    _roll_window(person, now)
    person.window_commands += 1
    return _allowance(
        person.window_commands, per_minute and max(per_minute * COMMANDS_PER_MESSAGE, FEWEST_COMMANDS)
    )


def _roll_window(person: Person, now: float) -> None:
    if now - person.window_at >= MINUTE:
        person.window_at, person.window_messages, person.window_commands = now, 0, 0


def _allowance(count: int, limit: int) -> Allowance:
    if not limit or count <= limit:
        return "within"
    return "just_over" if count == limit + 1 else "over"
