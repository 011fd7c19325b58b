"""A story's lines, each with how its turn was decided, which tells fiction from real talk."""

from collections.abc import Collection

from sqlalchemy import bindparam, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import messages, turns

_LINES = (
    select(
        *messages.c[
            "id", "position", "turn_id", "persona_id", "by_persona", "speaker", "text", "at", "edits"
        ],
        *turns.c["route", "why"],
    )
    .outerjoin_from(messages, turns, turns.c.id == messages.c.turn_id)
    .where(messages.c.conversation == bindparam("of"))
    .order_by(messages.c.id)
)
_AMONG = _LINES.where(messages.c.id.in_(bindparam("ids", expanding=True)))
_BETWEEN = _LINES.where(messages.c.id >= bindparam("start"), messages.c.id < bindparam("stop"))


async def among(db: Connection, history_key: str, ids: Collection[int]) -> list[Row]:
    return await db.rows(_AMONG, of=history_key, ids=list(ids)) if ids else []


async def between(db: Connection, history_key: str, start: int, stop: int, limit: int) -> list[Row]:
    """The oldest lines with ids from `start` to just before `stop`."""
    return await db.rows(_BETWEEN.limit(limit), of=history_key, start=start, stop=stop)
