"""What was said, by conversation."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import messages

SHORTEST_WINDOW = 10
WINDOW_JUMP = 20


@dataclass(frozen=True)
class Owner:
    """Whose a message or a fact is. Nothing is recalled across people, personas or places."""

    person_id: int
    account_id: int
    persona_id: str
    place: str


_NEWEST_FIRST = (
    select(messages).where(messages.c.conversation == bindparam("of")).order_by(messages.c.id.desc())
)
_LAST_POSITION = _NEWEST_FIRST.with_only_columns(messages.c.position).limit(1).scalar_subquery()
_ADD = insert(messages).values(position=func.coalesce(_LAST_POSITION + 1, 0)).returning(messages.c.id)
_RECENT = _NEWEST_FIRST.limit(SHORTEST_WINDOW + WINDOW_JUMP)


async def add(
    db: Connection,
    owner: Owner,
    conversation: str,
    *,
    turn_id: int,
    by_persona: bool,
    speaker: str,
    text: str,
    at: float,
) -> int:
    message_id: int = await db.value(
        _ADD,
        **vars(owner),
        of=conversation,
        conversation=conversation,
        turn_id=turn_id,
        by_persona=by_persona,
        speaker=speaker,
        text=text,
        at=at,
    )
    return message_id


async def recent(db: Connection, conversation: str) -> list[Row]:
    """Oldest first. The start moves in jumps, so that a provider's prefix cache hits between them."""
    rows = await db.rows(_RECENT, of=conversation)
    if len(rows) <= SHORTEST_WINDOW:
        return rows[::-1]
    start = rows[SHORTEST_WINDOW - 1]["position"] // WINDOW_JUMP * WINDOW_JUMP
    return [row for row in reversed(rows) if row["position"] >= start]


async def latest_of(db: Connection, owner: Owner, conversation: str, most: int) -> list[Row]:
    """One person's last lines with one persona in a conversation, newest first."""
    theirs = select(messages).where(*_belonging_to(owner), messages.c.conversation == conversation)
    return await db.rows(theirs.order_by(messages.c.id.desc()).limit(most))


async def remove_reply(db: Connection, owner: Owner, turn_id: int) -> None:
    await db.run(
        delete(messages).where(*_belonging_to(owner), messages.c.turn_id == turn_id, messages.c.by_persona)
    )


async def erase(
    db: Connection, person_id: int, *, persona_id: str | None = None, place: str | None = None
) -> None:
    theirs = delete(messages).where(messages.c.person_id == person_id)
    if persona_id is not None:
        theirs = theirs.where(messages.c.persona_id == persona_id)
    if place is not None:
        theirs = theirs.where(messages.c.place == place)
    await db.run(theirs)


def _belonging_to(owner: Owner) -> tuple[ColumnElement[bool], ...]:
    return (
        messages.c.person_id == owner.person_id,
        messages.c.persona_id == owner.persona_id,
        messages.c.place == owner.place,
    )
