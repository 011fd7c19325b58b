"""Each message's search terms and vector, and the upkeep that messages and facts share."""

from collections.abc import Collection

from sqlalchemy import Table, bindparam, delete, func, insert, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Owner, owned, owner_values
from storage.tables import facts, message_index, messages

OPENING_CHARACTERS = 500

_ADD = insert(message_index)
_PAGE = (
    select(messages.c.id)
    .outerjoin(message_index)
    .where(owned(messages), messages.c.id > bindparam("after"))
    .order_by(messages.c.id)
    .limit(bindparam("limit"))
)
_ENTRIES = _PAGE.add_columns(
    messages.c.at,
    messages.c.conversation,
    messages.c.by_persona,
    messages.c.speaker,
    func.substr(messages.c.text, 1, OPENING_CHARACTERS).label("opening"),
    message_index.c.terms,
)
_VECTORS = _PAGE.add_columns(message_index.c.vector)
_CHECKSUM = select(func.coalesce(func.sum(messages.c.id), 0)).where(
    owned(messages), messages.c.id <= bindparam("last")
)
_LINES = select(messages.c.id, messages.c.text, messages.c.at, messages.c.by_persona).where(
    owned(messages), messages.c.id.in_(bindparam("ids", expanding=True))
)
_WAITING = {
    message_index: select(message_index.c.id, messages.c.text).join(messages),
    facts: select(facts.c.id, facts.c.text),
}
_WAITING = {
    table: query.where(table.c.vector.is_(None)).order_by(table.c.id).limit(bindparam("limit"))
    for table, query in _WAITING.items()
}
_SET_VECTOR = {table: update(table).where(table.c.id == bindparam("row")) for table in _WAITING}


async def add(db: Connection, message_id: int, terms: str) -> None:
    await db.run(_ADD, id=message_id, terms=terms)


async def entries(db: Connection, owner: Owner, after: int, limit: int) -> list[Row]:
    return await db.rows(_ENTRIES, **owner_values(owner), after=after, limit=limit)


async def vectors(db: Connection, owner: Owner, after: int, limit: int) -> list[Row]:
    return await db.rows(_VECTORS, **owner_values(owner), after=after, limit=limit)


async def checksum(db: Connection, owner: Owner, last: int) -> int:
    """The sum of the ids up to `last`. Ids are never reused, so it moves when a message comes or goes."""
    return int(await db.value(_CHECKSUM, **owner_values(owner), last=last))


async def lines(db: Connection, owner: Owner, ids: Collection[int]) -> dict[int, Row]:
    return {row["id"]: row for row in await db.rows(_LINES, **owner_values(owner), ids=list(ids))}


async def without_vector(db: Connection, table: Table, limit: int) -> list[Row]:
    """Oldest first."""
    return await db.rows(_WAITING[table], limit=limit)


async def set_vector(db: Connection, table: Table, row_id: int, vector: bytes) -> None:
    await db.run(_SET_VECTOR[table], row=row_id, vector=vector)


async def expire(db: Connection, table: Table, before: float, limit: int) -> int:
    old = select(table.c.id).where(table.c.at < before).limit(limit)
    return len(await db.rows(delete(table).where(table.c.id.in_(old)).returning(table.c.id)))
