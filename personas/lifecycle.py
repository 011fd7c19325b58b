"""Create, duplicate, rename, export and remove a persona, and undo a removal.

People's bonds are stored under the id. So a rename keeps it, and a new persona never gets one that was used.
"""

import itertools

from personas import removed
from personas.errors import BadNameError, NotKeptError, PersonaError, RefusedError
from personas.files import delete, render_persona, render_template, stamp
from personas.folder import PARTS, TEXT
from personas.history import persona_in
from personas.library import DEFAULT_PERSONA, PersonaLibrary
from personas.names import candidate_ids, fold, printable
from personas.removed import Removed
from personas.renaming import renamed, text_for
from personas.schema import MAX_NAME_LENGTH, Persona
from personas.text import encodable
from personas.twins import is_called

MAX_REMOVED_PER_SERVER = 10
"""Moderators can add and remove without end, and must not fill the operator's disk."""
_RESERVED_IDS = {"new"}  # an address in the admin API


def create(library: PersonaLibrary, name: str) -> Persona:
    with library.lock:
        name = checked_name(library, name)
        persona_id = _unused_id(library, name)
        library.write(persona_id, {TEXT: render_template(name).encode()}, "created")
        return library.require(persona_id)


def duplicate(library: PersonaLibrary, persona_id: str, name: str | None = None) -> Persona:
    """With its pictures, and without its bonds, its versions or the card that it came from."""
    with library.lock:
        original = library.require(persona_id)
        name = (
            _name_of_copy(library, original) if name is None else checked_name(library, name, original.server)
        )
        own = {"id": _unused_id(library, name), "nickname": "", "provenance": None}
        copy = renamed(original, name).model_copy(update=own)
        library.save(
            copy, library.avatar(persona_id), portraits=library.portraits(persona_id), reason="created"
        )
        return copy


def rename(library: PersonaLibrary, persona_id: str, name: str, revision: str | None = None) -> Persona:
    with library.lock:
        persona = library.require(persona_id)
        if printable(name) == persona.name:
            return persona
        persona = renamed(persona, checked_name(library, name, persona.server, own_id=persona_id))
        files = library.files.read(persona_id)
        library.write(
            persona_id, files | {TEXT: text_for(persona, files.get(TEXT, b""))}, "renamed", revision
        )
        return persona


def as_card(library: PersonaLibrary, persona: Persona) -> bytes:
    from personas.cards import export_card

    return export_card(persona, library.avatar(persona.id), library.portraits(persona.id))


def remove(library: PersonaLibrary, persona_id: str) -> Removed:
    with library.lock:
        persona = library.require(persona_id)
        if reason := why_it_must_stay(library, persona):
            raise RefusedError(reason)
        files = library.files.read(persona_id)
        if library.files.problem(persona_id):  # the broken text becomes a version, and this one can come back
            files[TEXT] = render_persona(persona).encode()
        about = Removed(
            id=persona_id,
            name=persona.name,
            tagline=persona.tagline[:200],
            server=persona.server,
            removed_at=library.files.clock(),
        )
        library.files.put_away(about, files)
        if persona.server:
            others = [
                each for each in all_removed(library) if each.server == persona.server and each != about
            ]
            for oldest in others[MAX_REMOVED_PER_SERVER - 1 :]:
                delete(library.files.archive(oldest.id))
                library.files.versions(oldest.id).erase()
        return about


def why_it_must_stay(library: PersonaLibrary, persona: Persona) -> str:
    """Empty if it may be removed."""
    if persona.id == DEFAULT_PERSONA:
        return (
            f"{persona.name} cannot be removed: the default persona answers whenever nobody else is chosen. "
            "You can rename it, and change everything about it."
        )
    if [each.id for each in library.all() if not each.server] == [persona.id]:
        return f"{persona.name} cannot be removed: no other persona could answer everywhere. Add one first."
    return ""


def all_removed(library: PersonaLibrary) -> list[Removed]:
    """The latest first."""
    library.files.reload()
    found = (removed.describe(library.files.archive(each)) for each in sorted(library.files.removed_ids()))
    return sorted(found, key=lambda each: -each.removed_at)


def find_removed(library: PersonaLibrary, persona_id: str) -> Removed | None:
    is_removed = persona_id in library.files.removed_ids()
    return removed.describe(library.files.archive(persona_id)) if is_removed else None


def removed_persona(library: PersonaLibrary, persona_id: str) -> Persona | None:
    """As it would come back. None if it is not removed, or its archive is damaged."""
    if persona_id not in library.files.removed_ids():
        return None
    try:
        return persona_in(library, persona_id, removed.unpack(library.files.archive(persona_id), (TEXT,)))
    except PersonaError:
        return None


def bring_back(library: PersonaLibrary, persona_id: str) -> Persona:
    with library.lock:
        if here := library.get(persona_id):
            raise RefusedError(f"{here.name} is not removed, so there is nothing to undo.")
        if persona_id not in library.files.removed_ids():
            raise NotKeptError(f'No removed persona has the id "{persona_id[:80]}".')
        files = removed.unpack(library.files.archive(persona_id), PARTS)
        persona = persona_in(library, persona_id, files)
        library.files.replace(persona_id, files, "restored" if files else "original")
        return persona


def is_free_for_import(library: PersonaLibrary, persona: Persona) -> bool:
    """A removed persona's id, and so its bonds, go only to a card of its name that its owner adds again."""
    if library.get(persona.id) or library.is_bundled(persona.id) or stamp(library.path(persona.id)):
        return False
    gone = find_removed(library, persona.id)
    return gone is None or (gone.server, fold(gone.name)) == (persona.server, fold(persona.name))


def checked_name(library: PersonaLibrary, name: str, server: str = "", own_id: str = "") -> str:
    name = printable(encodable(name))
    if not name:
        raise BadNameError("A persona needs a name. Give one, such as Mira.")
    if len(name) > MAX_NAME_LENGTH:
        raise BadNameError(f"That name is too long. Use at most {MAX_NAME_LENGTH} characters.")
    if other := answers_to(library, name, server, own_id):
        raise BadNameError(f'That name is taken by {other.name} (id "{other.id}"). Choose another name.')
    return name


def answers_to(library: PersonaLibrary, name: str, server: str, own_id: str = "") -> Persona | None:
    """Whom `/persona NAME` would choose, in a place where both could speak."""
    others = (each for each in (library.available(server) if server else library.all()) if each.id != own_id)
    return next((each for each in others if fold(name) == fold(each.id) or is_called(each, name)), None)


def _name_of_copy(library: PersonaLibrary, original: Persona) -> str:
    endings = (f" {number}" for number in itertools.count(2))
    names = (original.name[: MAX_NAME_LENGTH - len(ending)].rstrip() + ending for ending in endings)
    return next(name for name in names if not answers_to(library, name, original.server))


def _unused_id(library: PersonaLibrary, name: str) -> str:
    """Versions with no persona are those of a file that was deleted by hand."""
    used = {*_RESERVED_IDS, *library.files.personas, *library.files.removed_ids()}
    return next(
        each
        for each in candidate_ids(name)
        if not (each in used or stamp(library.path(each)) or library.files.versions(each).all())
    )
