"""All that is stored about one person: reading it out, and erasing it."""

import asyncio

from sqlalchemy import Table, delete, select, text

from storage import cooldowns as cooldown_queries
from storage import people as people_queries
from storage.database import Connection, Database
from storage.engines.statement import Row
from storage.schema import metadata
from storage.tables import cooldowns, people, turns

PAGE = 500
UNNOTICED_SECONDS = 1
REST_PER_SECOND = 500
# Search data, work in progress, and what names somebody else.
NOT_EXPORTED = {
    "facts": {"terms", "vector"},
    "turns": {"key", "lane", "worker", "attempts", "inbound", "plan", "replies", "progress", "offer"},
    "audit": {"actor"},
}
_SCRUB = "scrub "
_NEVER = 1e18
_SCRUBS_WANTED = select(cooldowns.c.key).where(cooldowns.c.key.startswith(_SCRUB))
_GOODBYE = select(turns.c.id).where(turns.c.lane.is_not(None), turns.c.person_id.is_(None)).limit(1)


async def collect(database: Database, platform: str, member_id: str) -> dict[str, list[Row]]:
    """By table. Any table with a `person_id` is included, so a new one cannot be overlooked."""
    async with database.read() as db:
        if (visitor := await people_queries.find(db, platform, member_id, "")) is None:
            return {}
    tables = [table for table in metadata.sorted_tables if "person_id" in table.c]
    theirs = {table.name: await _rows_of(database, table, visitor.person.id) for table in tables}
    return {people.name: [vars(visitor.person)], **theirs}


async def _rows_of(database: Database, table: Table, person_id: int) -> list[Row]:
    columns = [column for column in table.c if column.name not in NOT_EXPORTED.get(table.name, ())]
    theirs = table.c.person_id == person_id
    async with database.read() as db:
        if "id" not in table.c:
            return await db.rows(select(*columns).where(theirs))
        ids = [row["id"] for row in await db.rows(select(table.c.id).where(theirs).order_by(table.c.id))]
    rows = []
    for start in range(0, len(ids), PAGE):
        page = select(*columns).where(theirs, table.c.id.in_(ids[start : start + PAGE]))
        async with database.read() as db:
            rows += await db.rows(page.order_by(table.c.id))
    return rows


async def erase(db: Connection, person_id: int, dm_place: str) -> None:
    """The foreign keys take the rest. `Scrubber` then finishes the job."""
    dms = select(turns.c.conversation).where(turns.c.person_id == person_id, turns.c.place == dm_place)
    for row in await db.rows(dms.distinct()):
        await db.run(delete(cooldowns).where(cooldowns.c.key.endswith(row["conversation"], autoescape=True)))
    await db.run(delete(people).where(people.c.id == person_id))
    if not db.is_postgres:
        await cooldown_queries.claim(db, f"{_SCRUB}{person_id}", 0, _NEVER)


class Scrubber:
    """Rewrites a SQLite file after an erasure.

    `secure_delete` blanks a deleted row, but not the copies that the write-ahead log holds, nor those left in
    a page's unused space when rows were moved between pages. The wish is stored, so a crash or a long backup
    only puts it off.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._running = asyncio.Lock()
        self._rests_until = 0.0

    async def run_if_wanted(self) -> None:
        seconds = asyncio.get_running_loop().time
        async with self._running:
            if self._database.is_postgres or seconds() < self._rests_until:
                return
            async with self._database.read() as db:
                wanted = [row["key"] for row in await db.rows(_SCRUBS_WANTED)]
                # A goodbye that is yet to be sent still holds a name and an address.
                if not wanted or await db.row(_GOODBYE):
                    return
            start = seconds()
            try:
                await self._scrub(wanted)
            finally:
                # Writers wait meanwhile, so on a large database many erasures have to share one rewrite.
                self._rests_until = seconds() + REST_PER_SECOND * (seconds() - start - UNNOTICED_SECONDS)

    async def _scrub(self, wanted: list[str]) -> None:
        async with self._database.read() as db:
            if not await _empty_log(db):
                return
            await db.run(text("VACUUM"))
            if not await _empty_log(db):
                return
        async with self._database.write() as db:
            await db.run(delete(cooldowns).where(cooldowns.c.key.in_(wanted)))


async def _empty_log(db: Connection) -> bool:
    is_busy = await db.value(text("PRAGMA wal_checkpoint(TRUNCATE)"))
    return not is_busy
