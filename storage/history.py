"""What was said, by conversation."""

from sqlalchemy import bindparam, delete, func, insert, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Owner, owned
from storage.tables import messages

MIN_WINDOW = 10
WINDOW_JUMP = 20


_NEWEST_FIRST = (
    select(messages).where(messages.c.conversation == bindparam("of")).order_by(messages.c.id.desc())
)
_LAST_POSITION = _NEWEST_FIRST.with_only_columns(messages.c.position).limit(1).scalar_subquery()
_ADD = insert(messages).values(position=func.coalesce(_LAST_POSITION + 1, 0)).returning(messages.c.id)
_LINE = messages.c["id", "position", "turn_id", "person_id", "persona_id", "by_persona", "speaker", "text"]
_RECENT = _NEWEST_FIRST.with_only_columns(*_LINE).limit(MIN_WINDOW + WINDOW_JUMP)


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
    """Oldest first. The first line stays the same for many turns, so that a provider's prefix cache hits."""
    rows = await db.rows(_RECENT, of=conversation)
    if len(rows) <= MIN_WINDOW:
        return rows[::-1]
    start = rows[MIN_WINDOW - 1]["position"] // WINDOW_JUMP * WINDOW_JUMP
    return [row for row in reversed(rows) if row["position"] >= start]


async def latest_of(db: Connection, owner: Owner, conversation: str, limit: int) -> list[Row]:
    """One person's last lines with one persona in a conversation, newest first."""
    theirs = select(messages).where(owned(messages, owner), messages.c.conversation == conversation)
    return await db.rows(theirs.order_by(messages.c.id.desc()).limit(limit))


async def remove_reply(db: Connection, owner: Owner, turn_id: int) -> None:
    await db.run(
        delete(messages).where(owned(messages, owner), messages.c.turn_id == turn_id, messages.c.by_persona)
    )
