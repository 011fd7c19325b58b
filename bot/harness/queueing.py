"""Putting a turn in line."""

from collections.abc import Sequence
from typing import Any

from bot.harness.records import Reply, dump, key_of
from bot.messages import Inbound
from bot.services import Services
from storage import turns
from storage.database import Connection
from storage.history import Owner
from storage.turns import Kind, Turn

CLOCK_SKEW = 5
"""Seconds. A platform's timestamp counts only for a message that was plainly held up."""


async def enqueue(
    services: Services,
    db: Connection,
    inbound: Inbound,
    kind: Kind,
    owner: Owner,
    lane: str,
    replies: Sequence[Reply] = (),
    **columns: Any,
) -> Turn | None:
    """With replies, all that is left is to send them. None for a duplicate."""
    now = services.clock()
    values = {
        **vars(owner),
        "key": key_of(inbound),
        "kind": kind,
        "state": "composed" if replies else "accepted",
        "at": inbound.sent_at if inbound.sent_at and now - inbound.sent_at > CLOCK_SKEW else now,
        "platform": inbound.address.platform,
        "conversation": inbound.address.conversation,
        "lane": lane,
        "worker": services.database.worker,
        "inbound": dump(inbound),
        "replies": [dump(reply) for reply in replies] or None,
    }
    return await turns.add(db, **(values | columns))
