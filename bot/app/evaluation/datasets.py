"""JSON Lines of messages, with or without labels."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.core.errors import SetupError
from personas.text import encodable


@dataclass(frozen=True)
class Row:
    text: str
    labels: tuple[str, ...]
    source: str = ""
    language: str = ""
    place: str = ""
    """The file and line, for error messages."""


def parse_line(line: bytes) -> dict[str, Any]:
    """An object that has a `text`. The `ValueError` says what is wrong without quoting the line."""
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("is not UTF-8. Save the file as UTF-8") from None
    except (ValueError, RecursionError):
        raise ValueError('is not JSON. Write one object a line, such as {"text": "hello"}') from None
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        raise ValueError('has no "text" string. Write one object a line, such as {"text": "hello"}')
    return fields | {"text": encodable(fields["text"])}


def load_rows(path: Path) -> list[Row]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    rows = [_row(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise SetupError(f'{path} is empty. It needs lines such as {{"text": "hello", "label": "neutral"}}.')
    return rows


def _row(line: bytes, place: str) -> Row:
    try:
        fields = parse_line(line)
    except ValueError as error:
        raise SetupError(f"{place} {error}.") from None
    labels = fields.get("labels", [fields.get("label")])
    if not isinstance(labels, list) or not labels or not all(isinstance(label, str) for label in labels):
        raise SetupError(f'{place} has no label. Give it a "label" string or a "labels" list.')
    return Row(
        fields["text"],
        tuple(label.lower() for label in labels),
        source=str(fields.get("source") or ""),
        language=str(fields.get("lang") or ""),
        place=place,
    )
