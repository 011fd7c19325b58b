"""`extensions.moodring`: the fields that a standard card lacks, or would alter."""

from personas.cards.character import CARD_FIELDS, read_character, write_character
from personas.cards.values import Fields
from personas.provenance import LOCAL
from personas.schema import Persona


def write_extension(persona: Persona) -> Fields:
    reread = read_character(write_character(persona), persona.name)
    intact = {name for name in CARD_FIELDS if getattr(reread, name) == getattr(persona, name)}
    fields = persona.model_dump(mode="json", exclude={*LOCAL, *intact, "name", "lorebook"})
    if "lorebook" not in intact:  # with every default, a large one would pass the limits of a card
        fields["lorebook"] = persona.lorebook.model_dump(mode="json", exclude_defaults=True)
    return fields


def apply_extension(persona: Persona, extension: Fields) -> Persona:
    """Where another editor has changed a standard field since the export, that change wins."""
    saved = Persona.model_validate(
        extension | {"id": persona.id, "name": persona.name, "server": "", "model": "", "provenance": None}
    )
    as_exported = read_character(write_character(saved), saved.name)
    edited = {name for name in CARD_FIELDS if getattr(as_exported, name) != getattr(persona, name)}
    return persona.model_copy(update={name: getattr(saved, name) for name in saved.model_fields_set - edited})
