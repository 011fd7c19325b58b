"""Personas that share a name: how each is shown, and which of them answers to the name."""

import re
from collections.abc import Iterable, Iterator

from personas.names import candidate_ids, fold
from personas.schema import MAX_NAME_LENGTH, Persona


def twins_of(persona: Persona, among: Iterable[Persona]) -> list[Persona]:
    name = fold(persona.name)
    return [other for other in among if other.id != persona.id and fold(other.name) == name]


def labels(personas: Iterable[Persona]) -> dict[str, str]:
    """By id. The first of a name keeps it, and each later one is shown as `Mira (mira-2)`."""
    seen: set[str] = set()
    found = {}
    for persona in personas:
        name = fold(persona.name)
        found[persona.id] = with_id(persona) if name in seen else persona.name
        seen.add(name)
    return found


def with_id(persona: Persona) -> str:
    """No longer than a name may be, so that no button cuts the id off."""
    suffix = f" ({persona.id})"
    return persona.name[: MAX_NAME_LENGTH - len(suffix)] + suffix


def seniority(persona: Persona) -> tuple[int, int, str]:
    """Sorts the earlier first, from the files alone, so that every restart and machine agrees."""
    return _number(persona), persona.provenance.order if persona.provenance else 0, persona.id


def junior_ids(name: str, among: Iterable[Persona]) -> Iterator[str]:
    """The ids for a newcomer that leave `name` with whoever answers to it now."""
    holders = [other for other in among if fold(name) in (fold(other.name), fold(other.nickname))]
    taken = max(map(_number, holders), default=0)
    return (each for number, each in enumerate(candidate_ids(name), 1) if number > taken)


def _number(persona: Persona) -> int:
    """The 2 of `mira-2`, but not the 47 of Agent 47."""
    found = re.search(r"-([0-9]{1,4})$", persona.id)
    is_numbered = found and persona.id != next(candidate_ids(persona.name))
    return int(found[1]) if found and is_numbered else 1
