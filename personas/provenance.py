"""Digests of what a card gave. With them, an update can tell the card's changes from the operator's."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from personas.names import fold
from personas.schema import Entry, Persona, Provenance

Values = dict[str, Any]
"""A persona's fields, such as `voice` and `moods.happy`, without defaults and lore entries."""

TEXTS = (
    "name", "nickname", "voice", "scenario", "system_prompt", "post_history", "greetings", "group_greetings",
    "examples",
)  # fmt: skip
LOCAL = frozenset({"id", "server", "model", "provenance"})
"""These belong to one installation. No card carries or sets them."""
_KEYED = (
    "moods", "tones", "temperament", "tastes", "reactions", "speech", "life", "milestones", "sampler",
    "lines", "lorebook",
)  # fmt: skip


def provenance_of(character: Persona, pictures: Mapping[str, bytes], order: int) -> Provenance:
    return Provenance(
        name=character.name,
        order=order,
        card=text_digest(character),
        fields=field_digests(character),
        pictures={key: digest(picture) for key, picture in pictures.items()},
        lore=" ".join("/".join(entry_digests(entry)) for entry in character.lorebook.entries),
    )


def text_digest(persona: Persona) -> str:
    """The same for a card in any container, and whichever editor saved it last."""
    lore = [(entry.keys, entry.content) for entry in persona.lorebook.entries]
    return digest([persona.model_dump(mode="json", include=set(TEXTS), exclude_defaults=True), lore])


def field_digests(persona: Persona) -> dict[str, str]:
    return {key: digest(value) for key, value in values_of(persona).items()}


def entry_digests(entry: Entry) -> tuple[str, str]:
    """Of what the entry is about, and of all that it does."""
    whole = entry.model_dump(mode="json", exclude_defaults=True, exclude={"card_data"})
    return digest(fold(entry.name) or entry.keys or entry.content)[:8], digest(whole)[:10]


def recorded_entries(provenance: Provenance | None) -> set[tuple[str, str]]:
    pairs = (each.partition("/") for each in (provenance.lore if provenance else "").split())
    return {(subject, whole) for subject, _, whole in pairs}


def values_of(persona: Persona) -> Values:
    unread: dict[str, Any] = dict.fromkeys(LOCAL, True) | {"format": True, "lorebook": {"entries"}}
    values = persona.model_dump(mode="json", exclude_defaults=True, exclude=unread)
    for name in _KEYED:
        values |= {f"{name}.{key}": value for key, value in values.pop(name, {}).items()}
    return values


def with_values(persona: Persona, values: Values, entries: tuple[Entry, ...]) -> Persona:
    """The reverse of `values_of`."""
    data: dict[str, Any] = {name: getattr(persona, name) for name in LOCAL}
    for key, value in (values | {"lorebook.entries": entries}).items():
        name, dot, part = key.partition(".")
        data[name] = data.get(name, {}) | {part: value} if dot else value
    return Persona.model_validate(data)


def field_of(key: str) -> str:
    return key.partition(".")[0]


def digest(value: Any) -> str:
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:12]
