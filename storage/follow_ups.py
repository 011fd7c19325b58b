"""Whom a persona has just answered in a group, and until when it takes their next message unnamed."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, or_, select, update

from storage.database import Connection
from storage.owner import Owner
from storage.tables import accounts, follow_ups
from storage.upsert import upsert


@dataclass(frozen=True)
class Window:
    person_id: int
    account_id: int
    member_id: str
    name: str
    persona_id: str
    until: float


_HERE = follow_ups.c.conversation == bindparam("here")
_IN_CONVERSATION = (
    select(*follow_ups.c["person_id", "account_id", "persona_id", "until"], *accounts.c["member_id", "name"])
    .join_from(follow_ups, accounts, follow_ups.c.account_id == accounts.c.id)
    .where(_HERE, or_(follow_ups.c.until > bindparam("at"), accounts.c.member_id == bindparam("member")))
)
_EXPECT = upsert(follow_ups, only_if=follow_ups.c.until < bindparam("now"))
_OPEN = update(follow_ups).where(_HERE, follow_ups.c.account_id == bindparam("account"))


async def in_conversation(db: Connection, conversation: str, at: float, member_id: str) -> list[Window]:
    """Those that are open at this time, and this member's own even if it is not."""
    return [
        Window(**row) for row in await db.rows(_IN_CONVERSATION, here=conversation, at=at, member=member_id)
    ]


async def expect(db: Connection, owner: Owner, conversation: str, now: float) -> None:
    """Add a window that is not open yet, for the answer to open. An open one stays as it is."""
    await db.run(_EXPECT, **vars(owner), conversation=conversation, until=now, now=now)


async def open_until(db: Connection, owner: Owner, conversation: str, until: float) -> None:
    """Does nothing if the window was closed while the answer was being written."""
    await db.run(_OPEN, here=conversation, account=owner.account_id, persona_id=owner.persona_id, until=until)


async def close(db: Connection, conversation: str, account_ids: Collection[int]) -> None:
    await db.run(delete(follow_ups).where(_HERE, follow_ups.c.account_id.in_(account_ids)), here=conversation)


async def prune(db: Connection, before: float) -> None:
    await db.run(delete(follow_ups).where(follow_ups.c.until < before))
