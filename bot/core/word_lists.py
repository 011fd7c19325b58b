"""Reading the text files that hold lists of words and patterns."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from bot.core.languages import LOCALES, REGISTRY

_GROUP_NAME = re.compile(r"\?P<\w+>")


@cache
def word_lists(name: str, language: str | None = None) -> Mapping[str, tuple[str, ...]]:
    """The lists in `locales/<language>/<name>.txt`, if any. With no language, those of all, English first."""
    languages = (code for code in REGISTRY if language in (None, code))
    merged: dict[str, tuple[str, ...]] = {}
    for path in filter(Path.exists, (LOCALES / code / f"{name}.txt" for code in languages)):
        for heading, entries in read_lists(path).items():
            merged[heading] = (*merged.get(heading, ()), *entries)
    return merged


@cache
def word_pattern(name: str, *headings: str, language: str | None = None, edge: str = "") -> re.Pattern[str]:
    """Finds, in any letter case, the regular expressions under these headings, with `edge` on both sides.

    With no language, it has those of all. One language may lack a heading, but not all of them.
    """
    lists = word_lists(name, language)
    entries = [entry for each in headings for entry in (lists.get(each, ()) if language else lists[each])]
    # Several entries may give a group the same name, so it stays only where the entry refers back to it.
    choices = "|".join(each if "(?P=" in each else _GROUP_NAME.sub("?:", each) for each in entries) or "(?!)"
    return re.compile(f"{edge}(?:{choices}){edge}", re.IGNORECASE)


def languages_listing(name: str, text: str) -> tuple[str, ...]:
    """Those that have the file and could have written the text: plain ASCII rules out other scripts.

    Not for lists that hold words in Latin letters for such a language, as the crisis phrases do.
    """
    return _languages_listing(name, only_latin=text.isascii())


@cache
def _languages_listing(name: str, *, only_latin: bool) -> tuple[str, ...]:
    codes = (code for code, language in REGISTRY.items() if "Latin" in language.scripts or not only_latin)
    return tuple(code for code in codes if word_lists(name, code))


def read_lists(path: Path) -> dict[str, list[str]]:
    """The file has `== name`, then one entry a line. `#` starts a comment line."""
    lists: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            entries = lists.setdefault(line.removeprefix("== "), [])
        elif line and not line.startswith("# "):
            entries.append(line)
    return lists
