"""Earlier versions of a few files that belong together, such as a persona's text and pictures.

A writer holds the folder's lock, keeps what it finds on disk, keeps what it is about to write, and writes.
So neither a hand edit nor the save that a hand edit replaces is lost.
"""

import hashlib
import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, TypeAdapter, ValidationError

from personas.errors import PersonaError
from personas.files import write_atomically

VERSIONS_FOLDER = ".versions"
MAX_VERSIONS = 50
MAX_BYTES = 64 * 2**20
"""Of one history. A file that several versions share is stored, and counted, once."""
MIN_VERSIONS = 3
"""Kept whatever their size, so that the last change can always be undone."""
LOCK_SECONDS = 30

Files = Mapping[str, bytes]
Reason = Literal[
    "original", "found", "created", "edited", "imported", "pictures", "renamed", "restored", "refused"
]  # fmt: skip
"""How a version came to be. `found` was written by hand or on another machine. `refused` met a conflict."""


class Version(BaseModel, frozen=True):
    id: str
    at: float
    reason: Reason
    digests: dict[str, str]
    """Of each file, by its name."""


_INDEX = TypeAdapter(list[Version])


def digest(content: bytes | None) -> str:
    """Serves as a file's revision. None is a file that is not there."""
    return "none" if content is None else hashlib.sha256(content).hexdigest()[:32]


def version_id(files: Files) -> str:
    return digest(json.dumps(sorted((name, digest(files[name])) for name in files)).encode())[:16]


class Versions:
    """The history of `name`, kept in `folder/.versions/name`. Every method blocks."""

    def __init__(self, folder: Path, name: str, clock: Callable[[], float] = time.time) -> None:
        self._folder = folder / VERSIONS_FOLDER / name
        self._index = self._folder / "index.json"
        self._clock = clock

    def all(self) -> list[Version]:
        """Newest first."""
        try:
            return _INDEX.validate_json(self._index.read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValidationError):
            return []
        except OSError as error:
            raise PersonaError(f"Cannot read {self._index}: {error.strerror}.") from None

    def other_than(self, current: Files) -> list[Version]:
        current_id = version_id(current)
        return [version for version in self.all() if version.id != current_id]

    def latest(self) -> Version | None:
        """The last that was in use."""
        return next((version for version in self.all() if version.reason != "refused"), None)

    def get(self, wanted: str) -> Version | None:
        return next((version for version in self.all() if version.id == wanted), None)

    def files(self, version: Version) -> Files:
        try:
            return {name: (self._folder / stored).read_bytes() for name, stored in version.digests.items()}
        except OSError as error:
            raise PersonaError(f"Cannot read that version in {self._folder}: {error.strerror}.") from None

    def keep(self, files: Files, reason: Reason) -> None:
        """Call it with the folder's lock held. The same files are never listed twice."""
        digests = {name: digest(content) for name, content in files.items()}
        new = Version(id=version_id(files), at=self._clock(), reason=reason, digests=digests)
        known = self.get(new.id) if reason == "refused" else self.latest()
        if known and known.id == new.id:
            return
        for name, content in files.items():
            if not (path := self._folder / digests[name]).exists():
                write_atomically(path, content)
        kept = self._within_limits([new, *(version for version in self.all() if version.id != new.id)])
        write_atomically(self._index, _INDEX.dump_json(kept))
        self._delete_all_but({self._index.name}.union(*(version.digests.values() for version in kept)))

    def erase(self) -> None:
        self._delete_all_but(set())
        with suppress(OSError):
            self._folder.rmdir()

    def _within_limits(self, versions: list[Version]) -> list[Version]:
        sizes = {path.name: path.stat().st_size for path in self._folder.glob("*")}
        total = 0
        for count, version in enumerate(versions[:MAX_VERSIONS]):
            total += sum(sizes.pop(stored, 0) for stored in version.digests.values())
            if total > MAX_BYTES and count >= MIN_VERSIONS:
                return versions[:count]
        return versions[:MAX_VERSIONS]

    def _delete_all_but(self, wanted: set[str]) -> None:
        for path in self._folder.glob("*"):
            if path.name not in wanted:
                with suppress(OSError):
                    path.unlink()


class FolderLock:
    """Makes "check, keep and write" one step, across threads and processes. Its holder may take it again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = FileLock(folder / VERSIONS_FOLDER / ".lock", timeout=LOCK_SECONDS, mode=0o600)

    @contextmanager
    def held(self) -> Iterator[None]:
        try:
            for folder in (self._folder, self._folder / VERSIONS_FOLDER):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise PersonaError(f"Another process is still writing to {self._folder}. Try again.") from None
        except OSError as error:
            raise PersonaError(
                f"Cannot write {self._folder}: {error.strerror}. "
                "Check the folder's permissions and free space."
            ) from None
        try:
            yield
        finally:
            self._lock.release()
