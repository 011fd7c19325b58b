"""The phrase list that notices talk of suicide or self-harm, with or without a model."""

import re
from functools import cache
from pathlib import Path

from bot.perception.pattern_file import read_patterns
from bot.perception.plain_text import plain


def sounds_like_crisis(text: str) -> bool:
    # Only the idiom is blanked, so that it cannot hide a real statement beside it.
    without_idioms = _phrases()["harmless"].sub(" ~ ", plain(text))
    return _phrases()["crisis"].search(without_idioms) is not None


@cache
def _phrases() -> dict[str, re.Pattern[str]]:
    return read_patterns(Path(__file__).with_suffix(".txt"))
