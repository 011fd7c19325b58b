"""Sync personas and rules between machines, through their shared database.

Each file is compared three ways: this folder's copy, the table's, and the one they last agreed on.
"""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path, PurePosixPath
from typing import Literal

from filelock import AsyncFileLock

from bot.rules.rulebook import Rulebook
from personas.errors import PersonaError
from personas.files import id_of, load_persona
from personas.portraits import persona_stem
from personas.versions import FolderLock, Versions
from personas.yaml_files import MAX_YAML_BYTES
from storage import files
from storage.database import Database
from storage.errors import StorageError
from storage.files import ABSENT, PERSONAS, REMOVED, RULES, Folder, Stamp, digest_of

log = logging.getLogger(__name__)

Move = Literal["none", "send", "take", "keep_aside"]


class SharedFiles:
    def __init__(self, database: Database, data_dir: Path) -> None:
        self._database = database
        self._folder = Folder(data_dir)
        self._personas = data_dir / PERSONAS
        self._settled: tuple[dict[str, Stamp], dict[str, str]] | None = None
        self._digests: dict[str, tuple[Stamp, str]] = {}
        self._problems: dict[str, str] = {}

    async def sync(self) -> None:
        """Raises `StorageError` when the database or the whole folder is out of reach."""
        if await self._read_versions() == self._settled:
            return
        async with self._lock_folder():
            stamps, shared = await self._read_versions()
            recorded = await asyncio.to_thread(self._folder.agreed)
            agreed = await asyncio.to_thread(_without_emptied_folder, recorded, stamps, self._personas)
            problems, must_retry = {}, False
            # In this order a persona's picture arrives before the persona does.
            for name in sorted(stamps.keys() | shared.keys()):
                try:
                    own = await self._digest(name, stamps.get(name))
                    must_retry |= not await self._reconcile(name, own, shared.get(name), agreed)
                except (PersonaError, StorageError) as error:
                    problems[name] = str(error)
                    must_retry |= isinstance(error, StorageError)
            if agreed != recorded:
                await asyncio.to_thread(self._folder.record_agreed, agreed)
        for name, problem in problems.items() - self._problems.items():
            log.warning("%s is not shared between machines for now. %s", name, problem)
        self._problems = problems
        self._digests = {name: known for name, known in self._digests.items() if name in stamps}
        # After any change these versions are stale, so the next sync must not be skipped.
        self._settled = None if must_retry or agreed != recorded else (stamps, shared)

    async def _read_versions(self) -> tuple[dict[str, Stamp], dict[str, str]]:
        stamps = await asyncio.to_thread(self._folder.stamps)
        async with self._database.read() as db:
            return stamps, await files.digests(db)

    async def _digest(self, name: str, stamp: Stamp | None) -> str:
        if stamp is None:
            return ABSENT
        if name not in self._digests or self._digests[name][0] != stamp:
            self._digests[name] = stamp, await asyncio.to_thread(lambda: digest_of(self._folder.read(name)))
        return self._digests[name][1]

    async def _reconcile(self, name: str, own: str, shared: str | None, agreed: dict[str, str]) -> bool:
        """False when either copy changed meanwhile, which leaves it for the next round."""
        move = _move(own, shared, agreed.get(name))
        if move == "none":
            agreed[name] = own
            return True
        if move == "send":
            content = await asyncio.to_thread(self._folder.read, name)
            await asyncio.to_thread(self._check, name, content)
            async with self._database.write() as db:
                is_done = await files.swap(db, name, content, was=shared or ABSENT)
        else:
            async with self._database.read() as db:
                content = await files.content_of(db, name)
            await asyncio.to_thread(self._check, name, content)
            is_done = await asyncio.to_thread(self._take, name, content, own, keep_own=move == "keep_aside")
        if is_done:
            agreed[name] = digest_of(content)
        return is_done

    def _take(self, name: str, content: bytes | None, own: str, *, keep_own: bool) -> bool:
        with FolderLock(self._folder.data_dir if name == RULES else self._personas).held():
            current = self._folder.read(name)
            if digest_of(current) != own:
                self._digests.pop(name, None)
                return False
            if keep_own and current is not None:
                aside = self._folder.keep_aside(name, current)
                log.warning(
                    "%s was changed on another machine first. This one's version is now %s.", name, aside
                )
            self._folder.write(name, content)
        return True

    def _check(self, name: str, content: bytes | None) -> None:
        """A file that would break start-up is not synced."""
        if content is not None and len(content) > MAX_YAML_BYTES:
            raise PersonaError(f"It is larger than {MAX_YAML_BYTES // 2**20} MiB. Make it smaller.")
        if content is None or name.lower().endswith((".png", REMOVED)):
            return
        try:
            with tempfile.TemporaryDirectory() as scratch:
                path = Path(scratch, PurePosixPath(name).name)
                path.write_bytes(content)
                (Rulebook if name == RULES else load_persona)(path)
        except PersonaError as error:
            raise PersonaError(str(error).replace(str(path), name)) from None
        except OSError as error:
            raise StorageError(f"Cannot check it: {error.strerror}. Check the temporary folder.") from None

    @asynccontextmanager
    async def _lock_folder(self) -> AsyncIterator[None]:
        """Processes on one machine share a folder, and take turns with it."""
        data_dir = self._folder.data_dir
        try:
            async with AsyncFileLock(data_dir / ".shared.lock", run_in_executor=False):
                yield
        except OSError as error:
            raise StorageError(
                f"Cannot write to the data folder {data_dir}: {error.strerror}. Check its permissions."
            ) from None


def _move(own: str, shared: str | None, agreed: str | None) -> Move:
    """None means that the table (`shared`) or this folder (`agreed`) never had the file."""
    if own == (shared or ABSENT):
        return "none"
    if shared is None or shared == agreed:
        return "send"
    if own in (agreed, ABSENT):
        return "take"
    # Both changed. An edit beats a deletion, and the first edit to be shared beats a later one.
    return "send" if shared == ABSENT else "keep_aside"


def _without_emptied_folder(
    agreed: Mapping[str, str], stamps: Mapping[str, Stamp], personas: Path
) -> dict[str, str]:
    """If all of several personas vanish at once, assume an accident and fetch them again."""
    if any(name != RULES and not name.endswith(REMOVED) for name in stamps):
        return dict(agreed)
    gone = {name: _persona_of(name) for name, digest in agreed.items() if digest and name not in stamps}
    gone.pop(RULES, None)
    lost = {each for each in set(gone.values()) if not _went_on_purpose(each, stamps, personas)}
    if len(lost) < 2:
        return dict(agreed)
    meant = {name for name in gone if gone[name] not in lost}
    return {name: digest for name, digest in agreed.items() if name in stamps or name in meant}


def _persona_of(name: str) -> str:
    return id_of(Path(f"{persona_stem(PurePosixPath(name.replace(REMOVED, '.yaml')))}.yaml"))


def _went_on_purpose(persona_id: str, stamps: Mapping[str, Stamp], personas: Path) -> bool:
    """It was removed, or it is a bundled persona that went back to its original, which needs no files."""
    latest = Versions(personas, persona_id).latest()
    return f"{PERSONAS}/{persona_id}{REMOVED}" in stamps or (latest is not None and not latest.digests)
