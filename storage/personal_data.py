"""All that is stored about one person: reading it out, and erasing it."""

import asyncio

from sqlalchemy import Table, delete, exists, or_, select, text

from storage import boards, bonds, history, links, overheard, turn_log
from storage import cooldowns as cooldown_queries
from storage import people as people_queries
from storage import turns as turn_queries
from storage.database import Connection, Database
from storage.engines.statement import Row
from storage.memory import descriptions
from storage.memory import summaries as summary_queries
from storage.owner import Scope, owned
from storage.tables import (
    accounts,
    cooldowns,
    events,
    facts,
    follow_ups,
    metadata,
    people,
    reminders,
    scene_notes,
    scenes,
    summaries,
    turns,
)

PAGE = 500
UNNOTICED_SECONDS = 1
WAIT_PER_SLOW_SECOND = 500
# Search data, work in progress, and what names somebody else.
NOT_EXPORTED = {
    "facts": {"terms", "vector"},
    "turns": {"key", "lane", "worker", "attempts", "inbound", "plan", "replies", "progress", "offer"},
    "audit": {"actor"},
}
_SCRUB = "scrub "
_NEVER = 1e18
_SCRUBS_WANTED = select(cooldowns.c.key).where(cooldowns.c.key.startswith(_SCRUB))
# A draft's turn belongs to no person either, but is a trace only once its account has gone.
_IS_TRACE = or_(turns.c.kind != "draft", ~exists().where(accounts.c.id == turns.c.account_id))
_UNSENT_FORGET = (
    select(turns.c.id)
    .where(turns.c.lane.is_not(None), turns.c.person_id.is_(None), turns.c.kind != "remark", _IS_TRACE)
    .limit(1)
)


async def collect(database: Database, platform: str, member_id: str) -> dict[str, list[Row]]:
    """By table. Any table with a `person_id` is included, so a new one cannot be overlooked."""
    async with database.read() as db:
        if (visitor := await people_queries.find(db, platform, member_id, "")) is None:
            return {}
    tables = [table for table in metadata.sorted_tables if "person_id" in table.c]
    theirs = {table.name: await _rows_of(database, table, visitor.person.id) for table in tables}
    async with database.read() as db:
        theirs |= await _overhearing_of(db, theirs[accounts.name])
    return {people.name: [vars(visitor.person)], **theirs}


async def _overhearing_of(db: Connection, own_accounts: list[Row]) -> dict[str, list[Row]]:
    """These two tables go by account, and have no `person_id`."""
    lines, opt_outs = [], []
    for account in own_accounts:
        member = {name: account[name] for name in ("platform", "member_id")}
        lines += await overheard.of_member(db, **member)
        opt_outs += [member] if await overheard.has_opted_out(db, **member) else []
    return {"overheard": lines, "overhearing_opt_outs": opt_outs}


async def _rows_of(database: Database, table: Table, person_id: int) -> list[Row]:
    columns = [column for column in table.c if column.name not in NOT_EXPORTED.get(table.name, ())]
    theirs = owned(table, Scope(person_id))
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


async def erase_talk(db: Connection, scope: Scope) -> None:
    """Erases messages, all that was remembered, and appraisals. Turns in flight are cancelled."""
    await turn_queries.erase(db, scope)
    await summary_queries.discard_shared(db, scope)
    await history.erase(db, scope)
    for table in (facts, events, summaries, follow_ups, reminders, scenes, scene_notes):
        await db.run(delete(table).where(owned(table, scope)))
    await descriptions.erase(db, scope.person_id, scope.place)
    await boards.leave(db, scope.person_id, scope.place)
    if scope.place is not None:
        await bonds.forget_reasons(db, scope.person_id, scope.place)


async def erase_overheard(db: Connection, person_id: int, now: float) -> None:
    for account in await links.accounts_of(db, person_id):
        await overheard.erase_member(db, account["platform"], account["member_id"], now)


async def set_overhearing(db: Connection, person_id: int, now: float, *, is_allowed: bool) -> None:
    """For all of their accounts. Opting out erases what is already held."""
    for account in await links.accounts_of(db, person_id):
        change = overheard.opt_in if is_allowed else overheard.opt_out
        await change(db, account["platform"], account["member_id"])
    if not is_allowed:
        await erase_overheard(db, person_id, now)


async def share_opt_out(db: Connection, person_id: int, now: float) -> None:
    """After a link, one account's opt-out covers them all."""
    for account in await links.accounts_of(db, person_id):
        if await overheard.has_opted_out(db, account["platform"], account["member_id"]):
            await set_overhearing(db, person_id, now, is_allowed=False)
            return


async def erase_person(db: Connection, person_id: int, dm_place: str, now: float) -> None:
    """Foreign keys delete all their other rows. On SQLite, `Scrubber` then clears the file's free space."""
    dms = select(turns.c.conversation).where(owned(turns, Scope(person_id, place=dm_place)))
    for row in await db.rows(dms.distinct()):
        await db.run(delete(cooldowns).where(cooldowns.c.key.endswith(row["conversation"], autoescape=True)))
    for account in await db.rows(select(accounts).where(owned(accounts, Scope(person_id)))):
        await turn_log.withdraw_offers_about(db, account["platform"], account["member_id"])
    await erase_overheard(db, person_id, now)
    await summary_queries.discard_shared(db, Scope(person_id))
    await turn_queries.keep_keys_of(db, person_id, now)
    await db.run(delete(people).where(people.c.id == person_id))
    if not db.is_postgres:
        await cooldown_queries.claim(db, f"{_SCRUB}{person_id}", 0, _NEVER)


class Scrubber:
    """Rewrites a SQLite file after an erasure.

    `secure_delete` blanks a deleted row, but not the copies that the write-ahead log holds, nor those left in
    a page's unused space when rows were moved between pages. The request for a rewrite is stored, so a crash
    or a long backup only delays it.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._running = asyncio.Lock()
        self._next_allowed_at = 0.0

    async def run_if_wanted(self) -> None:
        seconds = asyncio.get_running_loop().time
        async with self._running:
            if self._database.is_postgres or seconds() < self._next_allowed_at:
                return
            async with self._database.read() as db:
                wanted = [row["key"] for row in await db.rows(_SCRUBS_WANTED)]
                # The unsent answer to `/forget` still holds a name and an address, so wait for it.
                if not wanted or await db.row(_UNSENT_FORGET):
                    return
            start = seconds()
            try:
                await self._scrub(wanted)
            finally:
                # A rewrite blocks writers, so a large database is rewritten less often: after a
                # 10-second rewrite, the next waits about 75 minutes.
                self._next_allowed_at = seconds() + WAIT_PER_SLOW_SECOND * (
                    seconds() - start - UNNOTICED_SECONDS
                )

    async def _scrub(self, wanted: list[str]) -> None:
        async with self._database.read() as db:
            if not await _truncate_wal(db):
                return
            await db.run(text("VACUUM"))
            if not await _truncate_wal(db):
                return
        async with self._database.write() as db:
            await db.run(delete(cooldowns).where(cooldowns.c.key.in_(wanted)))


async def _truncate_wal(db: Connection) -> bool:
    is_busy = await db.value(text("PRAGMA wal_checkpoint(TRUNCATE)"))
    return not is_busy
