"""Faults, counted by the hour, and each process's connections. No row is about a person."""

from sqlalchemy import BigInteger, bindparam, case, cast, delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import connections, faults
from storage.upsert import upsert

_NEW = insert(faults).excluded
_IS_LATER = _NEW.last_at >= faults.c.last_at
_ADD = insert(faults).on_conflict_do_update(
    index_elements=list(faults.primary_key),
    set_={
        "times": faults.c.times + _NEW.times,
        "last_at": case((_IS_LATER, _NEW.last_at), else_=faults.c.last_at),
        "is_over": case((_IS_LATER, _NEW.is_over), else_=faults.c.is_over),
    },
)
_END = update(faults).where(
    faults.c.hour >= bindparam("since"),
    faults.c.part == bindparam("mended"),
    faults.c.last_at <= bindparam("at"),
    ~faults.c.is_over,
)
_BACKDATE = update(faults).where(faults.c.hour > bindparam("since"), faults.c.last_at > bindparam("now"))
_REPORT = upsert(connections)


async def add_faults(
    db: Connection, hour: float, code: str, part: str, *, times: int, last_at: float, is_over: bool
) -> None:
    await db.run(_ADD, hour=hour, code=code, part=part, times=times, last_at=last_at, is_over=is_over)


async def end_faults(db: Connection, part: str, since: float, at: float) -> None:
    """The part worked at this moment, so its earlier faults are over, whichever process had them."""
    await db.run(_END, mended=part, since=since, at=at, is_over=True)


async def backdate_faults(db: Connection, since: float, now: float, to: float) -> None:
    """Those that a clock, by moving back, has left in the future. They would pass for the latest news."""
    await db.run(_BACKDATE, since=since, now=now, last_at=to)


async def faults_since(db: Connection, since: float) -> list[Row]:
    """By code and part. `standing_at` is of the latest that no success has followed, or None."""
    query = select(
        faults.c.code,
        faults.c.part,
        cast(func.sum(faults.c.times), BigInteger).label("times"),
        func.max(faults.c.last_at).label("last_at"),
        func.max(faults.c.last_at).filter(~faults.c.is_over).label("standing_at"),
    )
    return await db.rows(query.where(faults.c.hour >= since).group_by(faults.c.code, faults.c.part))


async def report_connection(db: Connection, worker: int, platform: str, state: str, now: float) -> None:
    await db.run(_REPORT, worker=worker, platform=platform, state=state, at=now)


async def connections_since(db: Connection, since: float) -> list[Row]:
    """The latest report last."""
    return await db.rows(select(connections).where(connections.c.at >= since).order_by(connections.c.at))


async def prune(db: Connection, before: float) -> None:
    await db.run(delete(faults).where(faults.c.last_at < before))
    await db.run(delete(connections).where(connections.c.at < before))
