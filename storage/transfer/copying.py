"""Copy every table from one database to another, of either engine, and verify the copy."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from sqlalchemy import Table, delete, select

from storage.database import Connection
from storage.errors import StorageError
from storage.tables import characters, files, metadata

PAGE_ROWS = 2000
PAGE_CHARACTERS = 10
# Parents first. The files are not copied as rows, since on SQLite only the data folder has them.
TABLES = [table for table in metadata.sorted_tables if table is not files]

Page = Sequence[tuple[Any, ...]]


class Store(Protocol):
    """One open transaction, on a connection of its own that has no time limit."""

    db: Connection

    def pages(self, table: Table) -> AsyncIterator[Page]:
        """Every row, in any order. Equal data gives equal values on both engines."""

    async def add(self, table: Table, page: Page) -> None: ...

    async def last_id(self, table: Table) -> int:
        """The highest id ever given out, even if its row is gone."""

    async def set_last_id(self, table: Table, last: int) -> None: ...


@dataclass
class Checksum:
    rows: int = 0
    total: int = 0
    """A sum of hashes, so that the order of the rows does not matter."""

    def add(self, page: Page) -> None:
        self.rows += len(page)
        self.total += sum(int.from_bytes(hashlib.sha256(ascii(row).encode()).digest()) for row in page)


async def copy_tables(source: Store, target: Store) -> dict[str, int]:
    """Into empty tables. Each is read back and compared. Returns the number of rows in each."""
    counts = {}
    for table in TABLES:
        sent, arrived = Checksum(), Checksum()
        async for page in source.pages(table):
            sent.add(page)
            await target.add(table, page)
        async for page in target.pages(table):
            arrived.add(page)
        if sent != arrived:
            raise StorageError(
                f"The copy of the table {table.name} differs from the original, so nothing was changed. "
                "Check that no trigger or other program alters it."
            )
        # Running processes remember ids, so none may ever be given out a second time.
        if table.autoincrement_column is not None and (
            last := max(await source.last_id(table), await target.last_id(table))
        ):
            await target.set_last_id(table, last)
        counts[table.name] = sent.rows
    return counts


async def is_empty(store: Store) -> bool:
    for table in metadata.sorted_tables:
        if await store.db.row(select(*table.primary_key).limit(1)):
            return False
    return True


async def clear(store: Store) -> None:
    for table in reversed(TABLES):
        await store.db.run(delete(table))


def page_rows(table: Table) -> int:
    """A character's row may be near a megabyte."""
    return PAGE_CHARACTERS if table is characters else PAGE_ROWS


def column_list(table: Table) -> str:
    return ", ".join(f'"{column.name}"' for column in table.columns)
