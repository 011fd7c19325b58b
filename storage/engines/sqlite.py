"""SQLite: one writer, a few readers, and a lock file for each living process."""

import asyncio
import os
import secrets
import sqlite3
from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy.dialects.sqlite import dialect
from sqlalchemy.exc import DBAPIError

from storage import migrations
from storage.data_folder import writing_to
from storage.database import Connection, Database
from storage.engines.sqlite_driver import Driver, error_code
from storage.engines.statement import Statements, Work
from storage.errors import StorageError

READERS = 3
WRITES_BETWEEN_CHECKPOINTS = 100
"""SQLite's own checkpoints are off, because one would flush to the disk in a commit on the event loop."""
LONG_LOG_PAGES = 2000
"""A log this long at a checkpoint may have been kept from starting over."""
MIN_VERSION = (3, 35)  # for RETURNING
PRAGMAS = """
PRAGMA journal_mode = WAL;
PRAGMA journal_size_limit = 16777216;
PRAGMA synchronous = NORMAL;
PRAGMA wal_autocheckpoint = 0;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
"""
CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program",
    sqlite3.SQLITE_LOCKED: "is locked by another program. Close that program",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space",
    sqlite3.SQLITE_READONLY: "is read-only. Check its permissions, or set MOODRING_DATA_DIR",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions, or set MOODRING_DATA_DIR",
    sqlite3.SQLITE_CORRUPT: "is damaged. Bring back a backup with `moodring restore`",
    sqlite3.SQLITE_NOTADB: "is not a SQLite file. Move it away, or use `moodring restore`",
}


class Sqlite(Database):
    is_postgres = False

    def __init__(self, path: Path, busy_seconds: float = 5) -> None:
        self.path = path
        self.worker = secrets.randbits(31)
        self._busy_seconds = busy_seconds
        self._statements = Statements(dialect())
        self._writing = asyncio.Lock()
        self._writes_until_checkpoint = WRITES_BETWEEN_CHECKPOINTS
        self._flusher = Flusher(path.with_name(f"{path.name}-wal"))
        self._readers: asyncio.LifoQueue[Driver] = asyncio.LifoQueue()
        self._closing = AsyncExitStack()

    async def open(self) -> None:
        if sqlite3.sqlite_version_info < MIN_VERSION:
            raise StorageError(
                f"SQLite {sqlite3.sqlite_version} is too old. Use a Python with 3.35 or later."
            )
        with explained(self.path):
            with writing_to(self.path.parent):
                self._take_worker_lock()
                migrating = FileLock(self.path.parent / "workers" / "migrating", mode=0o600).acquire()
            with migrating:
                # SQLite would make it readable by everyone. Its log gets the same permissions.
                with suppress(OSError):
                    self.path.touch(mode=0o600, exist_ok=False)
                self._writer = await self._connect()
                if migrations.needed(await self._revision()):
                    await asyncio.to_thread(migrations.upgrade_sqlite, self.path)
            for _ in range(READERS):
                self._readers.put_nowait(await self._connect())

    async def close(self) -> None:
        await self._closing.aclose()

    @asynccontextmanager
    async def write(self, *, durable: bool = True) -> AsyncIterator[Connection]:
        connection = Connection(self._statements, self._writer.fetch)
        async with self._writing:
            with explained(self.path):
                try:
                    await self._checkpoint_if_due()
                    # A deferred transaction would lose updates to another process.
                    await self._writer.fetch("BEGIN IMMEDIATE", work="short")
                    yield connection
                    await self._writer.commit()
                except BaseException:
                    await self._writer.rollback()
                    raise
        for callback in connection.after_commit:
            callback()
        if durable:
            await self._flusher.flush()
        else:
            await asyncio.sleep(0)  # as in `read`

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        await asyncio.sleep(0)  # quick queries never yield, so a loop of them would starve other tasks
        reader = await self._readers.get()
        try:
            with explained(self.path):
                yield Connection(self._statements, partial(self._read_with, reader))
        finally:
            self._readers.put_nowait(reader)

    async def dead_among(self, workers: Collection[int]) -> set[int]:
        return {worker for worker in workers if not _is_held(self._lock_file(worker))}

    async def _read_with(self, reader: Driver, sql: str, values: list[Any], work: Work) -> Iterable[Any]:
        """A commit empties every page cache but the writer's, so the writer answers when it is free."""
        if work != "query" or not self._writer.is_free:
            return await reader.fetch(sql, values, work)
        rows = self._writer.try_on_loop(sql, values, work)
        return await reader.fetch(sql, values) if rows is None else rows

    async def _checkpoint_if_due(self) -> None:
        """A reader or another process can keep the log from starting over. Then every write tries again."""
        self._writes_until_checkpoint -= 1
        if self._writes_until_checkpoint > 0:
            return
        self._writes_until_checkpoint = WRITES_BETWEEN_CHECKPOINTS
        [(is_busy, pages, _)] = await self._writer.fetch("PRAGMA wal_checkpoint(PASSIVE)")
        if is_busy or pages > LONG_LOG_PAGES:
            self._writes_until_checkpoint = 1

    def _lock_file(self, worker: int) -> Path:
        return self.path.parent / "workers" / f"{worker}.lock"

    def _take_worker_lock(self) -> None:
        """The system drops a lock when its process dies, however it dies."""
        path = self._lock_file(self.worker)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        self._closing.callback(_remove, path)
        self._closing.enter_context(FileLock(path, mode=0o600))

    async def _connect(self) -> Driver:
        driver = await self._closing.enter_async_context(Driver(self.path, self._busy_seconds))
        await driver.run_script(PRAGMAS)
        return driver

    async def _revision(self) -> str | None:
        if not await self._writer.fetch("PRAGMA table_info(alembic_version)"):
            return None
        rows = await self._writer.fetch("SELECT version_num FROM alembic_version")
        return next((row[0] for row in rows), None)


class Flusher:
    """Lets many commits share one flush to the disk.

    With `synchronous = FULL`, the one writer would sit idle through every flush. So a commit only writes
    to the log, and then waits here, outside the writer's lock.
    """

    def __init__(self, log: Path) -> None:
        self._log = log
        self._lock = asyncio.Lock()
        self._begun = self._finished = 0

    async def flush(self) -> None:
        """Return once all that has been committed so far is on the disk."""
        wanted = self._begun + 1  # one that is under way may have missed our commit
        async with self._lock:
            if self._finished < wanted:
                number = self._begun = self._begun + 1
                await asyncio.to_thread(self._sync)
                self._finished = number

    def _sync(self) -> None:
        # Closing a file drops the process's locks on it, but SQLite keeps none on the log.
        try:
            with self._log.open("r+b", buffering=0) as log:
                getattr(os, "fdatasync", os.fsync)(log.fileno())
        except OSError as error:
            raise StorageError(f"Cannot flush {self._log}: {error.strerror}. Check the disk.") from None


@contextmanager
def explained(path: Path, otherwise: str = "") -> Iterator[None]:
    """Turns known errors into `StorageError`. Others propagate, unless `otherwise` gives their cause."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:  # a migration's errors come wrapped
        original = error.orig if isinstance(error, DBAPIError) else error
        if isinstance(original, sqlite3.Error) and (cause := CAUSES.get(error_code(original), otherwise)):
            raise StorageError(f"The database {path} {cause}.") from None
        raise


def running_workers(data_dir: Path) -> int:
    """How many processes have this folder's database open."""
    return sum(_is_held(path) for path in (data_dir / "workers").glob("*.lock"))


def _remove(lock_file: Path) -> None:
    with suppress(OSError):  # on a read-only disk, say, whose own error matters more
        lock_file.unlink()


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, timeout=0):
            pass
    except Timeout:
        return True
    path.unlink(missing_ok=True)
    return False
