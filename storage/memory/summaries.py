"""The running summary of each scene in a DM, and of each story in a group.

Words cannot be picked out of a summary. So when a line that it covers is erased, the whole summary is
discarded, and a new one is written from the lines that remain.
"""

from dataclasses import dataclass

from sqlalchemy import bindparam, exists, or_, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Owner, Scope, owned
from storage.tables import accounts, messages, summaries, turns
from storage.upsert import upsert

STORY_MARK = "#story-"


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
_IS_SHARED = summaries.c.person_id.is_(None)


async def of(db: Connection, conversation: str) -> Summary:
    return Summary(**(await db.row(_OF, of=conversation) or {}))


async def save(db: Connection, owner: Owner, conversation: str, summary: Summary) -> None:
    await db.run(_SAVE, **vars(owner), conversation=conversation, **vars(summary))


async def save_shared(
    db: Connection, owner: Owner, conversation: str, summary: Summary, *, is_their_own: bool = False
) -> None:
    """A group's holds several people's words, so it is in nobody's export. `owner` only gives the place."""
    last_author = await db.value(
        select(summaries.c.account_id).where(summaries.c.conversation == conversation)
    )
    whose = {"person_id": None, "account_id": owner.account_id if is_their_own else last_author or 0}
    await db.run(_SAVE, **vars(owner) | whose, conversation=conversation, **vars(summary))


async def lock(db: Connection, conversation: str) -> None:
    """Locking a person is not enough for a group's summary, which anyone's erasure may discard."""
    await db.lock(f"summary {conversation}")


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
    await lock(db, line["conversation"])
    await db.run(
        _DISCARD.where(summaries.c.conversation == line["conversation"], summaries.c.until > line["id"])
    )


async def discard_all(db: Connection, owner: Owner) -> None:
    """Those of real talk. A story's holds no facts about the person."""
    await db.run(_DISCARD.where(owned(summaries, owner), ~summaries.c.conversation.contains(STORY_MARK)))


async def discard_shared(db: Connection, scope: Scope) -> None:
    """Each group's summary that they had a part in. Call it before their lines are erased."""
    stories = select(messages.c.conversation).where(
        owned(messages, scope), messages.c.conversation.contains(STORY_MARK)
    )
    their_accounts = select(accounts.c.id).where(accounts.c.person_id == scope.person_id)
    corrected = select(summaries.c.conversation).where(_IS_SHARED, summaries.c.account_id.in_(their_accounts))
    for column, value in ((summaries.c.place, scope.place), (summaries.c.persona_id, scope.persona_id)):
        corrected = corrected if value is None else corrected.where(column == value)
    for key in sorted(
        {row["conversation"] for query in (stories.distinct(), corrected) for row in await db.rows(query)}
    ):
        await lock(db, key)
        await db.run(_DISCARD.where(summaries.c.conversation == key, _IS_SHARED).values(account_id=0))


async def expire(db: Connection, before: float) -> None:
    await db.run(_DISCARD.where(summaries.c.at > 0, summaries.c.at < before))
