"""A persona's earlier versions: listing them, comparing one with today's, and going back to it."""

from dataclasses import dataclass

from personas.changes import Change, changes_between, picture_label
from personas.errors import NotKeptError, PersonaError, RefusedError
from personas.files import parse_persona
from personas.folder import AVATAR, TEXT, portrait_part
from personas.library import PersonaLibrary
from personas.portraits import FACES
from personas.schema import Persona
from personas.versions import Files, Version

_PICTURES = {AVATAR: picture_label("avatar")} | {portrait_part(face): picture_label(face) for face in FACES}


@dataclass(frozen=True)
class Comparison:
    version: Version
    text: str
    """The file as it was, comments and all."""
    changes: list[Change]
    """What restoring it would change."""
    problem: str
    """Why it cannot be restored, if it cannot."""


def earlier_versions(library: PersonaLibrary, persona_id: str) -> list[Version]:
    """Newest first. What is on disk now is not among them."""
    library.require(persona_id)
    return library.files.versions(persona_id).other_than(library.files.read(persona_id))


def look_at(library: PersonaLibrary, persona_id: str, version_id: str) -> Comparison:
    with library.lock:
        version, files = _version(library, persona_id, version_id)
        current, current_files = library.require(persona_id), library.files.read(persona_id)
    text = files.get(TEXT, b"").decode(errors="replace")
    try:
        changes = changes_between(current, persona_in(library, persona_id, files))
    except PersonaError as error:
        return Comparison(version, text, [], str(error))
    return Comparison(version, text, changes + _picture_changes(current_files, files), "")


def restore_version(library: PersonaLibrary, persona_id: str, version_id: str) -> Persona:
    """It may replace a broken file, which is kept like any other."""
    with library.lock:
        _, files = _version(library, persona_id, version_id)
        persona = persona_in(library, persona_id, files)
        library.files.replace(persona_id, files, "restored" if files else "original")
        return persona


def reset(library: PersonaLibrary, persona_id: str) -> Persona:
    """Back to the bundled original, pictures too."""
    with library.lock:
        persona = library.require(persona_id)
        if not library.is_bundled(persona_id):
            raise RefusedError(
                f"{persona.name} does not come with Moodring, so has no original. Restore an earlier version."
            )
        library.files.replace(persona_id, {}, "original")
        return library.require(persona_id)


def persona_in(library: PersonaLibrary, persona_id: str, files: Files) -> Persona:
    """Text with an error is refused, since it would stop the next start-up."""
    if TEXT not in files and library.is_bundled(persona_id):
        return library.files.bundled[persona_id]
    try:
        return parse_persona(files.get(TEXT, b""), persona_id)
    except PersonaError as error:
        raise RefusedError(f"Its text has an error, so it cannot be restored as it is. {error}") from None


def _version(library: PersonaLibrary, persona_id: str, version_id: str) -> tuple[Version, Files]:
    persona, versions = library.require(persona_id), library.files.versions(persona_id)
    if (version := versions.get(version_id)) is None:
        raise NotKeptError(
            f'{persona.name} has no version "{version_id[:80]}". It may have been too old to keep.'
        )
    return version, versions.files(version)


def _picture_changes(now: Files, then: Files) -> list[Change]:
    return [
        Change(label, "Today's picture" if part in now else "", "An earlier picture" if part in then else "")
        for part, label in _PICTURES.items()
        if now.get(part) != then.get(part)
    ]
