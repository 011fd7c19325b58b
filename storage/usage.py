"""Tokens spent, by day, place and purpose."""

from typing import Literal, get_args

from sqlalchemy import BigInteger, bindparam, case, cast, func, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import usage
from storage.upsert import add_up

Purpose = Literal["reading", "replies", "pictures", "summaries", "remarks", "transcription", "speech"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)

_NOTHING = dict.fromkeys(("tokens", "calls", "held", *PURPOSES), 0)
_ADD = add_up(usage, *_NOTHING)
_CLAIMED = usage.c.tokens + usage.c.held
_TOTALS = select(
    cast(func.coalesce(func.sum(_CLAIMED), 0), BigInteger).label("overall"),
    cast(func.coalesce(func.sum(case((usage.c.place == bindparam("place"), _CLAIMED))), 0), BigInteger).label(
        "here"
    ),
).where(usage.c.day == bindparam("day"))


async def add(db: Connection, day: int, place: str, **counts: int) -> None:
    """Takes `tokens`, each purpose's share of them, `calls`, and `held` for calls that are in flight."""
    await db.run(_ADD, day=day, place=place, **_NOTHING | counts)


async def claimed(db: Connection, day: int, place: str) -> tuple[int, int]:
    """Tokens spent or held on one day: overall, and in this place."""
    (row,) = await db.rows(_TOTALS, day=day, place=place)
    return row["overall"], row["here"]


async def since(db: Connection, first_day: int, place: str) -> list[Row]:
    return await db.rows(
        select(usage).where(usage.c.day >= first_day, usage.c.place == place).order_by(usage.c.day)
    )
