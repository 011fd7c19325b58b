"""One SQLite connection, used from the event loop when that is quick, and from its own thread otherwise.

A hand-off to a thread costs several times what an indexed lookup does, and the writer's lock is held while
the answer waits its turn on the loop. So the loop itself runs short statements. Waits for a lock, checkpoints
and long queries go to the thread. The loop flushes only the log's header, after another process's checkpoint.
"""

import sqlite3
from collections.abc import Awaitable, Iterable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, Self, TypeVar

import aiosqlite

from storage.engines.statement import Work

QUERY_SECONDS = 0.002
"""A query that takes longer on the loop is stopped, and starts again on the thread."""
STEPS_BETWEEN_CHECKS = 250
_BELONGS_ON_THREAD = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_INTERRUPT)

Result = TypeVar("Result")


class Driver:
    """For one task at a time."""

    def __init__(self, path: Path, busy_seconds: float) -> None:
        self._connection = sqlite3.connect(
            path, timeout=busy_seconds, isolation_level=None, check_same_thread=False
        )
        self._connection.row_factory = sqlite3.Row
        self._thread = aiosqlite.Connection(lambda: self._connection, iter_chunk_size=1)
        self._busy_pragma = f"PRAGMA busy_timeout = {busy_seconds * 1000:.0f}"
        self._is_thread_idle = True
        self._waits_for_locks = True
        self._commits_on_thread = True

    async def __aenter__(self) -> Self:
        await self._thread
        return self

    async def __aexit__(self, *_: object) -> None:
        self._is_thread_idle = False
        await self._thread.close()

    @property
    def is_free(self) -> bool:
        """Another task may use `try_on_loop` for a query now, and will see only what is committed."""
        return self._is_thread_idle and not self._connection.in_transaction

    def try_on_loop(self, sql: str, values: Sequence[Any], work: Work) -> list[Any] | None:
        """None if it needs the thread."""
        try:
            return self._on_loop(sql, values, may_stop=work == "query")
        except sqlite3.OperationalError as error:
            if error_code(error) not in _BELONGS_ON_THREAD:
                raise
            return None

    async def fetch(self, sql: str, values: Sequence[Any] = (), work: Work = "any") -> Iterable[Any]:
        if (
            work != "any"
            and self._is_thread_idle
            and (rows := self.try_on_loop(sql, values, work)) is not None
        ):
            return rows
        if not self._waits_for_locks:
            self._waits_for_locks = True
            await self._on_thread(self._thread.execute_fetchall(self._busy_pragma))
        return await self._on_thread(self._thread.execute_fetchall(sql, values))

    async def run_script(self, script: str) -> None:
        await self._on_thread(self._thread.executescript(script))

    async def commit(self) -> None:
        """After only short statements, a commit appends a few pages to the log, in the system's cache."""
        if self._commits_on_thread:
            await self._on_thread(self._thread.commit())
        else:
            self._connection.commit()
        self._commits_on_thread = False

    async def rollback(self) -> None:
        await self._on_thread(self._thread.rollback())

    def _on_loop(self, sql: str, values: Sequence[Any], *, may_stop: bool) -> list[Any]:
        """Only a query may be stopped: stopping a change would roll its whole transaction back."""
        if self._waits_for_locks:
            self._connection.execute("PRAGMA busy_timeout = 0")
            self._waits_for_locks = False
        if may_stop:
            deadline = perf_counter() + QUERY_SECONDS
            self._connection.set_progress_handler(lambda: perf_counter() > deadline, STEPS_BETWEEN_CHECKS)
        try:
            return self._connection.execute(sql, values).fetchall()
        finally:
            self._connection.set_progress_handler(None, 0)

    async def _on_thread(self, call: Awaitable[Result]) -> Result:
        # A cancelled task leaves its statement running. Later ones then queue behind it, until one returns.
        self._is_thread_idle, self._commits_on_thread = False, True
        result = await call
        self._is_thread_idle = True
        return result


def error_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
