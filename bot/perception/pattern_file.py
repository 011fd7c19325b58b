"""Read a file of named lists: `== name`, then one entry a line. `#` starts a comment line."""

import re
from pathlib import Path


def read_lists(path: Path) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            entries = lists.setdefault(line.removeprefix("== "), [])
        elif line and not line.startswith("# "):
            entries.append(line)
    return lists


def read_patterns(path: Path) -> dict[str, re.Pattern[str]]:
    """Each list as one pattern. An entry written in ASCII matches whole words only."""
    return {name: _any_of(entries) for name, entries in read_lists(path).items()}


def _any_of(entries: list[str]) -> re.Pattern[str]:
    words = "|".join(entry for entry in entries if entry.isascii())
    choices = [entry for entry in entries if not entry.isascii()]
    if words:
        choices.append(rf"\b(?:{words})\b")
    # ASCII word boundaries let an English phrase stand right beside a Chinese character.
    return re.compile("|".join(choices), re.ASCII)
