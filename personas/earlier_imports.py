"""Finding what a card became when it was imported before.

Earlier releases kept no provenance, so their imports are known by their text.
"""

from collections.abc import Iterator
from contextlib import suppress

from personas import removed
from personas.cards import Card
from personas.cards.character import CARD_FIELDS
from personas.cards.inference import infer_again
from personas.errors import PersonaError
from personas.files import parse_persona, read_if_there
from personas.folder import TEXT
from personas.history import persona_in
from personas.library import PersonaLibrary
from personas.lifecycle import all_removed
from personas.names import fold
from personas.provenance import (
    entry_digests,
    field_digests,
    field_of,
    recorded_entries,
    text_digest,
)
from personas.schema import Persona


class EarlierImports:
    """Only those of the same owner: the operator, or one server."""

    def __init__(self, library: PersonaLibrary, card: Card, character: Persona) -> None:
        self._library, self._card, self._character = library, card, character
        self._text, self._digests = text_digest(character), field_digests(character)
        self._related = [each for each in library.all() if self._is_related(each)]

    def of_this_card(self) -> Persona | None:
        """The persona that this very card gave, or that it was exported from."""
        found = (each for each in self._related if self._is_from_card(each) or self._was_from_card(each))
        return next(found, None)

    def removed_of_this_card(self) -> Persona | None:
        for gone in all_removed(self._library):
            if gone.id.startswith(self._character.id) or fold(gone.name) == fold(self._character.name):
                with suppress(PersonaError):
                    files = removed.unpack(self._library.files.archive(gone.id), (TEXT,))
                    persona = persona_in(self._library, gone.id, files)
                    if self._is_related(persona) and self._is_from_card(persona):
                        return persona
        return None

    def of_this_name(self) -> list[Persona]:
        """What a newer version of the card would update. More than one, if nothing tells them apart."""
        name = fold(self._character.name)
        named = [each for each in self._related if name in map(fold, _names(each)) and self.is_import(each)]
        likeness = {each.id: self._likeness(each) for each in named}
        best = [each for each in named if likeness[each.id] == max(likeness.values())]
        cards = {each.provenance.card if each.provenance else each.id for each in best}
        return best if len(cards) > 1 else best[:1]  # of copies of one card, the first

    def is_import(self, persona: Persona) -> bool:
        if self._library.is_bundled(persona.id):
            return False
        if persona.provenance or persona.card_data:
            return True
        # An import writes this line first, and guesses the tagline from the voice.
        is_rendered = (read_if_there(self._library.path(persona.id)) or b"").startswith(b"format: 1")
        texts = (persona, *self._oldest_texts(persona))
        return is_rendered and any(
            each.tagline and each.tagline == infer_again(each).tagline for each in texts
        )

    def _is_related(self, persona: Persona) -> bool:
        is_named = fold(self._character.name) in map(fold, _names(persona))
        return persona.server == self._character.server and (is_named or persona.id == self._character.id)

    def _is_from_card(self, persona: Persona) -> bool:
        given = persona.provenance
        if given and given.card == self._text and self._has_same_settings(given.fields):
            return True
        return text_digest(persona) == self._text and self._has_same_settings(field_digests(persona))

    def _was_from_card(self, persona: Persona) -> bool:
        return any(map(self._is_from_card, self._oldest_texts(persona)))

    def _has_same_settings(self, digests: dict[str, str]) -> bool:
        """Apart from those that editors and releases write differently."""
        keys = () if self._card.has_guesses else digests | self._digests
        compared = (key for key in keys if field_of(key) not in (*CARD_FIELDS, "length_scale"))
        return all(digests.get(key) == self._digests.get(key) for key in compared)

    def _oldest_texts(self, persona: Persona) -> Iterator[Persona]:
        """A persona with no provenance, before its edits. Earlier releases kept one, as `.bak`."""
        if persona.provenance or self._library.is_bundled(persona.id):
            return
        path, versions = self._library.path(persona.id), self._library.files.versions(persona.id)
        texts = [read_if_there(path.with_name(f"{path.name}.bak"))]
        texts += [versions.files(oldest).get(TEXT) for oldest in versions.all()[-1:]]
        for text in filter(None, texts):
            with suppress(PersonaError):
                if not (earlier := parse_persona(text, persona.id)).provenance:
                    yield earlier

    def _likeness(self, persona: Persona) -> int:
        """How many fields and lore entries the two cards share, with a point for the same creator."""
        given = persona.provenance.fields if persona.provenance else field_digests(persona)
        shared = {key for key, _ in given.items() & self._digests.items() if key in CARD_FIELDS} - {"name"}
        creator = self._character.card_data.get("creator")
        lore = recorded_entries(persona.provenance) & set(
            map(entry_digests, self._character.lorebook.entries)
        )
        return len(shared) + len(lore) + bool(creator and creator == persona.card_data.get("creator"))


def _names(persona: Persona) -> list[str]:
    return [persona.name, persona.provenance.name] if persona.provenance else [persona.name]
