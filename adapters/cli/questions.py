"""Asking questions of a person at a terminal, or of a pipe with an answer on each line."""

import getpass
import re
import sys

_SETTING_NAME = re.compile(r"^(export\s+)?(DISCORD|TELEGRAM|OPENAI|MOODRING)_[A-Z_]+\s*=\s*")


def ask(question: str, *, is_secret: bool = False) -> str:
    """Raises `EOFError` at the end of the input."""
    is_terminal = bool(sys.stdin and sys.stdin.isatty())
    if is_secret and is_terminal:
        try:
            return _cleaned(getpass.getpass(f"{question}: "))
        except UnicodeDecodeError:
            print("\nThat is not text. Paste it again.")
            return ask(question, is_secret=True)
    print(f"{question}: ", end="", flush=True)
    if not (line := sys.stdin and sys.stdin.buffer.readline()):
        raise EOFError
    if not is_terminal:
        print()
    return _cleaned(line.decode(errors="replace"))


def _cleaned(answer: str) -> str:
    """A paste can bring invisible characters, quotes, or a whole `NAME=value` line."""
    visible = "".join(filter(str.isprintable, answer)).strip()
    return _SETTING_NAME.sub("", visible).strip("'\"`“”‘’ ")
