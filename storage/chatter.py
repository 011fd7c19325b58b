"""Each chatty channel's state, and its timer. A row names no member, and holds nobody's words."""

from typing import Any

from sqlalchemy import bindparam, delete, or_, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import chatter, turns
from storage.upsert import upsert

_GET = select(chatter).where(chatter.c.place == bindparam("place"), chatter.c.channel == bindparam("channel"))
_SAVE = upsert(chatter)
_DUE = select(chatter.c.address).where(chatter.c.due_at <= bindparam("now"))
_DISTRESS = select(turns.c.at, turns.c.route).where(
    turns.c.at >= bindparam("since"),
    turns.c.conversation == bindparam("conversation"),
    or_(turns.c.route == "crisis", turns.c.emotion == "sad", turns.c.emotion == "anxious"),
)


async def get(db: Connection, place: str, channel: str) -> Row | None:
    return await db.row(_GET, place=place, channel=channel)


async def save(db: Connection, **columns: Any) -> None:
    await db.run(_SAVE, **columns)


async def due(db: Connection, now: float) -> list[dict[str, Any]]:
    """The addresses whose timers have run out."""
    return [row["address"] for row in await db.rows(_DUE, now=now)]


async def distress_since(db: Connection, conversation: str, since: float) -> list[Row]:
    """Messages to the bot here that were read as a crisis, or as sad or anxious."""
    return await db.rows(_DISTRESS, conversation=conversation, since=since)


async def prune(db: Connection, before: float) -> None:
    await db.run(delete(chatter).where(chatter.c.at < before))
