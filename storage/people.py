"""People, their accounts, and the places where they have been."""

from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import and_, bindparam, exists, insert, select, update

from storage.database import Connection
from storage.owner import Scope, owned
from storage.tables import accounts, characters, events, people, reminders, visits
from storage.upsert import upsert


@dataclass
class Person:
    """A row of `people`. Change it and `save` it in the transaction that locked it."""

    id: int
    created_at: float
    language: str
    preferences: dict[str, Any]
    coins: int
    coins_day: int
    gifts_today: int
    window_at: float
    window_messages: int
    window_commands: int
    noticed_at: float
    knows_of_alerts: bool
    talked_at: float
    unlinked_from: int | None
    """The person who kept the coins, if this one began with `/unlink`."""
    appeals: list[float] | None
    """When their latest appeals were granted."""
    has_events: bool = False
    """Not a column. Knowing it here spares everyone else a query on each turn."""
    has_reminder_question: bool = False
    """Likewise: a question about a reminder waits for their answer."""


@dataclass(frozen=True)
class Visitor:
    """A person, seen through one account in one place."""

    person: Person
    account_id: int
    name: str
    username: str
    chosen_persona: str
    has_talked: bool
    board_name: str | None
    """None unless they have joined this place's board."""
    board_seen_at: float | None
    has_characters: bool
    """Of their own. Knowing it here spares everyone else a query on each turn."""


_FIELDS = [field.name for field in fields(Person)]
_SAVED = [name for name in _FIELDS[2:] if name in people.c]
_HAS_EVENTS = exists().where(events.c.person_id == people.c.id).label("has_events")
_HAS_REMINDER_QUESTION = (
    exists()
    .where(reminders.c.person_id == people.c.id, reminders.c.due_at.is_(None))
    .label("has_reminder_question")
)
_GET = select(people, _HAS_EVENTS, _HAS_REMINDER_QUESTION).where(people.c.id == bindparam("person"))
_LOCK = _GET.with_for_update(key_share=True)
_SAVE = update(people).where(people.c.id == bindparam("person"))
_FIND = (
    select(
        people,
        _HAS_EVENTS,
        _HAS_REMINDER_QUESTION,
        accounts.c.id.label("account_id"),
        accounts.c.name,
        accounts.c.username,
        visits.c.chosen_persona,
        visits.c.has_talked,
        visits.c.board_name,
        visits.c.board_seen_at,
        exists().where(characters.c.person_id == people.c.id).label("has_characters"),
    )
    .join_from(accounts, people)
    .outerjoin(visits, and_(visits.c.person_id == people.c.id, visits.c.place == bindparam("place")))
    .where(accounts.c.platform == bindparam("platform"), accounts.c.member_id == bindparam("member_id"))
)
_FIND_AND_LOCK = _FIND.with_for_update(of=people, key_share=True)
_NEW_PERSON = insert(people).returning(people.c.id)
_NEW_ACCOUNT = insert(accounts)
_CHOOSE = upsert(visits, "chosen_persona")
_MARK_TALKED = upsert(visits, "has_talked")


async def get(db: Connection, person_id: int) -> Person | None:
    row = await db.row(_GET, person=person_id)
    return Person(**row) if row else None


async def lock(db: Connection, person_id: int) -> Person | None:
    row = await db.row(_LOCK, person=person_id)
    return Person(**row) if row else None


async def save(db: Connection, person: Person) -> None:
    await db.run(_SAVE, person=person.id, **{name: getattr(person, name) for name in _SAVED})


async def mark_noticed(db: Connection, person_id: int, now: float, *, of_alerts: bool) -> None:
    await db.run(_SAVE, person=person_id, noticed_at=now, knows_of_alerts=of_alerts)


async def find(
    db: Connection, platform: str, member_id: str, place: str, *, lock: bool = False
) -> Visitor | None:
    row = await db.row(_FIND_AND_LOCK if lock else _FIND, platform=platform, member_id=member_id, place=place)
    if row is None:
        return None
    person = Person(**{name: row[name] for name in _FIELDS})
    visit = row["chosen_persona"] or "", bool(row["has_talked"]), row["board_name"], row["board_seen_at"]
    return Visitor(
        person, row["account_id"], row["name"], row["username"], *visit, bool(row["has_characters"])
    )


async def meet(
    db: Connection, platform: str, member_id: str, name: str, place: str, now: float, username: str = ""
) -> Visitor:
    """Find and lock the person behind an account, creating both if they are new."""
    await lock_account(db, platform, member_id)
    return await meet_locked(db, platform, member_id, name, place, now, username)


async def lock_account(db: Connection, platform: str, member_id: str) -> None:
    await db.lock(f"account {platform} {member_id}")


async def meet_locked(
    db: Connection, platform: str, member_id: str, name: str, place: str, now: float, username: str
) -> Visitor:
    """As `meet`, after `lock_account`."""
    names = {"name": name, "username": username}
    while (visitor := await find(db, platform, member_id, place, lock=True)) is None:
        person_id = await db.value(_NEW_PERSON, created_at=now)
        await db.run(_NEW_ACCOUNT, person_id=person_id, platform=platform, member_id=member_id, **names)
    if (visitor.name, visitor.username) != (name, username):
        await db.run(update(accounts).where(accounts.c.id == visitor.account_id), **names)
    return visitor


async def choose_persona(db: Connection, person_id: int, place: str, persona_id: str) -> None:
    await db.run(_CHOOSE, person_id=person_id, place=place, chosen_persona=persona_id)


async def mark_talked(db: Connection, person_id: int, place: str) -> None:
    await db.run(_MARK_TALKED, person_id=person_id, place=place, has_talked=True)


async def places_talked_in(db: Connection, person_id: int) -> set[str]:
    query = select(visits.c.place).where(owned(visits, Scope(person_id)), visits.c.has_talked)
    return {row["place"] for row in await db.rows(query)}
