"""The operator's personas folder: what is loaded from it, and the one way in which it is written."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from personas import removed
from personas.errors import PersonaError
from personas.files import Stamp, delete, id_of, load_persona, read_if_there, stamp, write_atomically
from personas.portraits import FACES, Face
from personas.schema import Persona
from personas.twins import labels, seniority
from personas.versions import Files, FolderLock, Reason, Versions


def portrait_part(face: Face) -> str:
    return f".{face}.png"


TEXT, AVATAR = ".yaml", ".png"
PARTS = (AVATAR, *map(portrait_part, FACES), TEXT)
"""A persona's files, by the ending of their names. In this order, pictures arrive before their persona."""


class PersonaFolder:
    """Reads take no lock: a reload replaces each mapping whole."""

    def __init__(self, location: Path, originals: Path, clock: Callable[[], float]) -> None:
        self.location, self.originals, self.clock = location, originals, clock
        self.bundled = {path.stem: load_persona(path) for path in sorted(originals.glob("*.yaml"))}
        self.personas = self.bundled
        self.labels = labels(self.personas.values())
        self._write_lock, self._reload_lock = FolderLock(location), threading.RLock()
        self._stamps: dict[Path, Stamp] = {}
        self._loaded: dict[Path, Persona] = {}
        self.broken: dict[Path, str] = {}
        self._unreported: dict[Path, str] = {}
        self._removed: frozenset[str] = frozenset()

    def reload(self) -> None:
        """A broken file keeps its last good version."""
        with self._reload_lock:
            stamps, archived = self._list_files()
            if (stamps, archived) == (self._stamps, self._removed):
                return
            changed = sorted(path for path in stamps if stamps[path] != self._stamps.get(path))
            loaded = {path: persona for path, persona in self._loaded.items() if path in stamps}
            broken = {path: self.broken[path] for path in stamps.keys() - changed if path in self.broken}
            for path in changed:
                try:
                    loaded[path] = _load_unless_taken(path, loaded)
                except PersonaError as error:
                    broken[path] = self._unreported[path] = str(error)
            self._stamps, self._loaded, self.broken, self._removed = stamps, loaded, broken, archived
            bundled = {key: persona for key, persona in self.bundled.items() if key not in archived}
            self.personas = bundled | {
                persona.id: persona for persona in sorted(loaded.values(), key=seniority)
            }
            self.labels = labels(self.personas.values())

    def new_problems(self) -> list[str]:
        """Each is reported once."""
        with self._reload_lock:
            problems, self._unreported = self._unreported, {}
            return [problem for path, problem in problems.items() if path in self.broken]

    def problem(self, persona_id: str) -> str | None:
        return self.broken.get(self.path(persona_id))

    def path(self, persona_id: str) -> Path:
        loaded = (path for path, persona in self._loaded.items() if persona.id == persona_id)
        broken = (path for path in self.broken if id_of(path) == persona_id)
        return next(loaded, None) or next(broken, self.location / f"{persona_id}{TEXT}")

    def paths(self, persona_id: str) -> dict[str, Path]:
        """Beside `mira.angry.yaml`, `mira.angry.png` is that persona's avatar, and no portrait of Mira."""
        text = self.path(persona_id)
        taken = {other.stem for other in self._loaded} - {text.stem}
        paths = {part: text if part == TEXT else text.with_suffix(part) for part in PARTS}
        return {part: path for part, path in paths.items() if path.stem not in taken}

    def read(self, persona_id: str) -> dict[str, bytes]:
        found = {part: read_if_there(path) for part, path in self.paths(persona_id).items()}
        return {part: content for part, content in found.items() if content is not None}

    def versions(self, persona_id: str) -> Versions:
        return Versions(self.location, persona_id, self.clock)

    def archive(self, persona_id: str) -> Path:
        return self.location / f"{persona_id}{removed.SUFFIX}"

    def removed_ids(self) -> frozenset[str]:
        """A persona whose file has come back, as when another machine edited it, is not removed."""
        return self._removed.difference(self.personas)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """No other thread or process writes meanwhile, and what is loaded is what is on disk."""
        with self._write_lock.held():
            self.reload()
            yield

    def replace(self, persona_id: str, files: Files, reason: Reason) -> None:
        """Make these the persona's files. Call it while `writing`."""
        found = self.keep_found(persona_id)
        self.versions(persona_id).keep(files, reason)
        with self._reload_lock:  # so that nobody loads half of it
            for part, path in self.paths(persona_id).items():
                if files.get(part) == found.get(part):
                    continue
                if part in files:
                    write_atomically(path, files[part])
                else:
                    delete(path)
            delete(self.archive(persona_id))
            self.reload()

    def put_away(self, about: removed.Removed, files: Files) -> None:
        """Leave an archive of `files` in the persona's place. Call it while `writing`."""
        self.keep_found(about.id)
        with self._reload_lock:
            write_atomically(self.archive(about.id), removed.pack(about, files))
            for path in reversed(self.paths(about.id).values()):
                delete(path)
            self.reload()

    def keep_found(self, persona_id: str) -> Files:
        """Make a version of what is on disk, unless it is the latest already. Returns the live files."""
        found, versions = self.read(persona_id), self.versions(persona_id)
        if persona_id in self._removed:
            with suppress(PersonaError):  # a damaged archive holds nothing to keep
                archived = removed.unpack(self.archive(persona_id), PARTS)
                versions.keep(archived, "found" if archived else "original")
        if found or persona_id in self.personas:
            versions.keep(found, "found" if found else "original")
        return found

    def _list_files(self) -> tuple[dict[Path, Stamp], frozenset[str]]:
        # Editors and macOS leave lock and metadata files whose names start with '.', '~' or '#'.
        paths = list(self.location.glob("[!.~#]*"))
        texts = (path for path in paths if path.suffix.lower() in (".yaml", ".yml"))
        archives = (path.name for path in paths if path.name.endswith(removed.SUFFIX))
        stamps = {path: version for path in texts if (version := stamp(path))}
        return stamps, frozenset(name.removesuffix(removed.SUFFIX) for name in archives)


def _load_unless_taken(path: Path, loaded: dict[Path, Persona]) -> Persona:
    persona = load_persona(path)
    for other in loaded:
        if other != path and loaded[other].id == persona.id:
            raise PersonaError(f'{path} and {other.name} would both have the id "{persona.id}". Rename one.')
    return persona
