"""What an import does to the library."""

from personas.cards import Card
from personas.errors import PersonaError
from personas.library import PersonaLibrary
from personas.lifecycle import is_free_for_import
from personas.merging import is_same_card, with_lore
from personas.names import candidate_ids
from personas.schema import Persona

MAX_PERSONAS_PER_SERVER = 50


def add_card(library: PersonaLibrary, card: Card, *, server: str, into: str | None, replace: bool) -> Persona:
    with library.lock:
        if into is not None:
            return _add_to(library, library.find(into, server or None), card, server, replace)
        if card.is_sprites:
            raise PersonaError(
                "This archive holds expression pictures, but no character. "
                "Name the persona to add them to, for example with --into mira."
            )
        if card.persona is None:
            raise PersonaError(
                "This is a world-info file: it holds lore, but no character. "
                "Name the persona to add it to, for example with --into luna."
            )
        return _add_character(library, card.persona, card, server, replace)


def _add_character(
    library: PersonaLibrary, character: Persona, card: Card, server: str, replace: bool
) -> Persona:
    for persona_id in candidate_ids(character.id):
        persona = character.model_copy(update={"id": persona_id, "server": server})
        existing = library.get(persona_id)
        if replace and existing and existing.server == server and not library.is_bundled(persona_id):
            return _save(library, persona.model_copy(update={"model": existing.model}), card)
        if existing and is_same_card(existing, persona):
            if card.avatar and not library.avatar(persona_id):
                library.set_avatar(persona_id, card.avatar)
            if not library.portraits(persona_id):
                library.set_portraits(persona_id, card.portraits)
            return existing
        if is_free_for_import(library, persona):
            break
    if server and sum(other.server == server for other in library.all()) >= MAX_PERSONAS_PER_SERVER:
        raise PersonaError(f"This server already has {MAX_PERSONAS_PER_SERVER} characters. Remove one first.")
    return _save(library, persona, card)


def _save(library: PersonaLibrary, persona: Persona, card: Card) -> Persona:
    library.save(persona, card.avatar, portraits=card.portraits, reason="imported")
    return persona


def _add_to(library: PersonaLibrary, persona: Persona, card: Card, server: str, replace: bool) -> Persona:
    if server and persona.server != server:
        what = "portraits" if card.is_sprites else "lore"
        raise PersonaError(f"{persona.name} is shared by every server, so only the operator can add {what}.")
    if card.is_sprites:
        library.set_portraits(persona.id, card.portraits)
        return persona
    if (merged := with_lore(persona, card.lorebook, replace=replace)) != persona:
        library.save(merged, reason="imported")
    return merged
