"""What a person says of themselves with `/me`. It holds in one place, with every persona."""

from sqlalchemy import bindparam, delete, insert, select

from storage.database import Connection
from storage.owner import Owner, Scope, owned
from storage.tables import descriptions

# Linking two accounts can leave two, and then the newer counts.
_OF = (
    select(descriptions.c.text)
    .where(descriptions.c.person_id == bindparam("person"), descriptions.c.place == bindparam("place"))
    .order_by(descriptions.c.at.desc())
    .limit(1)
)


async def of(db: Connection, owner: Owner) -> str:
    return await db.value(_OF, person=owner.person_id, place=owner.place) or ""


async def save(db: Connection, owner: Owner, text: str, at: float) -> None:
    await erase(db, owner.person_id, owner.place)
    whose = {"person_id": owner.person_id, "account_id": owner.account_id, "place": owner.place}
    await db.run(insert(descriptions), **whose, text=text, at=at)


async def erase(db: Connection, person_id: int, place: str | None) -> None:
    """In one place, or with None in all."""
    await db.run(delete(descriptions).where(owned(descriptions, Scope(person_id, place=place))))


async def expire(db: Connection, before: float) -> None:
    await db.run(delete(descriptions).where(descriptions.c.at < before))
