"""Whether a persona joins in uninvited. The same talk at the same time always gives the same answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from bot.core.clock import HOUR, MINUTE
from bot.rules.bond import Bond, shown
from bot.rules.decide import decide_checkin
from bot.rules.decision import Decision
from bot.rules.schema import Chattiness, Joining, Occasion, Reason
from bot.rules.situation import Situation

Form = Literal[
    "statement", "good_news", "question", "room_question", "advice", "filler", "shrug", "personal", "aside"
]
"""A `room_question` says that it is for anyone, and `advice` asks for a view. A `shrug` answers nothing.
`personal` is for people only, and an `aside` is for one member."""
Tone = Literal["light", "plain", "wary"]

LINES_BEFORE = 2

_QUESTIONS: dict[Form, Reason] = {"question": "question", "room_question": "question", "advice": "advice"}
_OCCASIONS: dict[Reason, Occasion] = {
    "question": "remark_question",
    "advice": "remark_question",
    "cheerful_interest": "remark_interest",
    "interest": "remark_interest",
    "good_news": "remark_good_news",
}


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
    tone: Tone = "plain"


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
    return replace(decide_checkin(bond, _OCCASIONS[reason], situation), reason="", is_sore=False)


def _opening_at(talk: Talk, number: int, level: Chattiness, rules: Joining, now: float) -> Opening | None:
    line, later = talk.lines[number], talk.lines[number + 1 :]
    if not line.key or line.at < talk.quiet_until or shown(line.score) < rules.lowest_score:
        return None
    by_others = sum(each.speaker != line.speaker for each in later)
    if by_others >= rules.moved_on_lines or not all(each.key for each in later):
        return None
    if line.form != "room_question" and any(
        _is_exchange(talk.lines[:end], rules) for end in range(number + 1, len(talk.lines) + 1)
    ):
        return None
    reason = _reason_for(line, talk.lines[:number][-LINES_BEFORE:], later, rules)
    if reason is None or (wait := level.waits.get(reason)) is None:
        return None
    opening = Opening(line.key, reason, line.at + wait, line.interest)
    return opening if now <= opening.due + rules.stale_seconds else None


def _reason_for(line: Said, before: Sequence[Said], later: Sequence[Said], rules: Joining) -> Reason | None:
    if line.form in _QUESTIONS:
        return None if any(_may_settle(line, each) for each in later) else _QUESTIONS[line.form]
    if line.form not in ("statement", "good_news"):
        return None
    if line.interest and any(each.tone == "light" for each in (line, *later)):
        return "cheerful_interest"
    just_before = [each for each in before if each.key and line.at - each.at <= rules.exchange_seconds]
    if any(map(_may_be_bad_news, just_before)) or any(each.tone == "wary" for each in (line, *later)):
        return None
    return "interest" if line.interest else "good_news" if line.form == "good_news" else None


def _may_be_bad_news(line: Said) -> bool:
    """No list holds every way of telling it, and a plain line that comes next may go on with the story."""
    return line.tone == "wary" or (line.tone == "plain" and line.form == "statement" and not line.interest)


def _may_settle(question: Said, later: Said) -> bool:
    """Words cannot tell an answer from a change of subject, and after either the moment has passed."""
    if later.speaker == question.speaker:
        return later.form in ("personal", "aside")
    return later.form not in ("shrug", "room_question")


def _is_exchange(lines: Sequence[Said], rules: Joining) -> bool:
    """Whether the talk ends in two people speaking to each other. Merely taking turns is a small room."""
    run = [lines[-1]]
    for line in reversed(lines[:-1]):
        if run[-1].at - line.at > rules.exchange_seconds or len({each.speaker for each in (*run, line)}) > 2:
            break
        run.append(line)
    forms, turns = {each.form for each in run}, len(list(groupby(each.speaker for each in run)))
    return "aside" in forms or ("personal" in forms and turns >= rules.exchange_turns)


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
        and len(own) <= level.share * max(len(recent), rules.share_lines)
    )
