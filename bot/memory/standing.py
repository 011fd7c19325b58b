"""The standing profile: which facts matter so much that they are in every full prompt, with no search."""

import re
from collections.abc import Sequence

from bot.core.scene import Memory
from bot.memory.facts import is_vital, read_fact
from storage.engines.statement import Row

MAX_FACTS = 15

_WHO_THEY_ARE = ("name", "home", "job", "employer", "status", "age", "birthday", "origin")
_NAMES_SOMEONE = re.compile(r"\b(?:called|named)\b|叫")


def standing_facts(known: Sequence[Row]) -> tuple[Memory, ...]:
    """Most important first, and among equals the newest."""
    chosen = sorted(known, key=lambda row: (_rank(row), -row["id"]))[:MAX_FACTS]
    return tuple(Memory(row["text"], row["at"], is_fact=True) for row in chosen)


def _rank(row: Row) -> int:
    tests = (
        is_vital(row["text"]),
        row["pinned"],
        read_fact(row["text"]).kind in _WHO_THEY_ARE,
        _NAMES_SOMEONE.search(row["text"]),
    )
    return next((rank for rank, passes in enumerate(tests) if passes), len(tests))
