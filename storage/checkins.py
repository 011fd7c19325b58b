"""People who asked to be checked in on."""

from typing import Any

from sqlalchemy import delete, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope, owned
from storage.tables import checkins, people
from storage.upsert import upsert


async def turn_on(db: Connection, person_id: int, inbound: dict[str, Any]) -> None:
    await db.run(upsert(checkins, "inbound"), person_id=person_id, inbound=inbound)


async def turn_off(db: Connection, person_id: int) -> None:
    await db.run(delete(checkins).where(owned(checkins, Scope(person_id))))


async def are_on(db: Connection, person_id: int) -> bool:
    return await db.row(select(checkins.c.person_id).where(owned(checkins, Scope(person_id)))) is not None


async def answered_before(db: Connection, moment: float) -> list[Row]:
    """Those whose last check-in was before `moment`, and who have talked since."""
    query = (
        select(checkins)
        .join(people)
        .where(checkins.c.sent_at <= moment, people.c.talked_at > checkins.c.sent_at)
    )
    return await db.rows(query)


async def claim(db: Connection, person_id: int, last_sent_at: float, now: float, mood: str) -> bool:
    unchanged = update(checkins).where(owned(checkins, Scope(person_id)), checkins.c.sent_at == last_sent_at)
    return await db.row(unchanged.returning(checkins.c.person_id), sent_at=now, mood=mood) is not None
