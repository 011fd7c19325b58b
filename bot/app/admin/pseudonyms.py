"""Pseudonyms. Each is derived from the person's id, so it can be searched for."""

import re

from storage.reports import Search

# The lists' lengths share no factor, so every pair is used before any repeats.
_COLOURS = (
    "Amber", "Indigo", "Coral", "Jade", "Silver", "Russet", "Lilac", "Teal", "Saffron", "Slate", "Ruby",
    "Misty", "Olive", "Cobalt", "Ivory", "Maple", "Violet", "Copper", "Azure", "Hazel", "Scarlet", "Mossy",
    "Golden", "Plum", "Frosty", "Sandy", "Cedar", "Pearl", "Dusky", "Minty", "Auburn",
)  # fmt: skip
_ANIMALS = (
    "Heron", "Otter", "Lynx", "Finch", "Badger", "Gecko", "Puffin", "Marten", "Ibis", "Panda", "Wren",
    "Tapir", "Seal", "Falcon", "Koala", "Newt", "Bison", "Robin", "Lemur", "Crane", "Fox", "Moth", "Orca",
    "Hare", "Kestrel", "Alpaca", "Dove", "Ermine", "Gazelle", "Magpie", "Turtle", "Owl", "Beaver", "Swift",
    "Ocelot", "Plover", "Elk",
)  # fmt: skip
_NUMBER = re.compile(r"#?([0-9]{1,18})")


def pseudonym(person_id: int) -> str:
    return f"{_COLOURS[person_id % len(_COLOURS)]} {_ANIMALS[person_id % len(_ANIMALS)]}"


def search_for(text: str, *, shows_people: bool) -> Search:
    """Real names are searched only where they are shown, or a search would unmask a pseudonym."""
    words = text.lower().split()
    account = text if shows_people else ""
    if number := _NUMBER.fullmatch(words[-1]):
        return Search(person_id=int(number[1]), account=account)
    if shows_people or len(words) > 2:
        return Search(account=account)
    if len(words) == 2:
        return Search(remainders=[_starting(words[0], _COLOURS), _starting(words[1], _ANIMALS)])
    both = len(_COLOURS) * len(_ANIMALS)
    found = [number for number in range(both) if f" {words[0]}" in f" {pseudonym(number).lower()}"]
    return Search(remainders=[(both, found)])


def _starting(start: str, names: tuple[str, ...]) -> tuple[int, list[int]]:
    return len(names), [index for index, name in enumerate(names) if name.lower().startswith(start)]
