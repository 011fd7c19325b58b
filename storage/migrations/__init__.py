"""Alembic migrations. Alembic is slow to import, so it loads only when there is one to run.

A file in `versions/` is named `r<revision>_<what>.py`. Never edit one that has been released.
"""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.engine import URL

from storage.errors import StorageError

FOLDER = Path(__file__).parent


def revisions() -> list[str]:
    return sorted(path.name[1:5] for path in FOLDER.glob("versions/r*.py"))


def needed(revision: str | None) -> bool:
    known = revisions()
    if revision is not None and revision not in known:
        raise StorageError(
            f"The database (format {revision}) was written by a newer Moodring than this one "
            f"(format {known[-1]}). Upgrade Moodring. The database has not been changed."
        )
    return revision != known[-1]


def upgrade_sqlite(path: Path, to: str = "head") -> None:
    # Foreign keys stay off here: altering a table rebuilds it, which would cascade.
    url = URL.create("sqlite", database=str(path))
    with create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        _upgrade(connection, to)
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StorageError(f"Upgrading {path} would leave broken references, so it has not been changed.")
        connection.exec_driver_sql("COMMIT")


async def upgrade_postgres(connect: Callable[[], Awaitable[Any]]) -> None:
    from sqlalchemy.exc import DBAPIError
    from sqlalchemy.ext.asyncio import create_async_engine

    engine = create_async_engine("postgresql+asyncpg://", async_creator=connect, poolclass=NullPool)
    try:
        async with engine.begin() as connection:
            await connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtextextended('migrating', 0))")
            await connection.run_sync(_upgrade, "head")
    except DBAPIError as error:
        raise StorageError(
            f"Cannot create Moodring's tables: {error.orig}. Give it an empty database that its user owns."
        ) from None


def _upgrade(connection: Connection, to: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, to)
