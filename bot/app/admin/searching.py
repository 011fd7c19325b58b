"""What the operator typed or pasted, as a search for people."""

import re
import unicodedata
from dataclasses import replace

from bot.core.pseudonyms import ANIMALS, COLOURS, pseudonym
from storage import bond_lists
from storage.bond_lists import Search
from storage.database import Connection

_PSEUDONYMS = [pseudonym(number).lower() for number in range(len(COLOURS) * len(ANIMALS))]
_BY_LETTERS = {name.replace(" ", ""): number for number, name in enumerate(_PSEUDONYMS)}
# Quotes, Markdown, brackets and full stops, which come along when words are copied from a chat.
_WRAPPING = " \"'`*_~|<>()[]{}.,:;!?“”‘’„«»‹›「」『』。、"
_AFTER_A_HASH = re.compile(r"#\s*([0-9]{1,18})(?![0-9])")
_AT_THE_END = re.compile(r"(.*?)([0-9]{1,18})")


async def search_for(db: Connection, typed: str, *, shows_people: bool) -> Search:
    """Real names are searched only where they are shown, or a search would unmask a pseudonym."""
    whole = _tidied(typed)
    text = whole.strip(_WRAPPING)
    if not shows_people:
        return _by_pseudonym(text.lower(), allows_part=True)
    for spelling in dict.fromkeys((whole, text)):  # a username may itself end in a full stop
        if spelling.startswith("@") and spelling[1:] and await bond_lists.is_username(db, spelling[1:]):
            return Search(username=spelling[1:])
    # A name is stored as it was written, perhaps in full-width letters, so it is also tried as typed.
    names = {typed.replace("\0", ""), text.removeprefix("@")} - {""}
    # Part of a pseudonym is not tried here, since "Amber" or "Robin" is more likely a name.
    return replace(_by_pseudonym(text.lower(), allows_part=False), accounts=sorted(names))


def _tidied(typed: str) -> str:
    """Without full-width forms, odd spaces and invisible characters."""
    spaced = " ".join(unicodedata.normalize("NFKC", typed).split())
    return "".join(filter(str.isprintable, spaced))


def _by_pseudonym(text: str, *, allows_part: bool) -> Search:
    if (number := _number_in(text)) is not None:
        return Search(number=number)
    if (whole := _BY_LETTERS.get(_letters(text))) is not None:
        return Search(divisor=len(_PSEUDONYMS), remainders=[whole])
    if not (allows_part and text):
        return Search()
    starts = re.compile(r"\b" + r"\w* ".join(map(re.escape, text.split())))
    found = [number for number, name in enumerate(_PSEUDONYMS) if starts.search(name)]
    return Search(divisor=len(_PSEUDONYMS), remainders=found)


def _number_in(text: str) -> int | None:
    """Digits that are part of a word, as in `alex99`, are no number, unless that word is a pseudonym."""
    if found := _AFTER_A_HASH.search(text):
        return int(found[1])
    if found := _AT_THE_END.fullmatch(text):
        before, digits = found.groups()
        if not before or before.endswith(" ") or _letters(before) in _BY_LETTERS:
            return int(digits)
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
