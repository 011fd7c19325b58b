"""A story's pinned lines. A pin is a mark on its line, so it holds no words and goes when the line does."""

from collections.abc import Collection

from sqlalchemy import bindparam, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import message_index, messages

Span = tuple[int, int]

_OF = (
    select(messages)
    .where(messages.c.conversation == bindparam("of"), messages.c.pinned.is_not(None))
    .order_by(messages.c.id)
)


async def of(db: Connection, history_key: str) -> list[Row]:
    """Oldest first."""
    return await db.rows(_OF, of=history_key)


def span_of(line: Row) -> Span:
    """The pinned characters. An edit moves them, so after one the whole line is pinned."""
    start, end, edits = line["pin_span"] or (0, 0, None)
    return (start, end) if edits == line["edits"] else (0, len(line["text"]))


def text_of(line: Row) -> str:
    return str(line["text"][slice(*span_of(line))]).strip()


async def add(db: Connection, line: Row, span: Span) -> None:
    its = update(messages).where(messages.c.id == line["id"])
    await db.run(its, pinned=True, pin_span=[*span, line["edits"]])


async def remove(db: Connection, ids: Collection[int]) -> None:
    await db.run(update(messages).where(messages.c.id.in_(ids)).values(pinned=None, pin_span=None))


async def lines_with(db: Connection, history_key: str, terms: Collection[str], limit: int) -> list[Row]:
    """The scene's latest lines whose search terms contain all of these, newest first."""
    holding = (message_index.c.terms.contains(term, autoescape=True) for term in terms)
    query = select(messages).join(message_index).where(messages.c.conversation == history_key, *holding)
    return await db.rows(query.order_by(messages.c.id.desc()).limit(limit))


async def last_reply(db: Connection, history_key: str) -> list[Row]:
    """One line, or none."""
    replies = select(messages).where(messages.c.conversation == history_key, messages.c.by_persona)
    return await db.rows(replies.order_by(messages.c.id.desc()).limit(1))
