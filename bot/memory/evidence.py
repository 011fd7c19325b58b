"""Whether a person really said a suggested fact, and said it of themselves.

Small models copy their examples, guess, and mix people up. A fact that is dropped here costs little, since
the message itself can still be found. A wrong one would be repeated for months.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.memory.facts import NEGATION, Fact
from bot.memory.terms import MAX_CHARACTERS, is_pair, plain, terms_of
from bot.memory.vocabulary import PETS, RELATIVES, SMALL_TALK, SYNONYMS

SHARE_SAID = 0.6
SHARE_SAID_WITH_A_NAME = 0.5

_CIRCLE = f"{RELATIVES} {PETS} friend boss colleague coworker neighbour neighbor roommate flatmate ex".split()
_CIRCLE += ["朋友", "老板", "同事", "室友", "邻居"]
_CIRCLE_TERMS = frozenset(terms_of(" ".join(_CIRCLE)))
_THEIRS = (
    rf"(?:\b(?:my|our) (?:\w+ ){{0,2}}?(?:{'|'.join(filter(str.isascii, _CIRCLE))})s?\b"
    rf"|我的?[男女]?(?:{'|'.join(word for word in _CIRCLE if not word.isascii())}))"
)
_VERB = r"(?:'s| is| was| has| lives| works| likes| loves| hates| moved| got| said| says)\b"
_NOBODY = "it|that|this|there|here|what|who|which|and|but|just|now|also|recently|finally|then|have|has|ve|let"
# Each of these starts a span with a new subject.
_SUBJECTS = re.compile(
    rf"(?P<circle>{_THEIRS})(?: \w+(?={_VERB}))?(?:{_VERB})?"
    rf"|(?P<self>\b(?:i|im|ive|we|me)\b(?:'\w+)?|\b(?:my|our)\b(?:(?: \w+){{1,3}}?{_VERB})?|我|咱)"
    r"|(?P<pronoun>\b(?:he|she|they|his|her|their)\b|[他她])"
    rf"|(?P<other>\b(?:you|your)\b|[你您]|@\w+|\b(?!(?:{_NOBODY})\b)[a-z]+{_VERB}(?! (?:my|our|where i)\b)"
    r"|(?:^|(?<=[，,]))(?:[小老阿][\u4e00-\u9fff]|[a-z]+ ?)(?=[是住在有养喜搬]))"
)
_SENTENCES = re.compile(r"[^.!?。！？\n]+[?？]?")
_CLAUSES = re.compile(r"[,;，；]|\b(?:but|and|so|though|because)\b|但是?|不过")
_HYPOTHETICAL = re.compile(
    r"\b(?:if|wish|imagine|pretend|suppose|might|maybe|should|would|want to|wanna|thinking (?:of|about))\b"
    r"|如果|假如|要是|假装|希望|也许|可能|想|打算"
)
_CANNOT = re.compile(r"\b(?:can't|cannot|couldn't)(?! stand)|不了")
_FORMER_HOME = re.compile(r"(?<=moved )from .{1,40}?(?= to )|从.{1,12}?(?=搬)")
_ASKING = re.compile(
    r"^\W*(?:do|did|am|have|was|where|what|who|can|could|will) (?:i|my|is|do)\b"
    r"(?! (?:tell|mention)).*[?？]|吗"
)
_TEMPORARY = re.compile(
    r"\b(?:today|tonight|right now|at the moment|this (?:morning|evening)|feels?|feeling)\b|今天|今晚"
)
_MOODS = frozenset(
    terms_of(
        "tired sad angry upset bored hungry sleepy anxious excited stressed busy 累 难过 开心 生气 饿 困"
    )
)
# A fact of one of these kinds replaces another, so naming the place or the date is not enough.
_CUES = {
    "home": re.compile(
        r"\b(?:liv|mov|relocat|settl|resid|based|home|house|flat|apartment)"
        r"|\b(?:i'?m (?:now )?in\b|i am in\b)|[住搬家居]"
    ),
    "employer": re.compile(r"\b(?:work|job|hired|join|start|employ|shift)|工作|上班|入职"),
    "birthday": re.compile(r"birthday|bday|born|生"),
    "name": re.compile(r"\b(?:name|call|i'?m|i am|go by|it's|here)\b|叫|名字|我是"),
}


@dataclass(frozen=True)
class _Span:
    """Part of a sentence with one subject."""

    subject: str
    about: frozenset[str]
    """Who, when the subject is one of the speaker's circle."""
    terms: frozenset[str]
    is_denial: bool
    is_hypothetical: bool


class Evidence:
    def __init__(self, said: str) -> None:
        self._said = _FORMER_HOME.sub("", plain(said[:MAX_CHARACTERS]))
        self._terms = _with_synonyms(terms_of(self._said))
        self._spans = list(_spans(self._said))

    def supports(self, fact: Fact) -> bool:
        words = plain(fact.text)
        is_trivial = fact.kind == "other" and fact.objects <= SMALL_TALK | _MOODS
        if not fact.objects or is_trivial or _TEMPORARY.search(words):
            return False
        if fact.kind in _CUES and not _CUES[fact.kind].search(self._said):
            return False
        # Pairs of Chinese characters straddle words, so rewording breaks them.
        objects = {term for term in fact.objects if not is_pair(term)}
        names = set(terms_of(" ".join(re.findall(r"(?<=\W)[A-Z]\w+|\d[0-9a-z]*", fact.text))))
        enough = SHARE_SAID_WITH_A_NAME if names else SHARE_SAID
        if len(objects & self._terms) < enough * len(objects) or not names <= self._terms:
            return False
        if (subject := _SUBJECTS.match(words)) and subject["other"] and fact.text[0].isupper():
            return any(each.about and each.terms & fact.objects for each in self._spans)
        fullest = max((len(each.terms & objects) for each in self._spans), default=0)
        return any(
            _is_own(each, fact)
            and (not each.is_hypothetical or _HYPOTHETICAL.search(words) or "want" in words)
            for each in self._spans
            if len(each.terms & objects) == fullest and each.is_denial == _denies(words)
        )


def _is_own(span: _Span, fact: Fact) -> bool:
    """ "My sister lives in Leeds" supports "sister lives in Leeds", and not "lives in Leeds"."""
    return span.subject == "self" or bool(span.about & fact.objects)


def _denies(words: str) -> bool:
    """ "I can't take these night shifts" does not deny the night shifts."""
    return bool(NEGATION.search(_CANNOT.sub("", words)))


def _with_synonyms(terms: list[str]) -> frozenset[str]:
    return frozenset(terms).union(*(SYNONYMS.get(term, ()) for term in terms))


def _spans(said: str) -> Iterator[_Span]:
    mentioned: frozenset[str] = frozenset()
    for sentence in _SENTENCES.findall(said):
        subject, is_hypothetical = "self", bool(_ASKING.search(sentence))
        for clause in _CLAUSES.split(sentence):
            marks = list(_SUBJECTS.finditer(clause))
            hypothetical = _HYPOTHETICAL.search(clause)
            starts = [0, *(mark.start() for mark in marks), len(clause)]
            for mark, start, end in zip([None, *marks], starts, starts[1:], strict=False):
                words = clause[start:end]
                terms = _with_synonyms(terms_of(words))
                subject = str(mark.lastgroup) if mark else subject
                mentioned = terms & _CIRCLE_TERMS or mentioned
                yield _Span(
                    subject,
                    mentioned if subject in ("circle", "pronoun") else frozenset(),
                    terms,
                    _denies(words),
                    is_hypothetical or bool(hypothetical and hypothetical.start() < end),
                )
