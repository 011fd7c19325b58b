"""Personas that share a name: how each is shown, and which of them answers to the name."""

import re
from collections.abc import Callable, Iterable, Iterator

from personas.names import candidate_ids, fold
from personas.schema import MAX_NAME_LENGTH, Persona


def twins_of(persona: Persona, among: Iterable[Persona]) -> list[Persona]:
    return [other for other in among if other.id != persona.id and is_called(other, persona.name)]


def is_called(persona: Persona, name: str) -> bool:
    return fold(name) in (fold(persona.name), fold(persona.nickname))


def holders(personas: Iterable[Persona], key: Callable[[str], str] = fold) -> dict[str, Persona]:
    """Who answers to each name: the earliest. A name beats a nickname, unless it came as a later twin."""
    latest_first = list(personas)[::-1]
    nicknames = {key(each.nickname): each for each in latest_first if each.nickname}
    names = {key(each.name): each for each in latest_first}
    return nicknames | {
        name: each
        for name, each in names.items()
        if name not in nicknames or _number(each) <= _number(nicknames[name])
    }


def labels(personas: Iterable[Persona]) -> dict[str, str]:
    """By id. The holder of a name keeps it, and each other one is shown as `Mira (mira-2)`."""
    everyone = list(personas)
    held = holders(everyone)
    return {each.id: each.name if held[fold(each.name)] is each else with_id(each) for each in everyone}


def with_id(persona: Persona) -> str:
    """No longer than a name may be, so that no button cuts the id off."""
    suffix = f" ({persona.id})"
    return persona.name[: MAX_NAME_LENGTH - len(suffix)] + suffix


def seniority(persona: Persona) -> tuple[int, int, str]:
    """Sorts the earlier first, from the files alone, so that every restart and machine agrees."""
    return _number(persona), persona.provenance.order if persona.provenance else 0, persona.id


def junior_ids(name: str, among: Iterable[Persona]) -> Iterator[str]:
    """The ids for a newcomer that leave `name` with whoever answers to it now."""
    taken = max((_number(other) for other in among if is_called(other, name)), default=0)
    return (each for number, each in enumerate(candidate_ids(name), 1) if number > taken)


def _number(persona: Persona) -> int:
    """The 2 of `mira-2`, but not the 47 of Agent 47."""
    found = re.search(r"-([0-9]{1,4})$", persona.id)
    is_numbered = found and persona.id != next(candidate_ids(persona.name))
    return int(found[1]) if found and is_numbered else 1
