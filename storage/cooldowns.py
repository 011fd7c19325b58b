"""Cooldowns that all processes share."""

from sqlalchemy import bindparam, delete, or_, select

from storage.database import Connection
from storage.tables import cooldowns
from storage.upsert import upsert

MAX_CLOCK_DIFFERENCE = 60
"""Seconds between two machines' clocks. A cooldown that ends later than this allows was set before a jump."""

_CLAIM = upsert(
    cooldowns, only_if=or_(cooldowns.c.until <= bindparam("now"), cooldowns.c.until > bindparam("latest"))
).returning(cooldowns.c.key)


async def claim(db: Connection, key: str, now: float, until: float) -> bool:
    """True for the first caller, and for nobody else before `until`, unless the clock moves back."""
    latest = until + MAX_CLOCK_DIFFERENCE
    return await db.row(_CLAIM, key=key, until=until, now=now, latest=latest) is not None


async def is_running(db: Connection, key: str, now: float) -> bool:
    return await db.row(select(cooldowns).where(cooldowns.c.key == key, cooldowns.c.until > now)) is not None


async def release(db: Connection, key: str) -> None:
    await db.run(delete(cooldowns).where(cooldowns.c.key == key))


async def prune(db: Connection, now: float) -> None:
    await db.run(delete(cooldowns).where(cooldowns.c.until <= now))
