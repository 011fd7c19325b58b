"""Long text as several messages. Runs are cut before they are written, so each part's markup is whole."""

import re
from collections.abc import Callable

from adapters.markup.runs import Run

Writer = Callable[[list[Run]], str]

_BOUNDARIES = [
    re.compile(pattern)
    for pattern in (r"\n\n", r"\n", r"[.!?…][\"'”’)]*\s|[。！？][”」』）]*", r"\s|[，、；]")
]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def split(runs: list[Run], write: Writer, limit: int) -> list[str]:
    """Each part is at most `limit` UTF-16 units as written, markup included, and none is blank."""
    text = "".join(run.text for run in runs).rstrip()
    parts, start = [], 0
    while start < len(text):
        size = limit
        while True:
            end = _cut(runs, text, start, size)
            part = write(_trimmed(runs, text, start, end))
            length = utf16_length(part)
            if length <= limit or end - start == 1:
                break
            size = max(1, (end - start) * limit // length)
        if part:
            parts.append(part)
        start = end
    return parts


def _cut(runs: list[Run], text: str, start: int, size: int) -> int:
    """The best place to end a part, as long as that leaves it half full."""
    end = start + size
    if end >= len(text):
        return len(text)
    for boundary in _BOUNDARIES:
        if ends := [match.end() for match in boundary.finditer(text, start + size // 2, end)]:
            return ends[-1]
    position = 0
    for run in runs:
        if start < position < end < position + len(run.text) and (run.style.link or run.style.kind != "text"):
            return position
        position += len(run.text)
    return _last_whole_character(text, start, end)


def _last_whole_character(text: str, start: int, end: int) -> int:
    import regex  # Slow to import, and few messages get this far.

    return start + (sum(map(len, regex.findall(r"\X", text[start : end + 1])[:-1])) or end - start)


def _trimmed(runs: list[Run], text: str, start: int, end: int) -> list[Run]:
    """The runs between two places, without blank lines around them but with the first line's indent."""
    piece = text[start:end].rstrip()
    end = start + len(piece)
    start += piece.rfind("\n", 0, len(piece) - len(piece.lstrip())) + 1
    kept, position = [], 0
    for run in runs:
        if position < end and (inside := run.text[max(0, start - position) : end - position]):
            kept.append(Run(inside, run.style))
        position += len(run.text)
    return kept
