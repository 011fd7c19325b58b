"""Finding a persona's avatar and portraits: the operator's first, then the bundled ones."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from personas.errors import PersonaError
from personas.files import Stamp, stamp
from personas.folder import AVATAR, PersonaFolder, portrait_part
from personas.portraits import Face, portrait_path


def find_avatar(folder: PersonaFolder, persona_id: str) -> bytes | None:
    return _first([folder.path(persona_id).with_suffix(AVATAR), folder.originals / f"{persona_id}.png"])


def find_portrait(folder: PersonaFolder, persona_id: str, faces: Iterable[Face]) -> bytes | None:
    """The first of these faces that it has. Bundled ones serve until the operator changes the avatar."""
    own, original = folder.paths(persona_id), folder.originals / f"{persona_id}.png"
    looks_bundled = persona_id in folder.bundled and find_avatar(folder, persona_id) == _first([original])
    files = []
    for face in faces:
        if file := own.get(portrait_part(face)):
            files.append(file)
        if looks_bundled:
            files.append(portrait_path(original, face))
    return _first(files, is_portrait=True)


def _first(files: Iterable[Path], *, is_portrait: bool = False) -> bytes | None:
    for file in files:
        if (version := stamp(file)) and (picture := _load(file, version, is_portrait)):
            return picture
    return None


@lru_cache(maxsize=64)
def _load(path: Path, version: Stamp, is_portrait: bool) -> bytes | None:
    from personas.avatars import make_avatar, make_portrait

    try:
        return (make_portrait if is_portrait else make_avatar)(path.read_bytes())
    except (OSError, PersonaError):
        return None
