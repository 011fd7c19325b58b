"""Text features for the heads, shared by training and inference."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

from bot.perception.phrases import has_chinese, plain, read_patterns

MAX_CHARACTERS = 1000
CUE = "cue:"
DARK = ("harm", "despair")
"""The kinds of cue that point to danger, the stronger first."""
_TOKEN = re.compile(r"[a-z0-9]+|\S")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_NEGATION = re.compile(
    r"(?:\b(?:not|never|no|dont|didnt|isnt|arent|wasnt|aint) (?:(?:so|very|that|really|too|an?|feel|be) )?"
    r"|[不没别](?:是|太|怎么|有|再|用|要|会)?)$"
)
_HARSH = ("slur", "swearing", "dismissal", "threat")
_CLAUSE_END = re.compile(r"[.,!?;。]")


def terms(text: str) -> Counter[str]:
    """Words and their pairs, parts of words (which survive typos), and cues. A hanzi counts as a word."""
    spelled = _DRAWN_OUT.sub(r"\1\1", plain(text[:MAX_CHARACTERS]))
    tokens = _TOKEN.findall(spelled)
    found = Counter(tokens)
    found.update(f"{first} {second}" for first, second in pairwise(["^^", *tokens, "$$"]))
    found.update(f"part:{part}" for token in tokens if len(token) > 3 for part in _parts(f"<{token}>"))
    found.update(CUE + name for name in cues(spelled).elements())
    found.update(CUE + name for name in _aims(spelled))
    found[CUE + ("chinese" if has_chinese(spelled) else "other")] = 1
    return found


def cues(spelled: str) -> Counter[str]:
    """How often each kind of word in `cues.txt` occurs in plain text. "Not happy" counts as `not joy`."""
    return Counter(
        f"not {name}" if _NEGATION.search(spelled[max(match.start() - 16, 0) : match.start()]) else name
        for name, pattern in _cue_patterns().items()
        for match in pattern.finditer(spelled)
    )


def only_reports_abuse(text: str) -> bool:
    """Whether every harsh word stands in a clause such as "he told me to get lost"."""
    harsh = [aim for aim in _aims(plain(text[:MAX_CHARACTERS])) if aim.startswith(_HARSH)]
    return bool(harsh) and all(aim.endswith("hearsay") for aim in harsh)


def _aims(spelled: str) -> set[str]:
    """Whom each loaded word targets, by clause: "you idiot" is not "I am an idiot"."""
    aims = set()
    for clause in filter(None, _CLAUSE_END.split(spelled)):
        present = cues(clause)
        targets = [target for target in ("hearsay", "you", "others", "me") if target in present] or ["nobody"]
        for kind in (*_HARSH, "anger", "praise", "fondness", "harm"):
            if kind in present:
                aims.add(f"{kind} at {targets[0]}")
    return aims


def _parts(word: str) -> list[str]:
    return [word[start : start + 4] for start in range(len(word) - 3)]


@cache
def _cue_patterns() -> dict[str, re.Pattern[str]]:
    return read_patterns(Path(__file__).with_name("cues.txt"))
