"""What stays of each turn after it has left the queue: its reading, its posts and its buttons."""

from typing import Any

from sqlalchemy import and_, bindparam, delete, exists, func, literal_column, or_, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Owner, Scope, owned, owner_values
from storage.tables import posts, turns
from storage.turns import IS_OPEN
from storage.upsert import insert_new

_READINGS = (
    select(turns.c.id, turns.c.at, turns.c.state, turns.c.valence, turns.c.why)
    .where(owned(turns), turns.c.valence.is_not(None))
    .order_by(turns.c.id.desc())
    .limit(bindparam("limit"))
)
_CRISES = select(turns.c.id).where(
    # The literal route and the `+ 0` make the planner use the partial index of crises.
    turns.c.route == literal_column("'crisis'"),
    turns.c.at >= bindparam("since"),
    turns.c.person_id + 0 == bindparam("person"),
)
_CRISES_IN_PLACE = _CRISES.where(turns.c.place == bindparam("place"))
_SET_OFFER = update(turns).where(turns.c.key == bindparam("holder"))
_POST = insert_new(posts)
_POSTED = select(turns).join_from(posts, turns).where(posts.c.key == bindparam("key"))


async def get(db: Connection, turn_id: int) -> Row | None:
    return await db.row(select(turns).where(turns.c.id == turn_id))


async def with_key(db: Connection, key: str) -> Row | None:
    return await db.row(select(turns).where(turns.c.key == key))


async def annotate(db: Connection, turn_id: int, **values: Any) -> None:
    """Update columns that outlive the turn, such as its feedback or its buttons."""
    await db.run(update(turns).where(turns.c.id == turn_id), **values)


async def record_post(db: Connection, key: str, turn_id: int) -> None:
    await db.run(_POST, key=key, turn_id=turn_id)


async def by_post(db: Connection, key: str) -> Row | None:
    return await db.row(_POSTED, key=key)


async def had_crisis(db: Connection, person_id: int, place: str, since: float) -> bool:
    return await db.row(_CRISES_IN_PLACE, person=person_id, place=place, since=since) is not None


async def had_crisis_anywhere(db: Connection, person_id: int, since: float) -> bool:
    return await db.row(_CRISES, person=person_id, since=since) is not None


async def last_persona(db: Connection, person_id: int, conversation: str) -> str:
    """The persona that last answered this person here."""
    theirs = select(turns.c.persona_id).where(
        owned(turns, Scope(person_id)), turns.c.conversation == conversation, turns.c.why.is_not(None)
    )
    return await db.value(theirs.order_by(turns.c.id.desc()).limit(1)) or ""


async def last_speaker(db: Connection, person_id: int, conversation: str) -> str:
    """As `last_persona`, but a greeting counts too, and so does a message that is still to be answered."""
    has_greeted = and_(turns.c.upload.is_(None), exists().where(posts.c.turn_id == turns.c.id))
    theirs = select(turns.c.persona_id).where(
        owned(turns, Scope(person_id)),
        turns.c.conversation == conversation,
        or_(turns.c.why.is_not(None), has_greeted, and_(turns.c.kind == "message", IS_OPEN)),
    )
    return await db.value(theirs.order_by(turns.c.id.desc()).limit(1)) or ""


async def readings(db: Connection, owner: Owner, limit: int) -> list[Row]:
    """The latest messages that were read and decided, newest first."""
    return await db.rows(_READINGS, **owner_values(owner), limit=limit)


async def last_reading(db: Connection, person_id: int, place: str) -> Row | None:
    """With any persona."""
    theirs = select(turns).where(owned(turns, Scope(person_id, place=place)), turns.c.valence.is_not(None))
    return await db.row(theirs.order_by(turns.c.id.desc()).limit(1))


async def last_relay(db: Connection, owner: Owner, conversation: str) -> Row | None:
    """The latest turn here in which this persona had a message after another persona."""
    theirs = select(turns).where(owned(turns, owner), turns.c.conversation == conversation)
    relays = theirs.where(turns.c.kind == "relay", turns.c.valence.is_not(None))
    return await db.row(relays.order_by(turns.c.id.desc()).limit(1))


async def personas_met(db: Connection, person_id: int, place: str) -> set[str]:
    theirs = select(turns.c.persona_id).where(owned(turns, Scope(person_id, place=place)))
    return {row["persona_id"] for row in await db.rows(theirs.where(turns.c.route.is_not(None)).distinct())}


async def has_shown_mood(db: Connection, scope: Scope, since: float) -> bool:
    """Whether the persona has answered them there since then, or sent their mood card."""
    shows_it = or_(turns.c.route.is_not(None), turns.c.upload == "mood_card")
    sent = select(turns.c.id).where(owned(turns, scope), turns.c.state == "sent", turns.c.at > since)
    return await db.row(sent.where(shows_it).limit(1)) is not None


async def standing_loss(db: Connection, person_id: int, persona_id: str) -> Row | None:
    """The latest message that still counts against them."""
    standing = turns.c.loss.is_not(None), turns.c.appealed.is_(None)
    losses = select(turns).where(owned(turns, Scope(person_id, persona_id)), *standing)
    return await db.row(losses.order_by(turns.c.id.desc()).limit(1))


async def health(db: Connection, since: float) -> tuple[int, int, int]:
    """Counts of messages read, of malformed readings, and of turns set aside."""
    counts = select(
        func.count(turns.c.emotion).label("read"),
        func.count().filter(turns.c.malformed).label("malformed"),
        func.count().filter(turns.c.state == "set_aside").label("set_aside"),
    )
    (row,) = await db.rows(counts.where(turns.c.at >= since))
    return row["read"], row["malformed"], row["set_aside"]


async def set_offer(db: Connection, key: str, offer: dict[str, Any] | None) -> None:
    await db.run(_SET_OFFER, holder=key, offer=offer)


async def withdraw_offers(db: Connection, before: float) -> None:
    """Those that work once. The offer under a story's reply stands until the next reply."""
    old = update(turns).where(
        turns.c.at < before, turns.c.offer.is_not(None), turns.c.kind.in_(("command", "notice", "import"))
    )
    await db.run(old, offer=None)


async def withdraw_offers_about(db: Connection, platform: str, member_id: str) -> None:
    """Somebody else's unanswered question can name a member, as a moderator's `/reset` does."""
    offers = select(turns.c.id, turns.c.offer).where(turns.c.offer.is_not(None), turns.c.platform == platform)
    for row in await db.rows(offers):
        if (row["offer"].get("target") or {}).get("id") == member_id:
            await annotate(db, row["id"], offer=None)


async def prune(db: Connection, before: float, limit: int) -> int:
    old = select(turns.c.id).where(turns.c.at < before, turns.c.lane.is_(None)).limit(limit)
    return len(await db.rows(delete(turns).where(turns.c.id.in_(old)).returning(turns.c.id)))
