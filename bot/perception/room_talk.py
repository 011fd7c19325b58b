"""Reading a room's talk by word lists, for the rule on joining in. No model sees these lines."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from bot.core.caching import cached_by_hash
from bot.perception.phrases import has_chinese, plain, read_patterns, sounds_like_crisis
from bot.rules.joining import Form
from personas.schema import MAX_INTERESTS, Persona

Trouble = Literal["", "crisis", "grief", "quarrel"]
Hush = Literal["", "only", "with_more"]

MIN_WORDS = 4
MIN_CHINESE_CHARACTERS = 6
MAX_LENGTH = 400
"""A longer line is somebody's essay or outpouring, and no place for a quip."""
# Tags that describe a card, and nothing that its character cares about.
CARD_TAGS = frozenset((
    "male", "female", "man", "woman", "boy", "girl", "human", "oc", "original", "character", "english", "sfw",
    "nsfw", "roleplay", "scenario", "friend", "love", "cute", "funny", "game", "assistant", "helpful",
))  # fmt: skip

_LETTER = r"[^\W\u3040-\u9fff]"
_CLAUSE_END = re.compile(r"[,.!?;:~…。、—*]+| - ")
_NOT_PROSE = re.compile(r"https?://|```|^\*")
"""A link, code, or a picture that the persona has not seen."""
_NOT_A_NAME = r"(?!(?:so|ok|okay|and|but|wait|also|btw|hey|guys|all|every\w*|folks|question|does|any\w*)\b)"
_CALLS_SOMEONE = re.compile(
    rf"@\w|, {_NOT_A_NAME}\w+\?+$|^(?:hey|hi|yo|oi) {_NOT_A_NAME}\w"
    rf"|^{_NOT_A_NAME}\w+(?:[,:]| (?:whats?|how|why|which|where|when|who)) .*\?"
)
"""Somebody who has not written lately, so that their name is not known."""


@cached_by_hash
def trouble_in(text: str) -> Trouble:
    """The gravest that it shows."""
    if sounds_like_crisis(text):
        return "crisis"
    words = _lists()["harmless"].sub(" ~ ", plain(text))
    return "grief" if _has(words, "grief") else "quarrel" if _has(words, "quarrel") else ""


def hush_in(text: str, names: Iterable[str] = ()) -> Hush:
    """Whether it opens by asking for quiet. "How do I get my dog to be quiet?" does not."""
    words = plain(text)
    for pattern in (_any_word(tuple(names)), _lists()["bot"], _lists()["padding"]):
        words = pattern.sub(" ", words)
    clauses = [clause for each in _CLAUSE_END.split(words) if (clause := plain(each))]
    asks = [_lists()["hush"].fullmatch(clause) is not None for clause in clauses]
    return "" if not asks or not asks[0] else "only" if all(asks) else "with_more"


def names_the_bot(text: str, names: Iterable[str]) -> bool:
    return _has(plain(text), "bot") or _any_word(tuple(names)).search(plain(text)) is not None


def form_of(text: str, others: Iterable[str] = ()) -> Form:
    """`others` are the names of the other people in the room."""
    words = plain(text)
    if len(words) > MAX_LENGTH or _NOT_PROSE.search(words) or _CALLS_SOMEONE.search(words):
        return "personal"
    if _lists()["shrug"].fullmatch(words.rstrip(".!?。 ")):
        return "shrug"
    if _has(words, "settled") or _any_word(tuple(others)).search(words):
        return "personal"
    is_short = len(words) < MIN_CHINESE_CHARACTERS if has_chinese(words) else len(words.split()) < MIN_WORDS
    is_for_anyone = _has(words, "to_the_room")
    is_for_one = _has(words, "second_person") and not is_for_anyone
    if "?" not in words and not _has(words, "asks"):
        return "personal" if is_for_one or _has(words, "may_ask") else "filler" if is_short else "statement"
    if is_short:
        return "filler"
    if is_for_one or _has(words, "for_people") or not _has(words, "knowledge"):
        return "personal"
    return "room_question" if is_for_anyone else "question"


def is_light(text: str) -> bool:
    words = plain(text)
    return _has(words, "light") or words.endswith(("!", ":)", ":d"))


def interest_in(text: str, persona: Persona) -> str:
    """The first that it names, as the text spells it."""
    found = _any_word(interests_of(persona), with_plurals=True).search(plain(text))
    return found[0] if found else ""


def interests_of(persona: Persona) -> tuple[str, ...]:
    """An imported card has none of its own, and falls back on its tags."""
    tags = persona.card_data.get("tags")
    if persona.interests or not isinstance(tags, list):
        return persona.interests
    return tuple(tag for tag in tags[:MAX_INTERESTS] if isinstance(tag, str) and plain(tag) not in CARD_TAGS)


@lru_cache(maxsize=256)
def _any_word(words: tuple[str, ...], *, with_plurals: bool = False) -> re.Pattern[str]:
    """Whole words, in scripts that have spaces between them."""
    choices = [
        re.escape(word)
        if has_chinese(word)
        else rf"(?<!{_LETTER}){_either_number(word) if with_plurals else re.escape(word)}(?!{_LETTER})"
        for word in sorted(filter(None, map(plain, words)), key=len, reverse=True)
    ]
    return re.compile("|".join(choices) or "(?!)")


def _either_number(word: str) -> str:
    if word.endswith("y"):
        return f"{re.escape(word[:-1])}(?:ys?|ies)"
    return re.escape(word) + ("(?:e?s)?" if word.endswith(("s", "x", "ch", "sh", "o")) else "s?")


def _has(words: str, name: str) -> bool:
    return _lists()[name].search(words) is not None


@cache
def _lists() -> dict[str, re.Pattern[str]]:
    return read_patterns(Path(__file__).with_name("room_talk.txt"))
