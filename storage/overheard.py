"""Talk in a listening channel that was not meant for the bot, and who has asked to be left out of it.

A line belongs to a platform's member id, not to a person, so overhearing someone creates no account.
"""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, fields

from sqlalchemy import ColumnElement, bindparam, delete, func, select, update

from storage import turns
from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import accounts, overheard, overhearing_opt_outs
from storage.upsert import insert_new

MAX_LINES = 50
"""In one conversation."""
KEEP_SECONDS = 3600


@dataclass(frozen=True)
class Overheard:
    key: str
    """The platform's message, as `message_key` gives it."""
    member_id: str
    name: str
    text: str
    at: float
    mentions: tuple[str, ...] = ()
    """As in `Inbound.mentions`: whom it mentions or replies to."""
    reply_to: str = ""
    """The key of the message that it replies to."""
    position: int = 0
    """Counts a conversation's lines. `add` assigns it."""
    persona_id: str = ""
    """Set when this is a persona's own remark. `member_id` is then whoever wrote the line that drew it."""


_LINE = [overheard.c[field.name] for field in fields(Overheard)]
_IN_CONVERSATION = overheard.c.conversation == bindparam("of")
_IS_REMARK = func.length(overheard.c.persona_id) > 0
_LAST_POSITION = select(func.max(overheard.c.position)).where(_IN_CONVERSATION).scalar_subquery()
_ADD = (
    insert_new(overheard)
    .values(position=func.coalesce(_LAST_POSITION + 1, 0))
    .returning(overheard.c.position)
)
_TRIM = delete(overheard).where(_IN_CONVERSATION, overheard.c.position <= bindparam("last"))
_RECENT = (
    select(*_LINE)
    .where(_IN_CONVERSATION, overheard.c.at > bindparam("after"))
    .order_by(overheard.c.at, overheard.c.position)
)
_AMONG = select(overheard.c.key).where(overheard.c.key.in_(bindparam("keys", expanding=True)))
_ANY_BEFORE = select(overheard.c.key).where(overheard.c.at <= bindparam("before")).limit(1)
_PEOPLE = select(accounts.c.member_id, accounts.c.person_id).where(
    accounts.c.platform == bindparam("platform"),
    accounts.c.member_id.in_(bindparam("members", expanding=True)),
)
_OPTED_OUT = select(overhearing_opt_outs).where(overhearing_opt_outs.c.digest == bindparam("digest"))


async def add(db: Connection, platform: str, place: str, conversation: str, line: Overheard) -> bool:
    """False for a message that is already there. Lock the server first."""
    values = {name: value for name, value in vars(line).items() if name != "position"}
    position = await db.value(
        _ADD, **values, platform=platform, place=place, conversation=conversation, of=conversation
    )
    if position is not None and position >= MAX_LINES:
        await db.run(_TRIM, of=conversation, last=position - MAX_LINES)
    return position is not None


async def recent(db: Connection, conversation: str, now: float) -> list[Overheard]:
    """Oldest first. Lines that are past their hour are left out, even before they are deleted."""
    rows = await db.rows(_RECENT, of=conversation, after=now - KEEP_SECONDS)
    return [Overheard(mentions=tuple(row.pop("mentions")), **row) for row in rows]


async def among(db: Connection, keys: Collection[str]) -> list[str]:
    return [row["key"] for row in await db.rows(_AMONG, keys=list(keys))]


async def of_member(db: Connection, platform: str, member_id: str) -> list[Row]:
    """For an export, so without what names somebody else."""
    columns = overheard.c["platform", "member_id", "name", "place", "conversation", "text", "at"]
    return await db.rows(select(*columns).where(*_by(platform, member_id)).order_by(overheard.c.at))


async def rewrite(db: Connection, key: str, text: str, mentions: tuple[str, ...]) -> None:
    await db.run(update(overheard).where(overheard.c.key == key), text=text, mentions=mentions)


async def remove(db: Connection, keys: Collection[str]) -> None:
    """A remark goes with the line that drew it."""
    drawn = _IS_REMARK & overheard.c.reply_to.in_(list(keys))
    await db.run(delete(overheard).where(overheard.c.key.in_(list(keys)) | drawn))


async def erase_member(
    db: Connection, platform: str, member_id: str, now: float, place: str | None = None
) -> None:
    """Their keys are kept, or a redelivery would bring the lines back."""
    await lock_member(db, platform, member_id)
    here = [] if place is None else [overheard.c.place == place]
    # A remark may echo any line that was overheard before it.
    heard_in = select(overheard.c.conversation).where(*_by(platform, member_id), *here).correlate(None)
    await db.run(delete(overheard).where(_IS_REMARK, overheard.c.conversation.in_(heard_in)))
    theirs = delete(overheard).where(*_by(platform, member_id), *here)
    for row in await db.rows(theirs.returning(overheard.c.key)):
        await turns.keep_key(db, row["key"], now)


async def keep_only(db: Connection, place: str, conversations: list[str], ignored: list[str]) -> None:
    """Erase a place's lines that are from any other conversation, or from an ignored member."""
    unwanted = overheard.c.conversation.not_in(conversations) | overheard.c.member_id.in_(ignored)
    await db.run(delete(overheard).where(overheard.c.place == place, unwanted))


async def any_before(db: Connection, before: float) -> bool:
    return await db.row(_ANY_BEFORE, before=before) is not None


async def expire(db: Connection, before: float) -> None:
    await db.run(delete(overheard).where(overheard.c.at <= before))


async def people_behind(db: Connection, platform: str, member_ids: Collection[str]) -> dict[str, int]:
    """By member id, for those who have an account."""
    rows = await db.rows(_PEOPLE, platform=platform, members=list(member_ids))
    return {row["member_id"]: row["person_id"] for row in rows}


async def lock_member(db: Connection, platform: str, member_id: str) -> None:
    """So that no line slips in beside an erasure or an opt-out. Take it after any person or server lock."""
    await db.lock(f"overheard {platform} {member_id}")


async def has_opted_out(db: Connection, platform: str, member_id: str) -> bool:
    return await db.row(_OPTED_OUT, digest=_digest(platform, member_id)) is not None


async def opt_out(db: Connection, platform: str, member_id: str) -> None:
    await db.run(insert_new(overhearing_opt_outs), digest=_digest(platform, member_id))


async def opt_in(db: Connection, platform: str, member_id: str) -> None:
    theirs = overhearing_opt_outs.c.digest == _digest(platform, member_id)
    await db.run(delete(overhearing_opt_outs).where(theirs))


def _digest(platform: str, member_id: str) -> str:
    """An opt-out has to outlast `/forget`, so it holds no id."""
    return hashlib.sha256(f"overhear {platform} {member_id}".encode()).hexdigest()


def _by(platform: str, member_id: str) -> tuple[ColumnElement[bool], ...]:
    return overheard.c.platform == platform, overheard.c.member_id == member_id
