"""The bot's own words in the person's language, from the gettext files in `locales/`."""

import re
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
LOCALES = Path(__file__).with_name("locales")

_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")


def mark(message: str) -> str:
    """Mark a string for the catalogue. It is translated where it is shown."""
    return message


def translate(message: str, language: str) -> str:
    return _catalogue(language).get(message, message)


def language_of_locale(locale: str) -> str:
    return "zh" if locale.lower().startswith("zh") else "en"


def language_of_text(text: str) -> str | None:
    """None when the text is too short to tell, as "ok" is."""
    han, words = len(_HAN.findall(text)), len(_LATIN_WORD.findall(text))
    if han and han >= words and not _KANA.search(text):
        return "zh"
    return "en" if words >= 2 else None


@cache
def _catalogue(language: str) -> dict[str, str]:
    path = LOCALES / language / "LC_MESSAGES" / "messages.po"
    if language == "en" or not path.exists():
        return {}
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}
