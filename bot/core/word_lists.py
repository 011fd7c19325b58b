"""Reading the text files that hold lists of words and patterns."""

from pathlib import Path


def read_lists(path: Path) -> dict[str, list[str]]:
    """The file has `== name`, then one entry a line. `#` starts a comment line."""
    lists: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            entries = lists.setdefault(line.removeprefix("== "), [])
        elif line and not line.startswith("# "):
            entries.append(line)
    return lists
