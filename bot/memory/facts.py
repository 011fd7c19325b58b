"""Parsing a fact, and merging it with those already known."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from bot.memory.terms import plain, terms_of
from bot.memory.vocabulary import OCCUPATIONS

MAX_FACT_LENGTH = 200

NEGATION = re.compile(
    r"\b(?:not|never|no longer|no more|no|cannot|used to|quit|stopped|gave up|hates?|dislikes?|dont|doesnt)\b"
    r"|n't\b|不再|不(?!错|过)|没有?|讨厌|戒了?"
)
_SUBJECT = re.compile(
    r"^(?:(?:the )?(?:user|speaker|member)(?:'s)?\s+|(?:they|he|she|i|their|his|her|my)\s+"
    r"|(?:用户|对方|我|他|她)(?!们)的?)",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(?:now|currently|just|recently|still|also|really|any ?more|does|do)\b|现在|目前|已经|刚刚?|最近"
)
_BE = r"(?:(?:is|am|are|i'm|be) )?"

# How a fact opens says what it is about. The first that fits wins, and the rest of the fact is its object.
_ENGLISH = {
    "home": r"(?:(?:has |have )?(?:moved|relocated)(?: from .+?)? to"
    r"|(?:lives?|living|based|resides?) (?:in|near))\b(?! an? )",
    "origin": r"(?:originally )?(?:comes? )?from\b",
    "job": r"(?:work(?:s|ing)? as|job is|became an?|(?:has |have |got |started )?a (?:new )?job as)\b",
    "employer": r"work(?:s|ing)? (?:at|for)\b(?! (?:night|home|weekend))",
    "name": r"(?:name is|called|named|goes by)\b",
    "age": r"(?:aged? |turned )?(?=\d+(?: years? old)?$)",
    "birthday": r"(?:has a )?birthday(?: is)?\b",
    "status": r"(?:got )?(?=(?:single|married|engaged|divorced|widowed)$)",
    "favourite": r"favou?rite (.+?) is\b",
    "likes": r"(?:likes?|loves?|enjoys?|adores?|prefers?|into|fond of|a fan of)\b",
    "has": r"(?:has|have|owns?|got|adopted|keeps?)\b",
}
_CHINESE = {
    "home": "家?住在?|居住在|定居在?|(?:从.+?)?搬家?[到去来]了?",
    "origin": "来自|老家[在是]",
    "job": "(?:职业|工作)是",
    "employer": "在(?=.+(?:工作|上班)$)",
    "name": "名字[是叫]|名?叫",
    "age": "(?:今年)?(?=.{1,3}岁了?$)",
    "birthday": "生日[是在]?",
    "status": "(?=(?:单身|已婚|结婚|离婚|订婚)了?$)",
    "favourite": "最喜欢的(.+?)是",
    "likes": "很?(?:喜欢|喜爱|热爱|爱)",
    "has": "(?:养了?|有)(?:一?[只个条])?",
}
_KINDS = {kind: re.compile(f"{_BE}{_ENGLISH[kind]}|{_CHINESE[kind]}") for kind in _ENGLISH}
_MANY = ("likes", "has", "other")
_DISLIKE = re.compile(r"^(?:hates?|dislikes?)\b|^讨厌")
_IS_A = re.compile(rf"{_BE}an? |是|当")
_EMPTY = frozenset(terms_of("named called years old 工作 上班 名 叫 岁 位 只"))
_VITAL = re.compile(
    r"allerg|anaphyla|intoleran|co?eliac|gluten|lactose|diabet|asthma|epilep|pregnan|medication|wheelchair"
    r"|\b(?:blind|deaf|sober|vegan|vegetarian|pescatarian|halal|kosher|pronouns?|died|passed away)\b"
    r"|(?:n't|not|never) (?:eat|drink)"
    r"|[过過]敏|不耐|糖尿病|哮喘|怀孕|懷孕|吃素|素食|清真|不能?[吃喝]|戒酒|去世"
)
_FIRST_PERSON_VERBS = {"am": "is", "i'm": "is", "i’m": "is", "have": "has", "don't": "doesn't"}


@dataclass(frozen=True)
class Fact:
    text: str
    kind: str
    """A person has one fact of each kind, except for the kinds in `_MANY`."""
    objects: frozenset[str]
    is_denial: bool


def tidy(text: str) -> str:
    """On one line, with no subject and no full stop."""
    words = _SUBJECT.sub("", " ".join(text.split()).strip('-•"“” ')).rstrip(".。!！ ")
    verb, space, rest = words.partition(" ")
    return _FIRST_PERSON_VERBS.get(verb.lower(), verb) + space + rest


def is_vital(text: str) -> bool:
    """Health, diet or a loss: forgetting it could do harm."""
    return bool(_VITAL.search(plain(text)))


@lru_cache(maxsize=2048)
def read_fact(text: str) -> Fact:
    words = plain(text)
    is_denial = bool(NEGATION.search(words))
    words = _DISLIKE.sub("likes ", words).replace("n't", " not")
    words = " ".join(_FILLER.sub("", NEGATION.sub("", words)).split())
    for kind, opening in _KINDS.items():
        if found := opening.match(words):
            of_what = "".join(filter(None, found.groups())).replace("colour", "color")
            return Fact(text, f"{kind} {of_what}".strip(), _objects(words[found.end() :]), is_denial)
    terms = terms_of(words)
    is_job = _IS_A.match(words) and terms and terms[-1] in OCCUPATIONS
    return Fact(text, "job" if is_job else "other", _objects(words), is_denial)


def _objects(words: str) -> frozenset[str]:
    terms = terms_of(re.sub("工作$|上班$|名?叫", " ", words))
    return frozenset(terms) - _EMPTY or frozenset(terms)


def merge(new: Fact, known: Mapping[int, Fact]) -> tuple[Fact, list[int]]:
    """The fact to store, and the ids that it replaces. Of two that agree, the more detailed is kept."""
    kept, replaced = new, []
    for fact_id, old in known.items():
        if old.kind != new.kind:
            continue
        agrees = old.is_denial == new.is_denial
        if _same_matter(old, new):
            replaced.append(fact_id)
            if agrees and old.objects > kept.objects:
                kept = old
        elif new.kind not in _MANY and not (old.is_denial or new.is_denial):
            replaced.append(fact_id)
    return kept, replaced


def _same_matter(old: Fact, new: Fact) -> bool:
    if old.objects == new.objects:
        return True
    # "Likes tea" and "hates green tea" can both be true, and "York" is not "New York".
    if new.kind in ("has", "other"):
        return bool(new.objects and old.objects) and (new.objects < old.objects or old.objects < new.objects)
    return False
