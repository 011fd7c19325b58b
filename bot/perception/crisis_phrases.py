"""The phrase list that notices talk of suicide or self-harm, with or without a model."""

import re
from functools import cache
from pathlib import Path

from bot.perception.plain_text import plain


def sounds_like_crisis(text: str) -> bool:
    return _section("crisis").search(without_idioms(text)) is not None


def without_idioms(text: str) -> str:
    """Only the idiom is blanked, so that it cannot hide a real statement beside it."""
    return _section("harmless").sub("_", plain(text))


@cache
def _section(name: str) -> re.Pattern[str]:
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            patterns = sections.setdefault(line.removeprefix("== "), [])
        elif line and not line.startswith("#"):
            patterns.append(line)
    english, chinese = ("|".join(sections[f"{name}, {language}"]) for language in ("English", "Chinese"))
    # ASCII word boundaries let an English phrase stand right beside a Chinese character.
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.ASCII)
