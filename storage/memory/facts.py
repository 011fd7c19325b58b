"""Lasting facts. A row's words never change, so its vector stays true."""

from collections.abc import Collection

from sqlalchemy import delete, insert, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.history import Owner
from storage.memory.index import owned, owner_values
from storage.memory.tables import facts

_OF = select(facts).where(owned(facts)).order_by(facts.c.id)
_ADD = insert(facts)


async def of(db: Connection, owner: Owner) -> list[Row]:
    """Oldest first."""
    return await db.rows(_OF, **owner_values(owner))


async def add(db: Connection, owner: Owner, *, text: str, terms: str, pinned: bool, at: float) -> None:
    await db.run(_ADD, **vars(owner), text=text, terms=terms, pinned=pinned, at=at)


async def remove(db: Connection, owner: Owner, ids: Collection[int]) -> None:
    await db.run(delete(facts).where(owned(facts), facts.c.id.in_(ids)), **owner_values(owner))


async def erase(
    db: Connection, person_id: int, *, persona_id: str | None = None, place: str | None = None
) -> None:
    theirs = delete(facts).where(facts.c.person_id == person_id)
    if persona_id is not None:
        theirs = theirs.where(facts.c.persona_id == persona_id)
    if place is not None:
        theirs = theirs.where(facts.c.place == place)
    await db.run(theirs)
