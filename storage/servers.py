"""A server's settings, what its moderators did, and its move to a new id."""

from typing import Any

from sqlalchemy import Text, bindparam, delete, func, insert, literal, select, update

from storage import bonds, history, usage
from storage.database import Connection
from storage.tables import audit, follow_ups, metadata, servers
from storage.tables import usage as usage_table
from storage.upsert import upsert

_GET = select(servers.c.settings).where(servers.c.place == bindparam("place"))
_SAVE = upsert(servers)


async def settings_of(db: Connection, place: str) -> dict[str, Any]:
    return await db.value(_GET, place=place) or {}


async def save_settings(db: Connection, place: str, settings: dict[str, Any]) -> None:
    await db.run(_SAVE, place=place, settings=settings)


async def record_action(
    db: Connection, at: float, place: str, actor: str, action: str, person_id: int | None = None
) -> None:
    await db.run(insert(audit), at=at, place=place, actor=actor, action=action, person_id=person_id)


async def move(db: Connection, old: str, new: str) -> None:
    """Move all of a place's rows to another. Idempotent."""
    await db.lock(f"move {old}")
    for row in await db.rows(delete(usage_table).where(usage_table.c.place == old).returning(usage_table)):
        spent = {name: row[name] for name in ("tokens", "calls", *usage.PURPOSES)}
        await usage.add(db, row["day"], new, **spent)
    await db.run(delete(follow_ups).where(follow_ups.c.place == old))  # they may already have newer ones
    await bonds.move_place(db, old, new)
    await history.forget_posted(db, old)
    for table in metadata.tables.values():
        if "place" not in table.c:
            continue
        if table.c.place.primary_key:
            # A message can reach the new id before the news of the move does. The older row wins.
            before = table.alias()
            rest = [column == before.c[column.name] for column in table.primary_key if column.name != "place"]
            twin = select(before.c.place).where(before.c.place == old, *rest).exists()
            await db.run(delete(table).where(table.c.place == new, twin))
        moving = update(table).where(table.c.place == old).values(place=new)
        if "conversation" in table.c:
            rest_of_key = func.substr(table.c.conversation, len(old) + 1, type_=Text)
            moving = moving.values(conversation=literal(new) + rest_of_key)
        await db.run(moving)
