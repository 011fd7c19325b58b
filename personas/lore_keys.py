"""Whether a lorebook key occurs in a text."""

import gc
import math
import re
import time
import unicodedata
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count
from typing import TYPE_CHECKING

from personas.macros import Macros
from personas.schema import Entry

if TYPE_CHECKING:
    import regex

MAX_PATTERN_LENGTH = 500
MAX_UNROLLED_LENGTH = 5000
PATTERN_SECONDS = 0.02
WORDS_PER_CLOCK_READING = 16

_SLASHED = re.compile(r"/(.+)/([dgimsuvy]*)", re.DOTALL)
_PATTERN_SYNTAX = re.compile(r"[\\^$.|?*+()\[\]{}]")
_MACRO = re.compile(r"\{\{\w+\}\}")
_REQUIRED_REPEATS = re.compile(r"\{(\d+)|\)\+")
# Verbose mode can hide a repeat count, and full case folding multiplies sets. JavaScript has neither.
_COSTLY_FLAG = re.compile(r"\(\?[\w-]*[xfV]")
_LATIN = re.compile(r"[0-9A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_WORD_END = re.compile(rf"(?:e?s)?(?!{_LATIN.pattern})")


class Keys:
    """What one scan's haystacks share: the time limit, and keys with their macros filled in."""

    def __init__(self, macros: Macros, seconds: float) -> None:
        self._seconds, self._deadline = seconds, time.thread_time() + seconds
        self._collections: float = _full_collections()
        self._searches = count()
        self.is_out_of_time = False
        self.as_text = cache(macros.fill)
        self.as_pattern = cache(
            replace(macros, char=re.escape(macros.char), user=re.escape(macros.user)).fill
        )

    def may_search(self, *, is_pattern: bool) -> bool:
        """Reading the clock costs more than looking for a word, so for words it is seldom read."""
        if not self.is_out_of_time and (is_pattern or not next(self._searches) % WORDS_PER_CLOCK_READING):
            self.is_out_of_time = self._is_late()
        return not self.is_out_of_time

    def _is_late(self) -> bool:
        """A full garbage collection can use up a scan's time, so the scan is given it again, once."""
        now = time.thread_time()
        if now > self._deadline and _full_collections() > self._collections:
            self._deadline, self._collections = now + self._seconds, math.inf
        return now > self._deadline


class Haystack:
    """A text, prepared once for all the keys that are looked for in it."""

    def __init__(self, text: str, keys: Keys) -> None:
        self._text = text
        self._exact = unicodedata.normalize("NFKC", text)
        self._folded = self._exact.casefold()
        self._keys = keys

    def activates(self, entry: Entry) -> bool:
        if not (entry.constant or any(self.holds(key, entry) for key in entry.keys)):
            return False
        if any(self.holds(key, entry) for key in entry.exclude_keys):
            return False
        if entry.constant or not entry.secondary_keys:
            return True
        hits = [self.holds(key, entry) for key in entry.secondary_keys]
        outcomes = {
            "and_any": any(hits),
            "and_all": all(hits),
            "not_any": not any(hits),
            "not_all": not all(hits),
        }
        return outcomes[entry.secondary_logic]

    def score(self, entry: Entry) -> int:
        """How many keys match. Secondary keys count where they are wanted, and not where they are barred."""
        wanted = entry.secondary_keys if entry.secondary_logic in ("and_any", "and_all") else ()
        return sum(self.holds(key, entry) for key in (*entry.keys, *wanted))

    def holds(self, key: str, entry: Entry) -> bool:
        source = pattern_source(key, entry)
        if not self._keys.may_search(is_pattern=bool(source)):
            return False
        if source:
            return self._matches(self._keys.as_pattern(source) if "{{" in source else source)
        if ("{{" in key or "<" in key) and self._holds_text(self._keys.as_text(key), entry):
            return True
        return self._holds_text(key, entry)  # recursion may read an entry's macros as written

    def _holds_text(self, key: str, entry: Entry) -> bool:
        key = unicodedata.normalize("NFKC", key).strip()
        text, key = (self._exact, key) if entry.case_sensitive else (self._folded, key.casefold())
        return bool(key) and key in text and (not entry.whole_words or _holds_word(text, key))

    def _matches(self, source: str) -> bool:
        pattern = compile_pattern(source)
        try:
            return bool(pattern and pattern.search(self._text, timeout=PATTERN_SECONDS))
        except (TimeoutError, MemoryError):
            return False


def pattern_source(key: str, entry: Entry) -> str | None:
    """The regular expression that a key stands for, or None for plain text."""
    if key[:1] == "/" and (slashed := _SLASHED.fullmatch(key)):
        return "".join(f"(?{flag})" for flag in "ims" if flag in slashed[2]) + slashed[1]
    if entry.use_regex and _PATTERN_SYNTAX.search(_MACRO.sub("", key)):
        return key if entry.case_sensitive else f"(?i){key}"
    return None


@lru_cache(maxsize=256)
def compile_pattern(source: str) -> "regex.Pattern[str] | None":
    """None for a pattern that is invalid or too costly to compile."""
    import regex

    if len(source) > MAX_PATTERN_LENGTH or _COSTLY_FLAG.search(source):
        return None
    # Compiling has no timeout, and writes out a repeat's body once for each required match, plus once.
    copies = math.prod(int(times or 1) + 1 for times in _REQUIRED_REPEATS.findall(source))
    if copies * len(source) > MAX_UNROLLED_LENGTH:
        return None
    try:
        return regex.compile(source, cache_pattern=False)
    except Exception:  # the parser lets ValueError, KeyError and others through for malformed patterns
        return None


def _full_collections() -> int:
    return int(gc.get_stats()[-1]["collections"])


def _holds_word(text: str, key: str) -> bool:
    """Latin keys match whole words and their plurals. In other scripts any part of a word counts."""
    start = text.find(key)
    while start >= 0:
        starts_word = not (start and _LATIN.match(key) and _LATIN.match(text, start - 1))
        if starts_word and (not _LATIN.match(key[-1]) or _WORD_END.match(text, start + len(key))):
            return True
        start = text.find(key, start + 1)
    return False
