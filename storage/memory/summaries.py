"""The running summary of each DM.

Words cannot be picked out of a summary. So when a line that it covers is erased, the whole summary is
discarded, and a new one is written from the lines that remain.
"""

from dataclasses import dataclass

from sqlalchemy import bindparam, exists, or_, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Owner, owned
from storage.tables import messages, summaries, turns
from storage.upsert import upsert


@dataclass(frozen=True)
class Summary:
    text: str = ""
    since: int = 0
    """Lines before this id are never summarised again, because the person has corrected what came of them."""
    until: int = 0
    """It covers the lines before this id."""
    at: float = 0
    """When its oldest words were said."""


_OF = select(*summaries.c["text", "since", "until", "at"]).where(summaries.c.conversation == bindparam("of"))
_SAVE = upsert(summaries)
_DISCARD = update(summaries).values(text="", until=summaries.c.since, at=0)


async def of(db: Connection, conversation: str) -> Summary:
    return Summary(**(await db.row(_OF, of=conversation) or {}))


async def save(db: Connection, owner: Owner, conversation: str, summary: Summary) -> None:
    await db.run(_SAVE, **vars(owner), conversation=conversation, **vars(summary))


async def lines_to_add(db: Connection, conversation: str, start: int, stop: int, limit: int) -> list[Row]:
    """The latest lines with ids from `start` to just before `stop`, oldest first.

    As with facts, nothing is kept from a crisis or from a message that crossed a line or made no sense.
    """
    is_left_out = exists().where(
        turns.c.id == messages.c.turn_id,
        or_(turns.c.route == "crisis", turns.c.gate.in_(["CREEPY", "CRAZY"])),
    )
    query = select(*messages.c["id", "turn_id", "by_persona", "speaker", "text", "at"]).where(
        messages.c.conversation == conversation, messages.c.id >= start, messages.c.id < stop, ~is_left_out
    )
    return (await db.rows(query.order_by(messages.c.id.desc()).limit(limit)))[::-1]


async def discard_covering(db: Connection, line: Row) -> None:
    await db.run(
        _DISCARD.where(summaries.c.conversation == line["conversation"], summaries.c.until > line["id"])
    )


async def discard_all(db: Connection, owner: Owner) -> None:
    await db.run(_DISCARD.where(owned(summaries, owner)))


async def expire(db: Connection, before: float) -> None:
    await db.run(_DISCARD.where(summaries.c.at > 0, summaries.c.at < before))
