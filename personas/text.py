"""Text from outside the program: decoding a file, and making a string safe to encode."""

import json
import re

_FENCED = re.compile(r"\s*```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)


def decode(data: bytes, errors: str = "strict") -> str:
    """Reads UTF-8, UTF-16 and UTF-32. Anything else raises `UnicodeDecodeError`."""
    return data.decode(json.detect_encoding(data), errors)


def encodable(text: str) -> str:
    """Drop the unpaired surrogates that JSON can carry, since no database or platform accepts them.

    Call it where text enters the program. Everything further in relies on that.
    """
    return text if text.isascii() else text.encode(errors="ignore").decode()


def without_code_fence(text: str) -> str:
    """A file that was copied from a chat often keeps the code fence round it."""
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
