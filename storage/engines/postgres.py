"""PostgreSQL: a pool, and an advisory lock for each living process."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import asyncpg
from sqlalchemy.dialects.postgresql.asyncpg import dialect

from storage import migrations
from storage.database import Connection, Database
from storage.engines.statement import Statements
from storage.errors import StorageError

POOL_SIZE = 10
WORKER_LOCKS = 0x4D4F4F44  # the first half of each worker's lock key
LIVING_WORKERS = f"""
SELECT objid FROM pg_locks
WHERE locktype = 'advisory' AND granted AND classid = {WORKER_LOCKS} AND objsubid = 2
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
# So that the server notices a machine that vanished, and frees its locks, within half a minute.
KEEPALIVES = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
OUTAGES = (
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.InternalClientError,
    asyncpg.InterfaceError,
    OSError,
)
REFUSALS = (
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    asyncpg.InsufficientPrivilegeError,
)


class Postgres(Database):
    is_postgres = True

    def __init__(self, url: str) -> None:
        self.worker = secrets.randbits(31)
        self._url = url
        self._statements = Statements(dialect(paramstyle="numeric_dollar"))  # type: ignore[no-untyped-call]
        self._pool: Any = None
        self._lock_holder: Any = None
        self._missing: set[int] = set()
        self._checking = asyncio.Lock()

    async def open(self) -> None:
        with _explained():
            try:
                await self._take_worker_lock()
            except ValueError:
                raise StorageError(
                    "MOODRING_DATABASE_URL should look like postgresql://user:password@host:5432/database."
                ) from None
            if migrations.needed(await self._revision()):
                await migrations.upgrade_postgres(lambda: asyncpg.connect(self._url, timeout=10))
            self._pool = await asyncpg.create_pool(
                self._url, min_size=0, max_size=POOL_SIZE, timeout=10, command_timeout=60, reset=_skip_reset
            )

    async def close(self) -> None:
        for held in (self._pool, self._lock_holder):
            if held is not None:
                held.terminate()

    @asynccontextmanager
    async def write(self, *, durable: bool = True) -> AsyncIterator[Connection]:
        with _explained():
            async with self._pool.acquire() as driver, driver.transaction():
                yield (connection := self._wrap(driver))
        for callback in connection.after_commit:
            callback()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        with _explained():
            async with self._pool.acquire() as driver:
                yield self._wrap(driver)

    async def dead_among(self, workers: Collection[int]) -> set[int]:
        """A restart drops every lock, so a worker is dead only if two checks in a row miss it."""
        async with self._checking:
            earlier, self._missing = self._missing, set()
            with _explained():
                if self._lock_holder.is_closed():
                    earlier = set()
                    await self._take_worker_lock()
                try:
                    living = {row["objid"] for row in await self._lock_holder.fetch(LIVING_WORKERS)}
                except TimeoutError:  # the server may have vanished in a failover, and our lock with it
                    self._lock_holder.terminate()
                    raise
            self._missing = set(workers) - living
            return self._missing & earlier

    def _wrap(self, driver: Any) -> Connection:
        return Connection(self._statements, lambda sql, values, _: driver.fetch(sql, *values))

    async def _take_worker_lock(self) -> None:
        holder = await asyncpg.connect(self._url, timeout=10, command_timeout=30)
        try:
            await holder.execute(KEEPALIVES)
            await holder.execute("SELECT pg_advisory_lock($1, $2)", WORKER_LOCKS, self.worker)
        except BaseException:
            holder.terminate()
            raise
        self._lock_holder = holder

    async def _revision(self) -> str | None:
        try:
            revision: str | None = await self._lock_holder.fetchval("SELECT version_num FROM alembic_version")
        except asyncpg.UndefinedTableError:
            return None
        return revision


async def _skip_reset(_: Any) -> None:
    """Pooled connections keep no session state, so the usual reset would be a wasted round trip."""


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except REFUSALS as error:
        raise StorageError(f"PostgreSQL refused: {error}. Check MOODRING_DATABASE_URL.") from None
    except OUTAGES as error:
        raise StorageError(
            f"PostgreSQL is not available ({type(error).__name__}). "
            "Check that it is running, and that MOODRING_DATABASE_URL is right."
        ) from None
