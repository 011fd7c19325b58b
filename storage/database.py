"""The database interface that both engines implement."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import ClauseElement

from storage.data_folder import make_private
from storage.engines.statement import Row, Statements, Work
from storage.errors import StorageError

SQLITE_FILE = "moodring.db"

Fetch = Callable[[str, list[Any], Work], Awaitable[Iterable[Any]]]


class Connection:
    """Runs Core statements. Keywords fill bound parameters, or the columns of an insert or an update."""

    def __init__(self, statements: Statements, fetch: Fetch) -> None:
        self._statements = statements
        self._fetch = fetch
        self.is_postgres = statements.dialect.name == "postgresql"
        self.after_commit: list[Callable[[], object]] = []
        self.queued_lanes: list[str] = []
        """Where this transaction has added or moved turns, for its owner to wake."""

    async def rows(self, clause: ClauseElement, /, **values: Any) -> list[Row]:
        statement = self._statements.get(clause, tuple(values))
        return statement.decode(await self._fetch(*statement.bind(values), statement.work))

    async def run(self, clause: ClauseElement, /, **values: Any) -> None:
        await self.rows(clause, **values)

    async def row(self, clause: ClauseElement, /, **values: Any) -> Row | None:
        return next(iter(await self.rows(clause, **values)), None)

    async def value(self, clause: ClauseElement, /, **values: Any) -> Any:
        row = await self.row(clause, **values)
        return next(iter(row.values())) if row else None

    async def lock(self, name: str) -> None:
        """An advisory lock until the transaction ends. SQLite has one writer, so it needs none."""
        if self.is_postgres:
            await self._fetch("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [name], "any")


class Database(ABC):
    """Never open one connection while holding another: the pools are small, and SQLite has one writer."""

    is_postgres: bool
    worker: int
    """This process's id. Other processes check it with `dead_among`."""

    @abstractmethod
    def write(self, *, durable: bool = True) -> AbstractAsyncContextManager[Connection]:
        """A transaction, on the disk when the block ends. Lock a person before changing what is theirs.

        Without `durable` it survives a kill, but a power cut may lose it until the next durable commit.
        Use that for work that can be redone, and that nobody has seen yet.
        """

    @abstractmethod
    def read(self) -> AbstractAsyncContextManager[Connection]: ...

    @abstractmethod
    async def dead_among(self, workers: Collection[int]) -> set[int]: ...

    @abstractmethod
    async def open(self) -> None:
        """Connect, and bring the schema up to date."""

    @abstractmethod
    async def close(self) -> None: ...


@asynccontextmanager
async def open_database(data_dir: Path, url: str = "") -> AsyncIterator[Database]:
    database = _engine(data_dir, url)
    make_private(data_dir)
    try:
        await database.open()
        yield database
    finally:
        await database.close()


def _engine(data_dir: Path, url: str) -> Database:
    if not url:
        from storage.engines.sqlite import Sqlite

        return Sqlite(data_dir / SQLITE_FILE)
    if not url.startswith(("postgresql://", "postgres://")):
        raise StorageError("MOODRING_DATABASE_URL must start with postgresql://. Leave it empty for SQLite.")
    try:
        from storage.engines.postgres import Postgres
    except ImportError:
        raise StorageError("PostgreSQL needs the postgres extra: pip install '.[postgres]'.") from None
    return Postgres(url)
