"""Whether a persona joins in uninvited. The same talk at the same time always gives the same answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from bot.core.clock import HOUR, MINUTE
from bot.rules.bond import Bond, shown
from bot.rules.decide import decide_checkin
from bot.rules.decision import Decision
from bot.rules.schema import Chattiness, Joining
from bot.rules.situation import Situation

Reason = Literal["interest", "question"]
Form = Literal["statement", "filler", "shrug", "question", "room_question", "personal"]
"""A `shrug` answers nothing. A `room_question` says that it is for anyone. `personal` is for people only."""


@dataclass(frozen=True)
class Said:
    """One line of the room's talk, without its words."""

    at: float
    speaker: str
    """Empty for a persona."""
    key: str = ""
    """Only an overheard line has one, and only such a line can draw a remark."""
    form: Form = "statement"
    interest: str = ""
    """The persona's interest that it touches on."""
    score: float = 0
    """The persona's mood toward the speaker."""
    is_light: bool = False
    """It shows good spirits."""


@dataclass(frozen=True)
class Talk:
    lines: Sequence[Said]
    """Oldest first."""
    quiet_until: float = 0
    """Nothing that was said before this draws a remark."""
    tried: Sequence[float] = ()
    """When remarks were begun, oldest first. One that was never sent may still have cost a model call."""
    ignored: int = 0
    """How many remarks in a row nobody has taken up."""


@dataclass(frozen=True)
class Opening:
    """A line that the persona may remark on, if it still may at `due`."""

    key: str
    reason: Reason
    due: float
    interest: str = ""


def next_opening(talk: Talk, level: Chattiness, rules: Joining, now: float) -> Opening | None:
    """The one that is due first."""
    found = (
        opening
        for number, line in enumerate(talk.lines)
        if (opening := _opening_at(talk, number, level, rules, now))
        and _has_earned_a_turn(talk, line.score, level, rules, max(opening.due, now))
    )
    return min(found, key=lambda opening: opening.due, default=None)


def is_still_open(talk: Talk, key: str, level: Chattiness, rules: Joining, now: float) -> bool:
    """For a remark that has been begun, and so has been counted already."""
    return any(
        _opening_at(talk, number, level, rules, now)
        for number, line in enumerate(talk.lines)
        if line.key == key
    )


def decide_remark(bond: Bond, reason: Reason, situation: Situation) -> Decision:
    """The whole room reads it, so it leaves out why the persona feels as it does about the speaker."""
    decision = decide_checkin(
        bond, "remark_question" if reason == "question" else "remark_interest", situation
    )
    return replace(decision, reason="", is_sore=False)


def _opening_at(talk: Talk, number: int, level: Chattiness, rules: Joining, now: float) -> Opening | None:
    line, later = talk.lines[number], talk.lines[number + 1 :]
    if not line.key or line.at < talk.quiet_until or shown(line.score) < rules.lowest_score:
        return None
    if len(later) >= rules.moved_on_lines or not all(each.key for each in later):
        return None
    if line.form != "room_question" and any(
        _is_exchange(talk.lines[:end], rules) for end in range(number + 1, len(talk.lines) + 1)
    ):
        return None
    if line.form in ("question", "room_question"):
        if any(_may_settle(line, each) for each in later):
            return None
        opening = Opening(line.key, "question", line.at + level.question_seconds)
    elif line.form == "statement" and line.interest and any(each.is_light for each in (line, *later)):
        opening = Opening(line.key, "interest", line.at + rules.pause_seconds, line.interest)
    else:
        return None
    return opening if now <= opening.due + rules.stale_seconds else None


def _may_settle(question: Said, later: Said) -> bool:
    """Words cannot tell an answer from a change of subject, and after either the moment has passed."""
    return later.form == "personal" if later.speaker == question.speaker else later.form != "shrug"


def _is_exchange(lines: Sequence[Said], rules: Joining) -> bool:
    """Whether the talk ends in two people taking turns."""
    speakers = [lines[-1].speaker]
    for later, line in pairwise(reversed(lines)):
        if later.at - line.at > rules.exchange_seconds or len(speakers) == rules.exchange_turns:
            break
        if line.speaker != speakers[-1]:
            speakers.append(line.speaker)
    return len(speakers) == rules.exchange_turns and len(set(speakers)) == 2


def _has_earned_a_turn(talk: Talk, score: float, level: Chattiness, rules: Joining, at: float) -> bool:
    gap = level.gap_minutes * MINUTE * rules.ignored_gap ** min(talk.ignored, rules.most_ignored)
    if shown(score) >= rules.fond_score:
        gap *= rules.fond_gap
    recent = [line for line in talk.lines if at - line.at <= rules.share_minutes * MINUTE]
    own = [line for line in recent if not line.speaker]
    return (
        sum(at - each < HOUR for each in talk.tried) < level.per_hour
        and not (talk.tried and at - talk.tried[-1] < gap)
        and not (own and at - own[-1].at < rules.after_reply_seconds)
        and len(own) <= level.share * len(recent)
    )
