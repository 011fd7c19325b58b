"""Other people's text inside the bot's own Markdown."""

import re
import unicodedata

_MARKUP = re.compile(r"([\\`*_~|\[\]<>#&])")
_MAKES_A_LINK = re.compile(r"[./:](?=\S)")
_SETS_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")
MAX_NAME_LENGTH = 32


def escape(text: str, limit: int = 200) -> str:
    """One line of at most `limit` characters, with its markup escaped."""
    line = " ".join(text.split())
    return _MARKUP.sub(r"\\\1", line if len(line) <= limit else f"{line[: limit - 1]}…")


def member_name(name: str) -> str:
    """As `escape`, and it cannot become a link or a command, or turn the rest of its line around."""
    text = _MAKES_A_LINK.sub("\\g<0>\u2060", escape(_SETS_DIRECTION.sub("", name), MAX_NAME_LENGTH))
    runs_leftward = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return f"\u200e\u2068{text}\u2069\u200e" if runs_leftward else text


def signed(number: float) -> str:
    return f"{round(number, 1):+g}" if round(number, 1) else "0"
