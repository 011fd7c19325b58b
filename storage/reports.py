"""The queries behind a person's page in the dashboard."""

from collections.abc import Sequence

from sqlalchemy import BigInteger, ColumnElement, Double, Table, func, literal, or_, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope, owned
from storage.tables import accounts, audit, former_numbers, ledger, messages, turns


async def accounts_of(db: Connection, person_ids: Sequence[int]) -> list[Row]:
    """Oldest first."""
    return await db.rows(select(accounts).where(accounts.c.person_id.in_(person_ids)).order_by(accounts.c.id))


async def former_numbers_of(db: Connection, person_ids: Sequence[int]) -> list[Row]:
    query = select(*former_numbers.c["person_id", "number"]).where(former_numbers.c.person_id.in_(person_ids))
    return await db.rows(query.distinct().order_by(former_numbers.c.number))


async def ledger_page(
    db: Connection, scope: Scope, limit: int, before: int | None, least_decay: float
) -> list[Row]:
    wanted = [or_(ledger.c.rule != "decay", func.abs(ledger.c.change) >= float(least_decay))]
    if before:
        wanted.append(ledger.c.id < literal(before, BigInteger))
    return await _latest(db, ledger, scope, limit, *wanted)


async def joined_ledger(
    db: Connection, scope: Scope, limit: int, least_decay: float, *, edge: int | None, is_newer: bool
) -> list[Row]:
    """The rows past the id `edge`, nearest first. Each run of decay is one row, or none if it is too small.

    A row has the id, time and score of its last entry, the `first_id` of its first, and under `since` the
    time of the entry before that.
    """
    outward, theirs = (ledger.c.id if is_newer else ledger.c.id.desc()), [owned(ledger, scope)]
    is_decay, beyond = ledger.c.rule == "decay", []
    if edge:
        start = literal(edge, BigInteger)
        beyond = [ledger.c.id > start if is_newer else ledger.c.id < start]
        theirs.append(ledger.c.id >= start if is_newer else ledger.c.id < start)
    # Reading stops at an entry that is not decay, so no run is cut and the rest of the ledger is not read.
    others = select(ledger.c.id).where(*theirs, *beyond, ~is_decay).order_by(outward)
    if stop := await db.row(others.offset(limit).limit(1)):
        end = literal(stop["id"], BigInteger)
        theirs.append(ledger.c.id <= end if is_newer else ledger.c.id >= end)
    steps = (
        select(
            *ledger.c["id", "change"],
            is_decay.label("is_decay"),
            func.count().filter(~is_decay).over(order_by=ledger.c.id).label("run"),
            func.coalesce(func.lag(ledger.c.at).over(order_by=ledger.c.id), ledger.c.at).label("since"),
        )
        .where(*theirs)
        .subquery()
    )
    runs = (
        select(
            func.min(steps.c.id).label("first_id"),
            func.max(steps.c.id).label("id"),
            func.min(steps.c.since).label("since"),
            func.sum(steps.c.change, type_=Double).label("change"),
        )
        .where(*([steps.c.id != literal(edge, BigInteger)] if edge else []))
        .group_by(steps.c.run, steps.c.is_decay)
        .subquery()
    )
    rows = select(runs, *ledger.c["at", "rule", "score", "place"]).join(ledger, ledger.c.id == runs.c.id)
    visible = rows.where(or_(~is_decay, func.abs(runs.c.change) >= float(least_decay)))
    return await db.rows(visible.order_by(outward).limit(limit))


async def arc(db: Connection, scope: Scope, limit: int) -> list[Row]:
    return await _latest(db, turns, scope, limit, turns.c.valence.is_not(None), turns.c.emotion != "fiction")


async def talk(db: Connection, scope: Scope, limit: int) -> list[Row]:
    return await _latest(db, messages, scope, limit)


async def actions_on(db: Connection, person_id: int, limit: int) -> list[Row]:
    return await _latest(db, audit, Scope(person_id), limit)


async def _latest(
    db: Connection, table: Table, scope: Scope, limit: int, *conditions: ColumnElement[bool]
) -> list[Row]:
    """Newest first."""
    theirs = select(table).where(owned(table, scope), *conditions)
    return await db.rows(theirs.order_by(table.c.id.desc()).limit(limit))
