"""Other people's text inside the bot's own Markdown."""

import re

_MARKUP = re.compile(r"([\\`*_~|\[\]<>#&])")


def escape(text: str, limit: int = 200) -> str:
    """One line of at most `limit` characters, with its markup escaped."""
    line = " ".join(text.split())
    return _MARKUP.sub(r"\\\1", line if len(line) <= limit else f"{line[: limit - 1]}…")


def signed(number: float) -> str:
    return f"{round(number, 1):+g}" if round(number, 1) else "0"
