"""A message, read as a question about the past."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo

from bot.memory.dates import Period, take_dates
from bot.memory.terms import LETTER, plain, terms_of
from bot.memory.vocabulary import is_small_talk

MAX_CHARACTERS = 600
MAX_TERMS = 48

_SENTENCE_END = re.compile(r"[.!?。！？\n]+")
_FIRST_PERSON = re.compile(r"\b(?:i|my|mine)\b|我")
_SECOND_PERSON = re.compile(
    r"\b(?:you|your) (?:\w+ )?(?:said|say|told|tell|recommend|suggest|promise)|你(?:说|推荐)"
)
_QUESTION = re.compile(
    r"[?¿]|(?:^|[.!,] )(?:what|when|where|which|who|why|how|did|do|does|tell me)\b"
    r"|\b(?:remember|remind|recall)\b|[吗哪谁啥几]|什么|怎么|多少|记得|来着"
)
_PAST = re.compile(r"\b(?:did|was|were|had|said|told|happened)\b|[了说聊]|过(?!得)|来着")
_WE = re.compile(r"\b(?:we|our|me)\b|咱")
_YOU = re.compile(r"\b(?:you|your|u)\b|[你您]")
_ABOUT_ME = re.compile(
    r"\b(?:know|remember|recall|learn(?:ed|t)?|told you|tell me)\b.{0,20}\b(?:about|of) (?:me|myself)\b"
    r"|\bremember me\b|\bwho am i\b|\bwho i am\b|\bdescribe me\b|\bwhat do you remember\W*$"
    r"|\bwhat do i (?:like|love|enjoy|hate|do)\W*$"
    r"|关于我|我是谁|(?:记得|了解|认识|知道)我(?:吗|么|多少|什么|哪些|的什么|的哪些)|对我.{0,4}(?:了解|印象)|我喜欢什么"
)


@dataclass(frozen=True)
class Query:
    text: str
    """What the encoder reads."""
    sentences: tuple[frozenset[str], ...]
    terms: frozenset[str]
    topics: frozenset[str]
    """The terms that are more than small talk."""
    is_question: bool
    asks_about_me: bool
    by_persona: bool | None
    """Who probably said what it asks about."""
    periods: tuple[tuple[float, float], ...]
    """The start and end of each stretch of time that it asks about."""

    @property
    def asks_what_happened(self) -> bool:
        """To us, at a stated time. That is a reason to recall even if no word matches."""
        words = plain(self.text)
        is_about_us = self.by_persona is not None or _WE.search(words)
        return bool(self.periods and is_about_us and _PAST.search(words))

    @property
    def has_only_dates(self) -> bool:
        """As in "what did I say on Tuesday?"."""
        return bool(self.periods) and self.topics.isdisjoint(terms_of(self.text))


def read_query(text: str, now: float | None = None, zone: tzinfo = UTC) -> Query:
    """Without `now`, dates are only words."""
    if len(text) > MAX_CHARACTERS:
        # A long message tends to open with its subject and close with its question.
        text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
    words = plain(text)
    sentences = [terms_of(sentence) for sentence in _SENTENCE_END.split(words)]
    latest_first = dict.fromkeys(term for sentence in reversed(sentences) for term in sentence)
    terms = frozenset(list(latest_first)[:MAX_TERMS])
    asks = is_question(words)
    periods: list[Period] = []
    undated = text
    # "What shall I wear on Tuesday?" is not about last Tuesday, but a date in figures means what it says.
    if now is not None and asks and (_PAST.search(words) or any(map(str.isdigit, words))):
        periods, undated = take_dates(text, datetime.fromtimestamp(now, zone).date())
    return Query(
        text=undated,
        sentences=tuple(terms.intersection(sentence) for sentence in sentences),
        terms=terms,
        topics=frozenset(term for term in terms if not is_small_talk(term)),
        is_question=asks,
        asks_about_me=bool(_ABOUT_ME.search(words)),
        by_persona=True if _SECOND_PERSON.search(words) else False if _FIRST_PERSON.search(words) else None,
        periods=tuple(period.span(zone) for period in periods),
    )


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(plain(text)))


def without_names(query: Query, names: Mapping[bool, str]) -> Query:
    """The speakers' names are no subject to search for, but may tell whose messages to look at.

    `names` is keyed by `by_persona`. "Where does Sam live?" is read as Sam's own "Where does I live?", which
    the encoder puts closer to the answer.
    """
    named = {who: name for who, name in names.items() if set() < set(terms_of(name)) < query.terms}
    if not named:
        return query
    terms = {term for name in named.values() for term in terms_of(name)}
    name = rf"(?<!{LETTER})(?i:{'|'.join(map(re.escape, named.values()))})(?!{LETTER})"
    opens_or_closes = rf"^\W*{name}(?!['’])|[,，] *{name}\W*$"
    by_persona = query.by_persona
    if by_persona is not None or _YOU.search(plain(query.text)) or re.search(opens_or_closes, query.text):
        text = re.sub(f"{name}[,，:]?", "", query.text)  # only a form of address
    else:
        text = query.text
        for form, pronoun in ((f"{name} and {name}", "we"), (f"{name}['’]s?", "my"), (name, "I")):
            text = re.sub(form, pronoun, text)
        by_persona = next(iter(named)) if len(named) == 1 else None
    return replace(
        query,
        text=text.strip(),
        terms=query.terms - terms,
        topics=query.topics - terms,
        by_persona=by_persona,
    )
