"""A message, read as a question about the past."""

import re
from dataclasses import dataclass

from bot.memory.terms import plain, terms_of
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
_ABOUT_ME = re.compile(
    r"\b(?:know|remember|recall|learn(?:ed|t)?|told you|tell me)\b.{0,20}\b(?:about|of) (?:me|myself)\b"
    r"|\bremember me\b|\bwho am i\b|\bwho i am\b|\bdescribe me\b|\bwhat do you remember\W*$"
    r"|\bwhat do i (?:like|love|enjoy|hate|do)\W*$"
    r"|关于我|我是谁|(?:记得|了解|认识|知道)我(?:吗|么|多少|什么|哪些|的什么|的哪些)|对我.{0,4}(?:了解|印象)|我喜欢什么"
)


@dataclass(frozen=True)
class Query:
    text: str
    sentences: tuple[frozenset[str], ...]
    terms: frozenset[str]
    topics: frozenset[str]
    """The terms that are more than small talk."""
    is_question: bool
    asks_about_me: bool
    by_persona: bool | None
    """Who probably said what it asks about."""


def read_query(text: str) -> Query:
    if len(text) > MAX_CHARACTERS:
        # A long message tends to open with its subject and close with its question.
        text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
    words = plain(text)
    sentences = [terms_of(sentence) for sentence in _SENTENCE_END.split(words)]
    latest_first = dict.fromkeys(term for sentence in reversed(sentences) for term in sentence)
    terms = frozenset(list(latest_first)[:MAX_TERMS])
    return Query(
        text=text,
        sentences=tuple(terms.intersection(sentence) for sentence in sentences),
        terms=terms,
        topics=frozenset(term for term in terms if not is_small_talk(term)),
        is_question=bool(_QUESTION.search(words)),
        asks_about_me=bool(_ABOUT_ME.search(words)),
        by_persona=True if _SECOND_PERSON.search(words) else False if _FIRST_PERSON.search(words) else None,
    )
