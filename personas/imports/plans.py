"""What importing a file would do. Nothing here writes."""

from dataclasses import dataclass, field, replace
from typing import Literal

from personas.cards import Card
from personas.changes import Change, changes_between, picture_label
from personas.errors import PersonaError, UnclearUpdateError
from personas.imports.earlier import EarlierImports
from personas.imports.updating import missing_pictures, newer_pictures, updated
from personas.library import PersonaLibrary
from personas.lifecycle import answers_to, is_free_for_import
from personas.merging import with_lore
from personas.names import fold
from personas.provenance import digest, provenance_of, text_digest
from personas.schema import Persona
from personas.twins import junior_ids

MAX_PERSONAS_PER_SERVER = 50

Outcome = Literal["added", "updated", "unchanged"]


@dataclass(frozen=True)
class Wishes:
    server: str = ""
    """Whose moderator imports it. Empty for the operator."""
    into: str | None = None
    """The persona that takes the file's lore or sprites."""
    replace: bool = False
    """Update the earlier import."""
    update: str | None = None
    """Update this persona, whatever it came from."""
    copy: bool = False
    """Add it even if it is already here."""


@dataclass(frozen=True)
class Plan:
    outcome: Outcome
    persona: Persona
    """As it is afterwards."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """Those to write, as in `Card.pictures`."""
    changes: list[Change] = field(default_factory=list)
    updatable: tuple[str, ...] = ()
    """The earlier imports that `replace` would have changed."""
    is_restored: bool = False


def plan_import(library: PersonaLibrary, card: Card, wishes: Wishes) -> Plan:
    if wishes.copy and (wishes.replace or wishes.update or wishes.into):
        raise PersonaError("A copy is a new persona, so it cannot go with replace, update or into.")
    if wishes.update and wishes.into:
        raise PersonaError("Use update for a whole card, or into for its lore, but not both.")
    if wishes.into is not None:
        return _addition_to(library, _own(library, wishes.into, wishes.server, card), card, wishes.replace)
    if card.persona is None:
        held = "archive holds expression pictures" if card.is_sprites else "world-info file holds lore"
        raise PersonaError(
            f"This {held}, but no character. Name the persona to add to, for example with --into luna."
        )
    character = card.persona.model_copy(update={"server": wishes.server})
    if wishes.update:
        return _update(library, _own(library, wishes.update, wishes.server, card), character, card)
    if wishes.copy:
        return _newcomer(library, character, card, is_copy=True)
    return _character(library, character, card, wishes.replace)


def _character(library: PersonaLibrary, character: Persona, card: Card, replaces: bool) -> Plan:
    earlier = EarlierImports(library, card, character)
    if same := earlier.of_this_card():
        return _again(library, same, character, card, replaces, is_import=earlier.is_import(same))
    namesakes = earlier.of_this_name()
    ids = tuple(each.id for each in namesakes)
    if replaces and namesakes:
        if namesakes[1:]:
            raise UnclearUpdateError(character.name, ids)
        return _update(library, namesakes[0], character, card)
    # For a moderator, removing a character and adding it again is the only way to drop lore.
    if not character.server and (gone := earlier.removed_of_this_card()):
        return Plan("added", gone, is_restored=True)
    return replace(_newcomer(library, character, card), updatable=ids)


def _again(
    library: PersonaLibrary,
    stored: Persona,
    character: Persona,
    card: Card,
    replaces: bool,
    *,
    is_import: bool,
) -> Plan:
    """The same character, though the file may have other lore settings, or pictures."""
    has = _pictures_of(library, stored)
    missing = missing_pictures(stored, has, card)
    # With no provenance, an update cannot tell the operator's edits from the card's, so it is not offered.
    if is_import and (replaces or stored.provenance or text_digest(stored) == text_digest(character)):
        update = _update(library, stored, character.model_copy(update={"card_data": stored.card_data}), card)
        if changes_between(stored, update.persona) or update.pictures != missing:
            return update if replaces else Plan("unchanged", stored, updatable=(stored.id,))
    if missing and (given := stored.provenance):
        pictures = given.pictures | {key: digest(missing[key]) for key in missing}
        stored = stored.model_copy(update={"provenance": given.model_copy(update={"pictures": pictures})})
    return Plan("unchanged", stored, missing, _picture_changes(has, missing))


def _update(library: PersonaLibrary, stored: Persona, character: Persona, card: Card) -> Plan:
    persona, has = updated(stored, character, card), _pictures_of(library, stored)
    is_renamed = fold(persona.name) != fold(stored.name)
    if is_renamed and (other := answers_to(library, persona.name, stored.server, stored.id)):
        raise PersonaError(
            f'This card would rename {stored.name} to {persona.name}, a name that is taken by "{other.id}". '
            "Update that one instead, or remove it first."
        )
    return _change(stored, persona, has, newer_pictures(stored, has, card))


def _newcomer(library: PersonaLibrary, character: Persona, card: Card, *, is_copy: bool = False) -> Plan:
    server, everyone = character.server, library.all()
    if server and sum(other.server == server for other in everyone) >= MAX_PERSONAS_PER_SERVER:
        raise PersonaError(f"This server already has {MAX_PERSONAS_PER_SERVER} characters. Remove one first.")
    order = 1 + max((other.provenance.order for other in everyone if other.provenance), default=0)
    persona = character.model_copy(update={"provenance": provenance_of(character, card.pictures, order)})
    ids = junior_ids(character.name, library.available(server) if server else everyone)
    reserved = library.files.removed_ids() if is_copy else ()
    candidates = (persona.model_copy(update={"id": each}) for each in ids if each not in reserved)
    return Plan(
        "added", next(each for each in candidates if is_free_for_import(library, each)), card.pictures
    )


def _addition_to(library: PersonaLibrary, stored: Persona, card: Card, replaces: bool) -> Plan:
    if card.is_sprites:
        has = _pictures_of(library, stored)
        return _change(
            stored, stored, has, {key: new for key, new in card.pictures.items() if new != has.get(key)}
        )
    merged, replaced = (with_lore(stored, card.lorebook, replace=each) for each in (replaces, True))
    return replace(_change(stored, merged, {}, {}), updatable=() if merged == replaced else (stored.id,))


def _change(stored: Persona, persona: Persona, has: dict[str, bytes], pictures: dict[str, bytes]) -> Plan:
    changes = changes_between(stored, persona) + _picture_changes(has, pictures)
    return Plan("updated", persona, pictures, changes) if changes else Plan("unchanged", stored)


def _own(library: PersonaLibrary, name: str, server: str, card: Card) -> Persona:
    persona = library.find(name, server or None)
    if server and persona.server != server:
        what = "portraits" if card.is_sprites else "lore"
        raise PersonaError(f"{persona.name} is shared by every server, so only the operator can add {what}.")
    return persona


def _pictures_of(library: PersonaLibrary, persona: Persona) -> dict[str, bytes]:
    return Card(
        None, persona.lorebook, library.avatar(persona.id), portraits=library.portraits(persona.id)
    ).pictures


def _picture_changes(has: dict[str, bytes], new: dict[str, bytes]) -> list[Change]:
    return [
        Change(picture_label(key), "Today's picture" if key in has else "", "The file's picture")
        for key in new
    ]
