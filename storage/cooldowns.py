"""Cooldowns that all processes share."""

from sqlalchemy import bindparam, delete

from storage.database import Connection
from storage.tables import cooldowns
from storage.upsert import upsert

_CLAIM = upsert(cooldowns, only_if=cooldowns.c.until <= bindparam("now")).returning(cooldowns.c.key)


async def claim(db: Connection, key: str, now: float, until: float) -> bool:
    """True for the first caller, and for nobody else before `until`."""
    return await db.row(_CLAIM, key=key, until=until, now=now) is not None


async def release(db: Connection, key: str) -> None:
    await db.run(delete(cooldowns).where(cooldowns.c.key == key))


async def prune(db: Connection, now: float) -> None:
    await db.run(delete(cooldowns).where(cooldowns.c.until <= now))
