"""Move an installation from SQLite to PostgreSQL. The original stays where it is."""

import asyncio
from pathlib import Path

from storage import files
from storage.database import open_database
from storage.engines.sqlite import running_workers
from storage.errors import StorageError
from storage.files import Folder
from storage.transfer.backup import require_sqlite
from storage.transfer.copying import copy_tables, is_empty
from storage.transfer.sqlite import sqlite_store


async def copy_to_postgres(data_dir: Path, url: str) -> dict[str, int]:
    """All or nothing. Open turns stay open, for the next `serve` to finish. Returns each table's rows."""
    path = require_sqlite(data_dir)
    if running_workers(data_dir):
        raise StorageError(
            f"Moodring is running on {path}, and what it stores next would be left behind. Stop it first."
        )
    async with open_database(data_dir, url), open_database(data_dir):
        from storage.transfer.postgres import postgres_store

        contents = await asyncio.to_thread(Folder(data_dir).contents)
        async with sqlite_store(path) as source, postgres_store(url, to_write=True) as target:
            if not await is_empty(target):
                raise StorageError(
                    "That PostgreSQL database already holds Moodring's data. Give an empty one, "
                    "or replace its data with `moodring backup` and `moodring restore`."
                )
            rows = await copy_tables(source, target)
            await files.replace_all(target.db, contents)
            if await files.contents(target.db) != contents:
                raise StorageError("The personas and rules did not arrive whole, so nothing was changed.")
    return rows | {"files": len(contents)}
