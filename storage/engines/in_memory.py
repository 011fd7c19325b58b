"""A small database that never touches the disk, and that can be saved as text and opened again."""

import asyncio
import json
import sqlite3
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from sqlalchemy import delete, func, select
from sqlalchemy.dialects.sqlite import dialect
from sqlalchemy.schema import CreateTable

from storage.database import Connection, Database
from storage.engines.statement import Statements, Work
from storage.tables import ledger, messages, metadata, turns

MAX_SAVED_CHARACTERS = 1_000_000
"""A few hundred ordinary exchanges."""

_STATEMENTS = Statements(dialect())


class InMemory(Database):
    """It holds one conversation, so it needs no indexes, and its statements run on the event loop."""

    is_postgres = False
    worker = 1

    def __init__(self, saved: str = "") -> None:
        """`saved` comes from `save`, under the same schema."""
        self._saved = saved
        self._writing = asyncio.Lock()
        self._connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row

    async def open(self) -> None:
        await asyncio.to_thread(self._load)

    async def close(self) -> None:
        self._connection.close()

    async def save(self) -> str:
        """A conversation that has grown too long loses its older half."""
        saved = await asyncio.to_thread(self._dump)
        if len(saved) <= MAX_SAVED_CHARACTERS:
            return saved
        async with self.write() as db:
            for table in (messages, turns, ledger):
                middle = select(func.avg(table.c.id)).correlate(None).scalar_subquery()
                await db.run(delete(table).where(table.c.id < middle))
        return await asyncio.to_thread(self._dump)

    @asynccontextmanager
    async def write(self, *, durable: bool = True) -> AsyncIterator[Connection]:
        connection = Connection(_STATEMENTS, self._fetch)
        async with self._writing:
            with self._connection:  # commits, or rolls back
                self._connection.execute("BEGIN")
                yield connection
        for callback in connection.after_commit:
            callback()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        await asyncio.sleep(0)  # no statement yields, so a loop of them would starve other tasks
        yield Connection(_STATEMENTS, self._fetch)

    async def dead_among(self, workers: Collection[int]) -> set[int]:
        return set()

    async def _fetch(self, sql: str, values: list[Any], work: Work) -> Iterable[Any]:
        return self._connection.execute(sql, values).fetchall()

    def _load(self) -> None:
        self._connection.executescript(_schema())
        saved = json.loads(self._saved or "{}")
        for name, table in metadata.tables.items():
            marks = ", ".join("?" * len(table.columns))
            rows = ([_decoded(value) for value in row] for row in saved.get(name, ()))
            self._connection.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
        self._connection.execute("PRAGMA foreign_keys = ON")

    def _dump(self) -> str:
        rows = {name: self._connection.execute(f"SELECT * FROM {name}") for name in metadata.tables}
        return json.dumps({name: [[*map(_encoded, row)] for row in found] for name, found in rows.items()})


@cache
def _schema() -> str:
    return ";".join(str(CreateTable(table).compile(dialect=dialect())) for table in metadata.tables.values())


def _encoded(value: Any) -> Any:
    """JSON has no bytes, and no column holds a list."""
    return [b64encode(value).decode()] if isinstance(value, bytes) else value


def _decoded(value: Any) -> Any:
    return b64decode(value[0]) if isinstance(value, list) else value
