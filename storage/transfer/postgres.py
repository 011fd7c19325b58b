"""A PostgreSQL database as one side of a copy."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import asyncpg
from sqlalchemy import Double, Table
from sqlalchemy.dialects.postgresql.asyncpg import dialect

from storage.database import Connection
from storage.engines.statement import Statements
from storage.errors import StorageError
from storage.tables import metadata, people, turns
from storage.transfer.copying import Page, page_rows

LOCK_ATTEMPTS = 100
LOCK_MILLISECONDS = 300
FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, ConnectionError)


class PostgresStore:
    def __init__(self, driver: Any) -> None:
        self._driver = driver
        statements = Statements(dialect(paramstyle="numeric_dollar"))  # type: ignore[no-untyped-call]
        self.db = Connection(statements, lambda sql, values, _: driver.fetch(sql, *values))

    async def pages(self, table: Table) -> AsyncIterator[Page]:
        # Adding zero turns -0.0 into 0.0, as SQLite does.
        columns = (f'"{each.name}"' + " + 0" * isinstance(each.type, Double) for each in table.columns)
        cursor = await self._driver.cursor(f'SELECT {", ".join(columns)} FROM "{table.name}"')
        while rows := await cursor.fetch(page_rows(table)):
            yield [tuple(row) for row in rows]

    async def add(self, table: Table, page: Page) -> None:
        try:
            await self._driver.copy_records_to_table(table.name, records=page, columns=table.columns.keys())
        except (TypeError, OverflowError, asyncpg.DataError, asyncpg.IntegrityConstraintViolationError):
            raise StorageError(
                f"The table {table.name} holds a row that PostgreSQL refuses, so nothing was changed. "
                "Look for a value of the wrong type, or a reference to a row that is gone."
            ) from None

    async def last_id(self, table: Table) -> int:
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence($1, 'id')::regclass)"
        return await self._driver.fetchval(sql, table.name) or 0

    async def set_last_id(self, table: Table, last: int) -> None:
        await self._driver.execute("SELECT setval(pg_get_serial_sequence($1, 'id'), $2)", table.name, last)


@asynccontextmanager
async def postgres_store(url: str, *, to_write: bool) -> AsyncIterator[PostgresStore]:
    """Reading uses a snapshot and blocks nobody. Writing blocks other writers."""
    try:
        driver = await asyncpg.connect(url, timeout=10)
        try:
            async with driver.transaction(isolation="read_committed" if to_write else "repeatable_read"):
                await driver.execute(
                    "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"
                )
                if to_write:
                    await _lock_tables(driver)
                yield PostgresStore(driver)
                if to_write:
                    # Otherwise the planner goes by the rows that were there before.
                    await driver.execute(f"ANALYZE {_names(metadata.sorted_tables)}")
        finally:
            driver.terminate()
    except (*FAILURES, TimeoutError) as error:
        # The error's text may quote a row.
        raise StorageError(
            f"PostgreSQL broke off the copy ({type(error).__name__}). "
            "Check the server's log and its free space, and run the command again."
        ) from None


async def _lock_tables(driver: Any) -> None:
    """A turn may hold one table and want another, so back off before either is killed for a deadlock."""
    tables = sorted(metadata.sorted_tables, key=lambda table: (table is not people, table is not turns))
    await driver.execute(f"SET LOCAL lock_timeout = {LOCK_MILLISECONDS}")
    for _ in range(LOCK_ATTEMPTS):
        try:
            async with driver.transaction():
                await driver.execute(f"LOCK TABLE {_names(tables)} IN EXCLUSIVE MODE")
        except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
            await asyncio.sleep(LOCK_MILLISECONDS / 1000)
        else:
            await driver.execute("SET LOCAL lock_timeout = 0")
            return
    raise StorageError("The database stayed too busy, so nothing was changed. Stop `moodring serve` first.")


def _names(tables: list[Table]) -> str:
    return ", ".join(f'"{table.name}"' for table in tables)
