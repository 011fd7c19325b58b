"""Text files as editors really save them."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FENCED = re.compile(r"\s*```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32. Legacy code pages cannot be told apart, so they raise UnicodeDecodeError."""
    text = data.decode(_encoding_of(data)).lstrip("\ufeff")
    # A file copied from a chat often keeps the code fence round it.
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8"
