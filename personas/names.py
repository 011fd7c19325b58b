"""Names are untrusted text. Ids are safe as file names on every system."""

import itertools
import re
import unicodedata
from collections.abc import Iterator

from personas.schema import MAX_ID_LENGTH, MAX_NAME_LENGTH

MAX_ID_BYTES = 40
"""Leaves room for a number, and for a command beside it in the 64 bytes of a Telegram button."""

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def printable(text: str) -> str:
    """One line, with no control or text-direction characters."""
    return " ".join(_CONTROLS.sub(" ", text).split())


def clean_name(name: str) -> str:
    return printable(name)[:MAX_NAME_LENGTH].strip()


def fold(name: str) -> str:
    """Normalises a name for comparison."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def make_id(name: str) -> str:
    slug = "-".join(re.findall(r"\w+", fold(name).lower()))[:MAX_ID_LENGTH].rstrip("-") or "character"
    return f"{slug}-character" if _WINDOWS_DEVICE.fullmatch(slug) else slug


def candidate_ids(name: str) -> Iterator[str]:
    """`mira`, `mira-2`, `mira-3`…"""
    base = make_id(make_id(name).encode()[:MAX_ID_BYTES].decode(errors="ignore"))
    yield base
    yield from (f"{base}-{number}" for number in itertools.count(2))
