"""What was said, by conversation. Every statement that rewrites or deletes a line is here."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import bindparam, delete, func, insert, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.memory import summaries
from storage.owner import Owner, Scope, owned
from storage.tables import message_parts, messages, turns
from storage.upsert import insert_new

MIN_WINDOW = 42
"""Lines: twenty exchanges, besides the one that `/retry` leaves out."""
WINDOW_JUMP = 40

_NEWEST_FIRST = (
    select(messages).where(messages.c.conversation == bindparam("of")).order_by(messages.c.id.desc())
)
_LAST_POSITION = _NEWEST_FIRST.with_only_columns(messages.c.position).limit(1).scalar_subquery()
_ADD = insert(messages).values(position=func.coalesce(_LAST_POSITION + 1, 0)).returning(messages.c.id)
_LINE = messages.c[
    "id", "position", "turn_id", "person_id", "persona_id", "by_persona", "speaker", "text", "at"
]
_RECENT = _NEWEST_FIRST.with_only_columns(*_LINE).limit(MIN_WINDOW + WINDOW_JUMP)
_LAST_LINES = _NEWEST_FIRST.limit(bindparam("limit"))
_LAST_POSTED = _NEWEST_FIRST.where(messages.c.posted.is_not(None)).limit(1)
_ADD_PART = insert_new(message_parts)
_MADE_FROM = (
    select(messages, message_parts.c.key)
    .join_from(message_parts, messages)
    .where(message_parts.c.key.in_(bindparam("keys", expanding=True)))
)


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
    polish: dict[str, Any] | None = None,
    tries: dict[str, Any] | None = None,
    posted: dict[str, Any] | None = None,
    lore_timers: dict[str, Any] | None = None,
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
        polish=polish,
        tries=tries,
        posted=posted,
        lore_timers=lore_timers,
    )
    return message_id


async def recent(db: Connection, conversation: str) -> list[Row]:
    """Oldest first. The first line stays the same for many turns, so that a provider's prefix cache hits."""
    rows = await db.rows(_RECENT, of=conversation)
    if len(rows) <= MIN_WINDOW:
        return rows[::-1]
    start = window_start(rows[MIN_WINDOW - 1]["position"] + MIN_WINDOW - 1)
    return [row for row in reversed(rows) if row["position"] >= start]


def window_start(last_position: int) -> int:
    """The first position in the window, if no line has been deleted from it."""
    return max(last_position + 1 - MIN_WINDOW, 0) // WINDOW_JUMP * WINDOW_JUMP


async def get(db: Connection, message_id: int) -> Row | None:
    return await db.row(select(messages).where(messages.c.id == message_id))


async def last_lines(db: Connection, conversation: str, limit: int) -> list[Row]:
    """Anyone's, oldest first."""
    return (await db.rows(_LAST_LINES, of=conversation, limit=limit))[::-1]


async def last_posted(db: Connection, conversation: str) -> Row | None:
    """The line that holds the place of the latest reply."""
    return await db.row(_LAST_POSTED, of=conversation)


async def latest_of(db: Connection, owner: Owner, conversation: str, limit: int) -> list[Row]:
    """One person's last lines with one persona in a conversation, newest first."""
    theirs = select(messages).where(owned(messages, owner), messages.c.conversation == conversation)
    return await db.rows(theirs.order_by(messages.c.id.desc()).limit(limit))


async def exchange(db: Connection, owner: Owner, turn_id: int) -> list[Row]:
    """A turn's message and its reply, however far the conversation has moved on."""
    its = select(messages).where(owned(messages, owner), messages.c.turn_id == turn_id)
    return await db.rows(its.order_by(messages.c.id))


async def lore_timers(
    db: Connection, conversation: str, persona_id: str, answered_turn: int
) -> tuple[int, dict[str, Any] | None]:
    """How many lines there are, and the persona's latest timers. A reply being replaced is left out."""
    lines = _NEWEST_FIRST.where(~(messages.c.by_persona & (messages.c.turn_id == answered_turn))).limit(1)
    last = await db.value(lines.with_only_columns(messages.c.position), of=conversation)
    timed = lines.where(messages.c.persona_id == persona_id, messages.c.lore_timers.is_not(None))
    timers = await db.value(timed.with_only_columns(messages.c.lore_timers), of=conversation)
    return 0 if last is None else last + 1, timers


async def polish_of(db: Connection, owner: Owner, turn_id: int) -> dict[str, Any] | None:
    """How the reply to a turn was polished, if it was."""
    reply = select(messages.c.polish).where(
        owned(messages, owner), messages.c.turn_id == turn_id, messages.c.by_persona
    )
    polish: dict[str, Any] | None = await db.value(reply.order_by(messages.c.id.desc()).limit(1))
    return polish


async def remove_reply(db: Connection, owner: Owner, turn_id: int) -> None:
    """A reply follows the line that it answers, so the search stops there."""
    exchange = (owned(messages, owner), messages.c.turn_id == turn_id)
    said = select(messages.c.id).where(*exchange, ~messages.c.by_persona).order_by(messages.c.id.desc())
    after = await db.value(said.limit(1)) or 0
    await db.run(delete(messages).where(*exchange, messages.c.by_persona, messages.c.id > after))


async def add_parts(db: Connection, message_id: int, contents: Mapping[str, Any]) -> None:
    """`contents` is by each platform message's key, in order."""
    for position, (key, content) in enumerate(contents.items()):
        await db.run(_ADD_PART, key=key, message_id=message_id, position=position, content=content)


async def parts_of(db: Connection, message_id: int) -> dict[str, Any]:
    its = select(message_parts).where(message_parts.c.message_id == message_id)
    return {row["key"]: row["content"] for row in await db.rows(its.order_by(message_parts.c.position))}


async def made_from(db: Connection, keys: Collection[str]) -> list[Row]:
    """The line that holds each of these platform messages, with that `key`."""
    return await db.rows(_MADE_FROM, keys=list(keys))


async def rewrite(db: Connection, line: Row, text: str, contents: Mapping[str, Any]) -> None:
    """It keeps its place. Counting the edit tells every process that its cached index is stale."""
    await summaries.discard_covering(db, line)
    await db.run(
        update(messages).where(messages.c.id == line["id"]).values(edits=messages.c.edits + 1), text=text
    )
    await set_parts(db, line["id"], contents)


async def set_parts(db: Connection, message_id: int, contents: Mapping[str, Any]) -> None:
    await db.run(delete(message_parts).where(message_parts.c.message_id == message_id))
    await add_parts(db, message_id, contents)


async def annotate(db: Connection, message_id: int, **values: Any) -> None:
    """Update what is kept beside a line's text."""
    await db.run(update(messages).where(messages.c.id == message_id), **values)


async def forget_posted(db: Connection, place: str) -> None:
    """A group that moves numbers its messages afresh, so an old id could be somebody else's message."""
    await db.run(
        update(messages).where(messages.c.place == place, messages.c.posted.is_not(None)), posted=None
    )


async def remove(db: Connection, line: Row) -> None:
    await summaries.discard_covering(db, line)
    await db.run(delete(messages).where(messages.c.id == line["id"]))


async def remove_exchange(db: Connection, owner: Owner, turn_id: int) -> None:
    await db.run(delete(messages).where(owned(messages, owner), messages.c.turn_id == turn_id))


async def recent_greetings(db: Connection, conversation: str) -> list[Row]:
    """Oldest first. A greeting answers a command, or opens the talk once its turn is no longer on record."""
    latest = _RECENT.with_only_columns(messages.c.id).correlate(None)
    is_greeting = func.coalesce(turns.c.kind == "command", messages.c.position == 0)
    query = select(messages).outerjoin(turns, turns.c.id == messages.c.turn_id).order_by(messages.c.id)
    return await db.rows(
        query.where(messages.c.id.in_(latest), messages.c.by_persona, is_greeting), of=conversation
    )


async def move_from(db: Connection, conversation: str, first: Row, empty: str) -> None:
    """The lines from `first` on, to an empty history. It counts as an edit, since the index has their key."""
    moving = update(messages).where(messages.c.conversation == conversation, messages.c.id >= first["id"])
    position = messages.c.position - first["position"]
    await db.run(moving.values(conversation=empty, position=position, edits=messages.c.edits + 1))


async def erase_conversation(db: Connection, conversation: str) -> None:
    await db.run(delete(messages).where(messages.c.conversation == conversation))


async def erase(db: Connection, scope: Scope) -> None:
    await db.run(delete(messages).where(owned(messages, scope)))


async def expire(db: Connection, before: float, limit: int) -> int:
    old = select(messages.c.id).where(messages.c.at < before).limit(limit)
    return len(await db.rows(delete(messages).where(messages.c.id.in_(old)).returning(messages.c.id)))
