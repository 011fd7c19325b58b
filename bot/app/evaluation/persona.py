"""How well replies keep to the strategy, meet the need, and stay near the persona's voice."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from bot.app.evaluation.script import PlayedTurn
from bot.expression.cleaning import EMOJI
from bot.models.encoder import Encoder
from bot.models.reasoning import without_reasoning
from bot.turn.dry_run import SPEAKER
from personas.macros import expand
from personas.schema import Persona

WHOLE_WORD_UP_TO = 3
"""A longer phrase also matches the start of a word, as "congrat" does. "AI" must not match "aim"."""

_QUESTION_MARK = re.compile("[?？؟]")


@dataclass(frozen=True)
class Verdict:
    said: str
    reply: str | None
    route: str
    mood: str
    length: bool
    question: bool
    emoji: bool
    need: bool | None
    """None when the script names no need."""


@dataclass(frozen=True)
class Report:
    """Each figure but `voice` is a share of the turns. None means not measured."""

    persona: str
    model: str
    answered: float | None
    length: float | None
    question: float | None
    emoji: float | None
    need: float | None
    voice: float | None
    turns: list[Verdict]


def judge(played: PlayedTurn) -> Verdict:
    """Length and emoji are judged on the draft, since cleaning would pass them every time."""
    scripted, strategy = played.scripted, played.decision.strategy
    draft = without_reasoning(played.draft).strip()
    reply = played.reply or ""
    is_wanted = not scripted.any_of or _holds_any(reply, scripted.any_of)
    meets_need = bool(reply) and is_wanted and not _holds_any(reply, scripted.none_of)
    return Verdict(
        said=scripted.text or f"/gift {scripted.gift}",
        reply=played.reply,
        route=played.decision.route,
        mood=played.decision.mood,
        length=0 < len(draft) <= strategy.max_length,
        question=bool(reply) and bool(_QUESTION_MARK.search(reply)) == strategy.proactive_question,
        emoji=bool(draft) and (strategy.emoji_allowed or not EMOJI.search(draft)),
        need=meets_need if scripted.any_of or scripted.none_of else None,
    )


async def summarise(turns: list[Verdict], persona: Persona, model: str, encoder: Encoder | None) -> Report:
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
        turns=turns,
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
