"""Members' own characters. They are rows of their owner's, so they are exported and erased with the rest."""

from typing import Any

from sqlalchemy import bindparam, delete, func, select, update

from storage import turns
from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope, owned
from storage.tables import characters, metadata, visits
from storage.tables import turns as turns_table
from storage.upsert import upsert

_THEIRS = characters.c.person_id == bindparam("person")
_ONE = _THEIRS, characters.c.id == bindparam("character")
_LIGHT = select(characters.c.id, characters.c.name, characters.c.size, characters.c.card)
_OF_PERSON = _LIGHT.where(_THEIRS).order_by(characters.c.at, characters.c.id)
_GET = _LIGHT.where(*_ONE)
_GET_WITH_LORE = _GET.add_columns(characters.c.lore, characters.c.world_info)


async def of_person(db: Connection, person_id: int) -> list[Row]:
    """Oldest first, without the lore and the avatar."""
    return await db.rows(_OF_PERSON, person=person_id)


async def get(db: Connection, person_id: int, character_id: str, *, with_lore: bool) -> Row | None:
    return await db.row(_GET_WITH_LORE if with_lore else _GET, person=person_id, character=character_id)


async def whole(db: Connection, person_id: int, character_id: str) -> Row | None:
    return await db.row(select(characters).where(*_ONE), person=person_id, character=character_id)


async def avatar(db: Connection, person_id: int, character_id: str) -> bytes | None:
    query = select(characters.c.avatar).where(*_ONE)
    picture: bytes | None = await db.value(query, person=person_id, character=character_id)
    return picture


async def total_size(db: Connection) -> int:
    """Everyone's, in bytes. It takes a lock, so that two uploads cannot both get the last of the room."""
    await db.lock("characters")
    return int(await db.value(select(func.sum(characters.c.size))) or 0)


async def save(db: Connection, **row: Any) -> None:
    await db.run(upsert(characters), **row)


async def erase(db: Connection, person_id: int, character_id: str) -> None:
    """With the bond, and every other row that is filed under it. Turns keep only what stops duplicates."""
    scope = Scope(person_id, character_id)
    await turns.erase(db, scope)
    for table in reversed(metadata.sorted_tables):
        if table is not turns_table and "person_id" in table.c and "persona_id" in table.c:
            await db.run(delete(table).where(owned(table, scope)))
    chose_it = owned(visits, Scope(person_id)), visits.c.chosen_persona == character_id
    await db.run(update(visits).where(*chose_it), chosen_persona="")
    await db.run(delete(characters).where(*_ONE), person=person_id, character=character_id)
