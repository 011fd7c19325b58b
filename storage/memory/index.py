"""Each message's search terms and vector, and the upkeep that messages and facts share."""

from collections.abc import Collection

from sqlalchemy import Table, bindparam, delete, func, insert, literal_column, select, update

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
    *messages.c["at", "conversation", "by_persona", "speaker", "edits"],
    func.substr(messages.c.text, 1, OPENING_CHARACTERS).label("opening"),
    message_index.c.terms,
)
_VECTORS = _PAGE.add_columns(message_index.c.vector)
_UP_TO_LAST = (owned(messages), messages.c.id <= bindparam("last"))
# Two sums, so that each is served by an index.
_CHECKSUM = select(
    select(func.coalesce(func.sum(messages.c.id), 0)).where(*_UP_TO_LAST).scalar_subquery().label("id"),
    select(func.coalesce(func.sum(messages.c.edits), 0))
    .where(*_UP_TO_LAST, messages.c.edits > literal_column("0"))
    .scalar_subquery()
    .label("edits"),
)
_LINES = select(messages.c.id, messages.c.text, messages.c.at, messages.c.by_persona).where(
    owned(messages), messages.c.id.in_(bindparam("ids", expanding=True))
)
_WAITING = {
    message_index: select(message_index.c.id, message_index.c.terms, messages.c.text).join(messages),
    facts: select(facts.c.id, facts.c.terms, facts.c.text),
}
_WAITING = {
    table: query.where(table.c.vector.is_(None)).order_by(table.c.id).limit(bindparam("limit"))
    for table, query in _WAITING.items()
}
_SET_VECTOR = {
    table: update(table).where(table.c.id == bindparam("row"), table.c.terms == bindparam("read"))
    for table in _WAITING
}


async def add(db: Connection, message_id: int, terms: str) -> None:
    await db.run(_ADD, id=message_id, terms=terms)


async def remove(db: Connection, message_id: int) -> None:
    await db.run(delete(message_index).where(message_index.c.id == message_id))


async def entries(db: Connection, owner: Owner, after: int, limit: int) -> list[Row]:
    return await db.rows(_ENTRIES, **owner_values(owner), after=after, limit=limit)


async def vectors(db: Connection, owner: Owner, after: int, limit: int) -> list[Row]:
    return await db.rows(_VECTORS, **owner_values(owner), after=after, limit=limit)


async def checksum(db: Connection, owner: Owner, last: int) -> int:
    """The sum of the ids up to `last`. Ids are never reused, so it moves when a message comes or goes."""
    (sums,) = await db.rows(_CHECKSUM, **owner_values(owner), last=last)
    return share_of_checksum(sums)


def share_of_checksum(row: Row) -> int:
    """Edits count far above any id, so that an edit and a deletion cannot cancel out."""
    return int(row["id"]) + (int(row["edits"]) << 64)


async def lines(db: Connection, owner: Owner, ids: Collection[int]) -> dict[int, Row]:
    return {row["id"]: row for row in await db.rows(_LINES, **owner_values(owner), ids=list(ids))}


async def without_vector(db: Connection, table: Table, limit: int) -> list[Row]:
    """Oldest first."""
    return await db.rows(_WAITING[table], limit=limit)


async def set_vector(db: Connection, table: Table, row: Row, vector: bytes) -> None:
    """For a row from `without_vector`, unless it has been edited since."""
    await db.run(_SET_VECTOR[table], row=row["id"], read=row["terms"], vector=vector)
