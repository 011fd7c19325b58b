"""Lasting facts. A row's words never change, so its vector stays true."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import delete, insert, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.history import Owner
from storage.memory.index import owned, owner_values
from storage.memory.tables import facts
from storage.tables import messages

_OF = select(facts).where(owned(facts)).order_by(facts.c.id)
_ADD = insert(facts)
_LAST_TURN = select(messages.c.turn_id).where(owned(messages)).order_by(messages.c.id.desc()).limit(1)


async def of(db: Connection, owner: Owner) -> list[Row]:
    """Oldest first."""
    return await db.rows(_OF, **owner_values(owner))


async def of_person(db: Connection, person_id: int) -> list[Row]:
    return await db.rows(select(facts).where(facts.c.person_id == person_id).order_by(facts.c.at, facts.c.id))


async def last_turn(db: Connection, owner: Owner) -> int | None:
    turn_id: int | None = await db.value(_LAST_TURN, **owner_values(owner))
    return turn_id


async def add(db: Connection, owner: Owner, **fact: Any) -> None:
    await db.run(_ADD, **vars(owner), **fact)


async def remove(db: Connection, owner: Owner, ids: Collection[int]) -> None:
    await db.run(delete(facts).where(owned(facts), facts.c.id.in_(ids)), **owner_values(owner))


async def remove_with_source(db: Connection, owner: Owner, fact: Row) -> None:
    """The exchange that it came from goes too, or search would bring the fact straight back."""
    await remove(db, owner, [fact["id"]])
    if fact["turn_id"] is not None:
        source = delete(messages).where(owned(messages), messages.c.turn_id == fact["turn_id"])
        await db.run(source, **owner_values(owner))


async def erase(
    db: Connection, person_id: int, *, persona_id: str | None = None, place: str | None = None
) -> None:
    theirs = delete(facts).where(facts.c.person_id == person_id)
    if persona_id is not None:
        theirs = theirs.where(facts.c.persona_id == persona_id)
    if place is not None:
        theirs = theirs.where(facts.c.place == place)
    await db.run(theirs)
