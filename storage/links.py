"""Link codes, and moving rows from one person to another. Lock both people first."""

from sqlalchemy import ColumnElement, Table, delete, insert, select, update

from storage import people
from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope, owned
from storage.people import Person
from storage.tables import (
    accounts,
    audit,
    characters,
    checkins,
    descriptions,
    events,
    facts,
    follow_ups,
    former_numbers,
    ledger,
    link_codes,
    messages,
    reminders,
    scene_notes,
    scenes,
    summaries,
    turns,
    visits,
)
from storage.tables import people as people_table
from storage.upsert import upsert

_BY_ACCOUNT = (
    messages,
    facts,
    events,
    summaries,
    descriptions,
    follow_ups,
    reminders,
    turns,
    scenes,
    scene_notes,
    characters,
    former_numbers,
)


async def save_code(db: Connection, account_id: int, digest: str, now: float, until: float) -> None:
    """An account has one code at a time."""
    await db.run(delete(link_codes).where(link_codes.c.until <= now))
    await db.run(upsert(link_codes), account_id=account_id, digest=digest, until=until)


async def account_with_code(db: Connection, digest: str, now: float) -> Row | None:
    query = select(accounts).join(link_codes).where(link_codes.c.digest == digest, link_codes.c.until > now)
    return await db.row(query)


async def cancel_code(db: Connection, digest: str) -> None:
    await db.run(delete(link_codes).where(link_codes.c.digest == digest))


async def accounts_of(db: Connection, person_id: int) -> list[Row]:
    return await db.rows(select(accounts).where(owned(accounts, Scope(person_id))).order_by(accounts.c.id))


async def lock_accounts(db: Connection, among: list[Row]) -> None:
    """The lock that `people.meet` takes, so that no message is stored under the old person."""
    for account in among:
        await people.lock_account(db, account["platform"], account["member_id"])


async def have_open_turns(db: Connection, among: list[Row]) -> bool:
    """An open turn has already read its person's id, so its account must not move."""
    query = select(turns.c.id).where(
        turns.c.lane.is_not(None),
        turns.c.kind != "command",
        turns.c.account_id.in_([account["id"] for account in among]),
    )
    return await db.row(query.limit(1)) is not None


async def move_ledger(db: Connection, old: int, new: int, persona_id: str) -> None:
    await _move(db, ledger, old, new, ledger.c.persona_id == persona_id)


async def absorb(db: Connection, kept: Person, gone: Person) -> None:
    """Moves everything but the bonds and the purse, which the rules have to merge."""
    await _cancel_codes(db, kept.id, gone.id)
    for account in await accounts_of(db, gone.id):
        await db.run(insert(former_numbers), number=gone.id, account_id=account["id"], person_id=kept.id)
    for table in (accounts, audit, *_BY_ACCOUNT):
        await _move(db, table, gone.id, kept.id)
    known = {row["place"]: row for row in await _rows_of(db, visits, kept.id)}
    for visit in await _rows_of(db, visits, gone.id):
        own = known.get(visit["place"], {})
        await db.run(
            upsert(visits),
            **{name: own.get(name) or value for name, value in visit.items()} | {"person_id": kept.id},
        )
    if not await _rows_of(db, checkins, kept.id):
        await _move(db, checkins, gone.id, kept.id)
    created_at = min(kept.created_at, gone.created_at)
    await db.run(update(people_table).where(people_table.c.id == kept.id), created_at=created_at)
    await db.run(delete(people_table).where(people_table.c.id == gone.id))


async def places_visited(db: Connection, person_id: int) -> list[str]:
    return [visit["place"] for visit in await _rows_of(db, visits, person_id)]


async def split_off(db: Connection, account: Row, servers: list[str], dm_place: str, now: float) -> Person:
    """Make the account a new person, who takes what was said through it, and the visits to `servers`."""
    old = account["person_id"]
    await _cancel_codes(db, old)
    new = await db.value(insert(people_table).returning(people_table.c.id), created_at=now)
    await _move(db, accounts, old, new, accounts.c.id == account["id"])
    for table in _BY_ACCOUNT:
        await _move(db, table, old, new, table.c.account_id == account["id"])
    for table in (visits, audit):
        await _move(db, table, old, new, table.c.place.in_(servers))
    for visit in await _rows_of(db, visits, old):
        if visit["place"] == dm_place:  # both people still have DMs
            await db.run(insert(visits), **visit | {"person_id": new})
    for checkin in await _rows_of(db, checkins, old):
        if checkin["inbound"]["address"]["platform"] == account["platform"]:
            await _move(db, checkins, old, new)
    person = await people.lock(db, new)
    assert person is not None
    return person


async def _cancel_codes(db: Connection, *person_ids: int) -> None:
    theirs = select(accounts.c.id).where(accounts.c.person_id.in_(person_ids))
    await db.run(delete(link_codes).where(link_codes.c.account_id.in_(theirs)))


async def _rows_of(db: Connection, table: Table, person_id: int) -> list[Row]:
    return await db.rows(select(table).where(owned(table, Scope(person_id))))


async def _move(db: Connection, table: Table, old: int, new: int, *only: ColumnElement[bool]) -> None:
    await db.run(update(table).where(owned(table, Scope(old)), *only).values(person_id=new))
