"""The personas that exist: the bundled ones, and the files in the operator's folder."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from personas.errors import PersonaError, UnknownPersonaError
from personas.files import (
    Stamp,
    backup_of,
    keep_backup,
    load_persona,
    render_persona,
    render_template,
    stamp,
    write_atomically,
)
from personas.names import candidate_ids, clean_name, fold
from personas.portraits import FACES, NEAREST, Face, portrait_path
from personas.schema import Persona

if TYPE_CHECKING:
    from personas.cards import Card

BUNDLED = Path(__file__).with_name("bundled")


class PersonaLibrary:
    """Reads take no lock: writers replace `_personas` whole."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.RLock()
        """Held by whoever reads a persona in order to write it."""
        self._bundled = {path.stem: load_persona(path) for path in sorted(BUNDLED.glob("*.yaml"))}
        self._stamps: dict[Path, Stamp] = {}
        self._loaded: dict[Path, Persona] = {}
        self._personas = self._bundled
        if problems := self.refresh():
            raise PersonaError("\n".join(problems))

    def get(self, persona_id: str) -> Persona | None:
        return self._personas.get(persona_id)

    def all(self) -> list[Persona]:
        return list(self._personas.values())

    def available(self, place: str) -> list[Persona]:
        return [persona for persona in self.all() if persona.server in ("", place)]

    def is_bundled(self, persona_id: str) -> bool:
        return persona_id in self._bundled

    def find(self, name: str, place: str | None = None) -> Persona:
        """By id, name or nickname, in any letter case. With a place, only among those available there."""
        return find_among(self.all() if place is None else self.available(place), name)

    def path(self, persona_id: str) -> Path:
        """Where the persona's file is, or would be, in the operator's folder."""
        existing = (path for path, persona in self._loaded.items() if persona.id == persona_id)
        return next(existing, self.folder / f"{persona_id}.yaml")

    def avatar(self, persona_id: str) -> bytes | None:
        """A PNG of at most 512 pixels a side."""
        if persona_id not in self._personas:
            return None
        return _first_picture([self.path(persona_id).with_suffix(".png"), BUNDLED / f"{persona_id}.png"])

    def portrait(self, persona_id: str, face: Face) -> bytes | None:
        """The PNG for a mood, or else the nearest one on the same side, or else the avatar."""
        files = (file for nearest in NEAREST[face] for file in self._portrait_files(persona_id, nearest))
        return _first_picture(files, is_portrait=True) or self.avatar(persona_id)

    def portraits(self, persona_id: str) -> dict[Face, bytes]:
        """Only the faces that it has a picture of."""
        files = {face: self._portrait_files(persona_id, face) for face in FACES}
        return {face: found for face in files if (found := _first_picture(files[face], is_portrait=True))}

    def refresh(self) -> list[str]:
        """Reload changed files. A broken one keeps its last good version, and is reported once."""
        with self.lock:
            stamps = self._list_files()
            if stamps == self._stamps:
                return []
            loaded = {path: persona for path, persona in self._loaded.items() if path in stamps}
            problems = []
            for path in sorted(path for path in stamps if stamps[path] != self._stamps.get(path)):
                try:
                    loaded[path] = _load_unless_taken(path, loaded)
                except PersonaError as error:
                    problems.append(str(error))
            self._stamps, self._loaded = stamps, loaded
            own = {persona.id: persona for _, persona in sorted(loaded.items())}
            self._personas = self._bundled | own
            return problems

    def save(self, persona: Persona, avatar: bytes | None = None) -> None:
        """The file that this replaces, comments and all, stays beside it with `.bak` added."""
        from personas.avatars import make_avatar

        text = render_persona(persona)
        picture = make_avatar(avatar) if avatar else None
        with self.lock:
            path = self.path(persona.id)
            if picture:
                write_atomically(path.with_suffix(".png"), picture)
            keep_backup(path)
            write_atomically(path, text.encode())
            self._adopt(path)

    def create(self, name: str) -> Persona:
        """Start a persona from the commented template."""
        name = clean_name(name)
        if not name:
            raise PersonaError("A persona needs a name. Give one, such as Mira.")
        with self.lock:
            persona_id = next(candidate_ids(name))
            path = self.path(persona_id)
            if persona_id in self._personas or stamp(path):
                raise PersonaError(f'The id "{persona_id}" is taken. Choose another name.')
            write_atomically(path, render_template(name).encode())
            return self._adopt(path)

    def remove(self, persona_id: str) -> None:
        """Delete the persona's files. A bundled persona returns to its original."""
        with self.lock:
            if persona_id not in self._personas:
                raise UnknownPersonaError(persona_id, list(self._personas)[:5])
            path = self.path(persona_id)
            if path not in self._loaded:
                raise PersonaError(f'"{persona_id}" comes with Moodring and cannot be removed.')
            portraits = self._own_portrait_files(persona_id).values()
            _delete([path, path.with_suffix(".png"), backup_of(path), *portraits])
            self._loaded = {other: persona for other, persona in self._loaded.items() if other != path}
            self._stamps.pop(path, None)
            self._personas = self._bundled | {persona.id: persona for persona in self._loaded.values()}

    def add(
        self, card: "Card", *, server: str = "", into: str | None = None, replace: bool = False
    ) -> Persona:
        """Import a card, or with `into` add its lore, or a zip of sprites, to a persona.

        A taken id gets a number, unless `replace` is set and the same server (or the operator) imported it.
        """
        from personas.importing import add_card

        return add_card(self, card, server=server, into=into, replace=replace)

    def write_portraits(self, persona_id: str, portraits: Mapping[Face, bytes]) -> None:
        for face, file in self._own_portrait_files(persona_id).items():
            if face in portraits:
                write_atomically(file, portraits[face])

    def remove_portraits(self, persona_id: str, faces: Iterable[Face]) -> None:
        _delete(self._own_portrait_files(persona_id, faces).values())

    def _adopt(self, path: Path) -> Persona:
        """Load a file just written. Other files wait for `refresh`, whose caller reports their problems."""
        persona = load_persona(path)
        self._stamps[path] = stamp(path) or (0, 0, 0)
        self._loaded = self._loaded | {path: persona}
        self._personas = self._personas | {persona.id: persona}
        return persona

    def _own_portrait_files(self, persona_id: str, faces: Iterable[Face] = FACES) -> dict[Face, Path]:
        """Beside `mira.angry.yaml`, `mira.angry.png` is that persona's avatar, and no portrait of Mira."""
        path, taken = self.path(persona_id), {other.stem for other in self._loaded}
        return {face: file for face in faces if (file := portrait_path(path, face)).stem not in taken}

    def _portrait_files(self, persona_id: str, face: Face) -> list[Path]:
        """The operator's, then the bundled one, unless the operator has changed how the persona looks."""
        if persona_id not in self._personas:
            return []
        files, original = (
            [*self._own_portrait_files(persona_id, [face]).values()],
            BUNDLED / f"{persona_id}.png",
        )
        if self.is_bundled(persona_id) and self.avatar(persona_id) == _first_picture([original]):
            files.append(portrait_path(original, face))
        return files

    def _list_files(self) -> dict[Path, Stamp]:
        # Editors and macOS leave lock and metadata files whose names start with '.', '~' or '#'.
        paths = (path for path in self.folder.glob("[!.~#]*") if path.suffix.lower() in (".yaml", ".yml"))
        return {path: version for path in paths if (version := stamp(path))}


def find_among(personas: Sequence[Persona], name: str) -> Persona:
    """Of two with one name, the later."""
    known = {fold(persona.nickname): persona for persona in personas if persona.nickname}
    known |= {fold(persona.name): persona for persona in personas}
    known |= {fold(persona.id): persona for persona in personas}
    wanted = fold(name[:200])
    if wanted in known:
        return known[wanted]
    close = [key for key in known if wanted in key] + get_close_matches(wanted, known, n=9, cutoff=0.5)
    nearest = [known[key] for key in close] or personas
    raise UnknownPersonaError(name, list(dict.fromkeys(persona.name for persona in nearest))[:5])


def _load_unless_taken(path: Path, loaded: dict[Path, Persona]) -> Persona:
    persona = load_persona(path)
    for other in loaded:
        if other != path and loaded[other].id == persona.id:
            raise PersonaError(f'{path} and {other.name} would both have the id "{persona.id}". Rename one.')
    return persona


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise PersonaError(f"Cannot delete {file}: {error.strerror}. Check its permissions.") from None


def _first_picture(files: Iterable[Path], *, is_portrait: bool = False) -> bytes | None:
    for file in files:
        if (version := stamp(file)) and (picture := _load_picture(file, version, is_portrait)):
            return picture
    return None


@lru_cache(maxsize=64)
def _load_picture(path: Path, version: Stamp, is_portrait: bool) -> bytes | None:
    from personas.avatars import make_avatar, make_portrait

    try:
        return (make_portrait if is_portrait else make_avatar)(path.read_bytes())
    except (OSError, PersonaError):
        return None
