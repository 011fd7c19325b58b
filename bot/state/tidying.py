"""Queues changes to messages that are already in a chat. `bot.turn.tidying` makes them.

Each is a turn in a lane of its own that belongs to no person, so it outlasts a crash and delays nobody.
"""

from dataclasses import dataclass
from typing import Any

from bot.core.messages import Address, Inbound, Member
from bot.state.exchanges import posted_at
from bot.state.queue import enqueue, message_key
from bot.state.records import dump
from bot.state.services import Services
from bot.state.steps import TurnContext
from storage import turn_log
from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Owner
from storage.turns import Turn


@dataclass(frozen=True)
class Tidying:
    withdraw: tuple[str, ...] = ()
    """The ids of messages to delete."""
    remove_buttons: str = ""
    """The id of a message."""
    line_id: int = 0
    """The line that it shows. If `/undo` makes that the latest again meanwhile, its buttons stay."""


async def withdraw(context: TurnContext, db: Connection, lines: list[Row]) -> None:
    """Delete the messages that show these lines. One that must stay has no ids, and keeps its voice note."""
    for line in lines:
        await withdraw_offer(db, line)
        if (posted := posted_at(line)).ids:
            await withdraw_voice(context.services, db, context.owner, context.inbound.address, posted.voice)
    if ids := tuple(each for line in lines for each in posted_at(line).ids):
        await _queue(context, db, Tidying(withdraw=ids))


async def withdraw_voice(
    services: Services, db: Connection, owner: Owner, address: Address, message_id: str
) -> Turn | None:
    """Delete a reply's voice note, if it has one."""
    if not message_id:
        return None
    name = f"tidy voice {message_key(address.conversation, message_id)}"
    return await _enqueue(services, db, owner, address, name, Tidying(withdraw=(message_id,)))


async def remove_buttons(context: TurnContext, db: Connection, line: Row) -> None:
    posted = posted_at(line)
    if posted.offer and posted.ids:
        await withdraw_offer(db, line)
        await _queue(context, db, Tidying(remove_buttons=posted.ids[-1], line_id=line["id"]))


async def withdraw_offer(db: Connection, line: Row) -> None:
    """From now on its buttons do nothing, whether or not they still show."""
    if key := posted_at(line).offer:
        await turn_log.set_offer(db, key, None)


async def _queue(context: TurnContext, db: Connection, tidying: Tidying) -> None:
    name = f"tidy {context.turn.key} {tidying.line_id}"
    await _enqueue(
        context.services, db, context.owner, context.inbound.address, name, tidying, scene=context.turn.scene
    )


async def _enqueue(
    services: Services,
    db: Connection,
    owner: Owner,
    address: Address,
    name: str,
    tidying: Tidying,
    **columns: Any,
) -> Turn | None:
    columns |= {"person_id": None, "account_id": 0, "plan": dump(tidying)}
    return await enqueue(services, db, Inbound(address, name, Member("", "")), "tidy", owner, name, **columns)
