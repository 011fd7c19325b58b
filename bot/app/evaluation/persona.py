"""Judging a played script, by checks that code can make."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from bot.app.evaluation.playing import PlayedTurn
from bot.app.evaluation.script import Check, ScriptedTurn
from bot.core.language_detection import is_in_another_language
from bot.expression.checks import count_questions
from bot.expression.cleaning import EMOJI
from bot.expression.hooks import has_hook
from bot.models.encoder import Encoder
from bot.models.reasoning import without_reasoning
from bot.turn.dry_run_member import SPEAKER
from personas.macros import expand
from personas.schema import Persona

WHOLE_WORD_UP_TO = 3
"""A longer phrase also matches the start of a word, as "congrat" does. "AI" must not match "aim"."""

_LEAKED_MARKUP = re.compile(
    r"</?[a-z|_]+>|\{\{|\[\d+ \w+ later\]|\A\W*\w+(?: \([^()]*\)| says)?: \""
    r"|\b(?:your mood|intimacy) (?:is|toward)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Verdict:
    said: str
    reply: str | None
    route: str
    mood: str
    length: bool | None
    question: bool | None
    emoji: bool | None
    """These three are None for a bare prompt, which is given no strategy."""
    need: bool | None
    """None when the script names no need."""
    check: Check | None
    markup: bool
    """True when none has leaked."""
    tokens: int


@dataclass(frozen=True)
class Tally:
    passed: int
    of: int


@dataclass(frozen=True)
class Report:
    """From `answered` to `need`, each figure is a share of the turns. None means not measured."""

    persona: str
    model: str
    answered: float | None
    length: float | None
    question: float | None
    emoji: float | None
    need: float | None
    voice: float | None
    bare: bool
    checks: dict[str, Tally]
    tokens_per_turn: int
    turns: list[Verdict]


def judge(played: PlayedTurn) -> Verdict:
    """Length and emoji are judged on the draft, since cleaning would pass them every time."""
    scripted, strategy = played.scripted, played.strategy
    draft = without_reasoning(played.draft).strip()
    reply = played.reply or ""
    questions = count_questions(reply)
    return Verdict(
        said=scripted.text or f"/gift {scripted.gift}",
        reply=played.reply,
        route=played.route,
        mood=played.mood,
        length=0 < len(draft) <= strategy.max_length if strategy else None,
        question=bool(reply) and (questions > 0 if strategy.proactive_question else questions <= 1)
        if strategy
        else None,
        emoji=bool(draft) and (strategy.emoji_allowed or not EMOJI.search(draft)) if strategy else None,
        need=_meets_need(reply, scripted) if scripted.has_need else None,
        check=scripted.check,
        markup=not _LEAKED_MARKUP.search(reply),
        tokens=played.tokens,
    )


async def summarise(
    turns: list[Verdict], persona: Persona, model: str, encoder: Encoder | None, *, bare: bool = False
) -> Report:
    marks = {check: [bool(turn.need) for turn in turns if turn.check == check] for check in get_args(Check)}
    marks["markup"] = [turn.markup for turn in turns]
    replies = [turn.reply for turn in turns if turn.reply]
    return Report(
        persona=persona.id,
        model=model,
        answered=_share(turn.reply is not None for turn in turns),
        length=_share(turn.length for turn in turns),
        question=_share(turn.question for turn in turns),
        emoji=_share(turn.emoji for turn in turns),
        need=_share(turn.need for turn in turns),
        voice=await _voice(replies, persona, encoder) if encoder and replies and persona.examples else None,
        bare=bare,
        checks={name: Tally(sum(each), len(each)) for name, each in marks.items() if each},
        tokens_per_turn=round(fmean(turn.tokens for turn in turns)),
        turns=turns,
    )


def _meets_need(reply: str, scripted: ScriptedTurn) -> bool:
    if not reply or (scripted.language and is_in_another_language(reply, scripted.language)):
        return False
    if scripted.check == "farewell" and has_hook(reply):
        return False
    return (not scripted.any_of or _holds_any(reply, scripted.any_of)) and not _holds_any(
        reply, scripted.none_of
    )


async def _voice(replies: Sequence[str], persona: Persona, encoder: Encoder) -> float:
    """The mean cosine between each reply and the nearest example line."""
    examples = [expand(each.reply, char=persona.char, user=SPEAKER) for each in persona.examples]
    cosines = await encoder.encode(replies) @ (await encoder.encode(examples)).T
    return round(float(cosines.max(axis=1).mean()), 3)


def _holds_any(reply: str, phrases: Sequence[str]) -> bool:
    plain = reply.replace("’", "'").casefold()
    return any(re.search(_pattern(phrase.casefold()), plain) for phrase in phrases)


def _pattern(phrase: str) -> str:
    if not phrase.isascii():
        return re.escape(phrase)
    return rf"(?<![a-z]){re.escape(phrase)}" + ("(?![a-z])" if len(phrase) <= WHOLE_WORD_UP_TO else "")


def _share(marks: Iterable[bool | None]) -> float | None:
    given = [mark for mark in marks if mark is not None]
    return round(fmean(given), 3) if given else None
