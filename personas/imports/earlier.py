"""Finding what a card became when it was imported before.

Earlier releases kept no provenance, so their imports are known by their text.
"""

from collections.abc import Iterator
from contextlib import suppress

from personas.cards import Card
from personas.cards.character import CARD_FIELDS
from personas.cards.inference import infer_again
from personas.errors import PersonaError
from personas.files import parse_persona, read_if_there
from personas.folder import TEXT
from personas.library import PersonaLibrary
from personas.lifecycle import all_removed, removed_persona
from personas.names import fold
from personas.provenance import (
    TEXTS,
    entry_digests,
    field_digests,
    field_of,
    recorded_entries,
    text_digest,
)
from personas.schema import Persona

_PROSE = {*TEXTS, "tagline"} - {"name", "nickname"}
_RENDERED = b"format: 1"
"""How an import starts its file. The template starts with a comment."""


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
                persona = removed_persona(self._library, gone.id)
                if persona and self._is_related(persona) and self._is_from_card(persona):
                    return persona
        return None

    def of_this_name(self) -> list[Persona]:
        """What a newer version of the card would update. More than one, if nothing tells them apart."""
        name = fold(self._character.name)
        imports = filter(self.is_import, self._related)
        # With no provenance, only its id tells what a renamed import was called.
        named = [each for each in imports if name in map(fold, _names(each)) or not each.provenance]
        likeness = {each.id: self._likeness(each) for each in named}
        best = [each for each in named if likeness[each.id] == max(likeness.values())]
        cards = {each.provenance.card if each.provenance else each.id for each in best}
        return best if len(cards) > 1 else best[:1]  # of copies of one card, the first

    def is_import(self, persona: Persona) -> bool:
        if self._library.is_bundled(persona.id):
            return False
        if persona.provenance or persona.card_data:
            return True
        texts = (read_if_there(self._library.path(persona.id)) or b"", *self._oldest_files(persona))
        is_rendered = all(text.startswith(_RENDERED) for text in texts)
        return is_rendered and any(map(self._looks_imported, (persona, *self._oldest_texts(persona))))

    def _looks_imported(self, persona: Persona) -> bool:
        """Its tagline is the one that an import would guess, or some of its text is this card's."""
        shared = {key for key, _ in field_digests(persona).items() & self._digests.items()}
        return bool(shared & _PROSE or (persona.tagline and persona.tagline == infer_again(persona).tagline))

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
        """A persona with no provenance, before its edits."""
        if persona.provenance or self._library.is_bundled(persona.id):
            return
        for text in self._oldest_files(persona):
            with suppress(PersonaError):
                if not (earlier := parse_persona(text, persona.id)).provenance:
                    yield earlier

    def _oldest_files(self, persona: Persona) -> list[bytes]:
        """Earlier releases kept one, as `.bak`."""
        path, versions = self._library.path(persona.id), self._library.files.versions(persona.id)
        texts = [read_if_there(path.with_name(f"{path.name}.bak"))]
        texts += [versions.files(oldest).get(TEXT) for oldest in versions.all()[-1:]]
        return [text for text in texts if text]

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
