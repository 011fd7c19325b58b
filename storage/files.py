"""The operator's personas and rules: as files in the data folder, and as rows of the `files` table.

A file's name is `rules.yaml` or `personas/…` in both. A deleted file keeps its row, with no content.
"""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import bindparam, select

from storage.database import Connection
from storage.errors import StorageError
from storage.tables import files
from storage.upsert import upsert

RULES = "rules.yaml"
PERSONAS = "personas"
REMOVED = ".removed.zip"
"""Ends the name of the archive that a removed persona leaves."""
ABSENT = ""
"""The digest of a file that is not there."""
MAX_NAME_BYTES = 230  # leaves room for the suffix of a conflicting copy

Stamp = tuple[int, int, int]

# Editors and macOS leave lock and metadata files whose names start with '.', '~' or '#'.
_PERSONA_FILE = re.compile(r"personas/(?![.~#])([^/\x00-\x1f\ud800-\udfff]+\.(?i:ya?ml|png|removed\.zip))")
_DIGESTS = select(files.c.name, files.c.digest)
_CONTENT = select(files.c.content).where(files.c.name == bindparam("name"))
_CONTENTS = select(files.c.name, files.c.content).where(files.c.content.is_not(None))
_PUT = upsert(files)
_SWAP = upsert(files, only_if=files.c.digest == bindparam("was")).returning(files.c.name)


def is_valid_name(name: object) -> bool:
    """Only such a name is ever made into a path, so that none leads out of the data folder."""
    if not isinstance(name, str) or not (match := _PERSONA_FILE.fullmatch(name)):
        return name == RULES
    return Path(match[1]).name == match[1] and len(match[1].encode()) <= MAX_NAME_BYTES


def digest_of(content: bytes | None) -> str:
    return ABSENT if content is None else hashlib.sha256(content).hexdigest()


async def digests(db: Connection) -> dict[str, str]:
    return {row["name"]: row["digest"] for row in await db.rows(_DIGESTS) if is_valid_name(row["name"])}


async def content_of(db: Connection, name: str) -> bytes | None:
    content: bytes | None = await db.value(_CONTENT, name=name)
    return content


async def contents(db: Connection) -> dict[str, bytes]:
    return {row["name"]: row["content"] for row in await db.rows(_CONTENTS)}


async def swap(db: Connection, name: str, content: bytes | None, *, was: str) -> bool:
    """False when someone else has changed it since its digest was `was`."""
    return await db.row(_SWAP, name=name, digest=digest_of(content), content=content, was=was) is not None


async def replace_all(db: Connection, wanted: Mapping[str, bytes]) -> None:
    for name in (await digests(db)).keys() | wanted.keys():
        await db.run(_PUT, name=name, digest=digest_of(wanted.get(name)), content=wanted.get(name))


class Folder:
    """One machine's copies. Every method blocks, and raises `StorageError`."""

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        # Kept in the personas folder, so that losing or replacing the folder resets it.
        self._record = data_dir / PERSONAS / ".shared.json"

    def stamps(self) -> dict[str, Stamp]:
        """Each changes whenever its file does."""
        names, stamps = [RULES], {}
        with _explained(self.data_dir / PERSONAS):
            with suppress(FileNotFoundError):
                names += [f"{PERSONAS}/{path.name}" for path in (self.data_dir / PERSONAS).iterdir()]
            for name in filter(is_valid_name, names):
                with suppress(FileNotFoundError):
                    if (path := self.data_dir / name).is_file():
                        status = path.stat()
                        stamps[name] = status.st_mtime_ns, status.st_size, status.st_ino
        return stamps

    def read(self, name: str) -> bytes | None:
        with _explained(path := self._path(name)), suppress(FileNotFoundError):
            return path.read_bytes()
        return None

    def contents(self) -> dict[str, bytes]:
        return {name: content for name in self.stamps() if (content := self.read(name)) is not None}

    def write(self, name: str, content: bytes | None) -> None:
        """None deletes it."""
        with _explained(path := self._path(name)):
            if content is None:
                path.unlink(missing_ok=True)
            else:
                _write_whole(path, content)

    def keep_aside(self, name: str, content: bytes) -> Path:
        """Save a version that is about to be replaced, under a name that nothing loads."""
        path = self._path(name)
        with _explained(aside := path.with_name(f"{path.name}.conflict-{digest_of(content)[:8]}")):
            _write_whole(aside, content)
        return aside

    def agreed(self) -> dict[str, str]:
        """Each file's digest at its last sync."""
        with _explained(self._record), suppress(FileNotFoundError, ValueError, TypeError):
            return dict(json.loads(self._record.read_bytes()))
        return {}

    def record_agreed(self, agreed: Mapping[str, str]) -> None:
        with _explained(self._record):
            _write_whole(self._record, json.dumps(agreed, sort_keys=True).encode())

    def _path(self, name: str) -> Path:
        if not is_valid_name(name):
            raise StorageError(f"{name[:80]!r} is not the name of a persona's file or of {RULES}.")
        return self.data_dir / name


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    unfinished = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Cannot use {path}: {error.strerror}. Check its permissions and the free space."
        ) from None
