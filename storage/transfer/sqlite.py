"""A SQLite file as one side of a copy."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import Any

import aiosqlite
from sqlalchemy import Boolean, Table
from sqlalchemy.dialects.sqlite import dialect

from storage import migrations
from storage.database import Connection
from storage.engines import sqlite
from storage.engines.sqlite_driver import error_code
from storage.engines.statement import Statements
from storage.errors import StorageError
from storage.tables import metadata
from storage.transfer.copying import Page, column_list, page_rows

BUSY_SECONDS = 30
CACHE_KIB = 65536
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

# Copies run no query that could be wrong, so any other error means damage.
explained = partial(sqlite.explained, otherwise=sqlite.CAUSES[sqlite3.SQLITE_CORRUPT])


class SqliteStore:
    def __init__(self, driver: aiosqlite.Connection, path: Path) -> None:
        self._driver = driver
        self._path = path
        self.db = Connection(
            Statements(dialect()), lambda sql, values, _: driver.execute_fetchall(sql, values)
        )

    async def pages(self, table: Table) -> AsyncIterator[Page]:
        flags = [number for number, column in enumerate(table.columns) if isinstance(column.type, Boolean)]
        with explained(self._path):
            cursor = await self._driver.execute(f'SELECT {column_list(table)} FROM "{table.name}"')
            while rows := await cursor.fetchmany(page_rows(table)):
                yield [_with_booleans(list(row), flags) for row in rows]

    async def add(self, table: Table, page: Page) -> None:
        marks = ", ".join("?" * len(table.columns))
        with explained(self._path):
            await self._driver.executemany(
                f'INSERT INTO "{table.name}" ({column_list(table)}) VALUES ({marks})', page
            )

    async def last_id(self, table: Table) -> int:
        ((last,),) = await self._driver.execute_fetchall(
            f'SELECT max(id) FROM (SELECT max(rowid) AS id FROM "{table.name}" '
            "UNION SELECT seq FROM sqlite_sequence WHERE name = ?)",
            [table.name],
        )
        return last or 0

    async def set_last_id(self, table: Table, last: int) -> None:
        if table.dialect_options["sqlite"]["autoincrement"]:
            await self._driver.execute_fetchall("DELETE FROM sqlite_sequence WHERE name = ?", [table.name])
            await self._driver.execute_fetchall(
                "INSERT INTO sqlite_sequence VALUES (?, ?)", [table.name, last]
            )


@asynccontextmanager
async def sqlite_store(path: Path) -> AsyncIterator[SqliteStore]:
    """Other writers wait until the block ends. Readers see all of its changes, or none."""
    with explained(path):
        async with aiosqlite.connect(path, isolation_level=None, timeout=BUSY_SECONDS) as driver:
            driver.row_factory = sqlite3.Row
            await driver.executescript(
                f"PRAGMA secure_delete = ON; PRAGMA cache_size = -{CACHE_KIB}; BEGIN IMMEDIATE"
            )
            yield SqliteStore(driver, path)
            await driver.commit()


def snapshot(path: Path, target: Path) -> None:
    """Blocking, but writers carry on. The copy keeps the schema version, and has no deleted rows."""
    with explained(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        migrations.needed(revision_of(connection))
        try:
            connection.execute("VACUUM INTO ?", [str(target.absolute())])
        except sqlite3.Error as error:
            if error_code(error) not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise
            raise StorageError(
                f"Cannot copy the database to {target.parent}. Check the disk and its free space."
            ) from None


def is_damaged(path: Path) -> bool:
    """Blocking. A newer schema is not damage: it raises `StorageError`."""
    # Read-only, so that a journal which might still save some of it is left alone.
    uri = f"{path.absolute().as_uri()}?mode=ro"
    with explained(path), closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS)) as connection:
        try:
            if not migrations.needed(revision_of(connection)):
                for table in metadata.sorted_tables:
                    connection.execute(f'SELECT {column_list(table)} FROM "{table.name}" LIMIT 0')
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
        except UnicodeDecodeError:  # SQLite's error quotes a garbled schema
            return True
        except sqlite3.Error as error:
            if error_code(error) in DAMAGE:
                return True
            raise


def revision_of(connection: sqlite3.Connection) -> str | None:
    if not connection.execute("PRAGMA table_info(alembic_version)").fetchall():
        return None
    return next((row[0] for row in connection.execute("SELECT version_num FROM alembic_version")), None)


def _with_booleans(values: list[Any], flags: list[int]) -> tuple[Any, ...]:
    """SQLite stores booleans as integers."""
    for number in flags:
        if values[number] is not None:
            values[number] = bool(values[number])
    return tuple(values)
