"""Queues changes to messages that are already in a chat. `bot.turn.tidying` makes them.

Each is a turn in a lane of its own that belongs to no person, so it outlasts a crash and delays nobody.
"""

from dataclasses import dataclass

from bot.core.messages import Inbound, Member
from bot.state.exchanges import posted_at
from bot.state.queue import enqueue
from bot.state.records import dump
from bot.state.steps import TurnContext
from storage import turns
from storage.database import Connection
from storage.engines.statement import Row


@dataclass(frozen=True)
class Tidying:
    withdraw: tuple[str, ...] = ()
    """The ids of messages to delete."""
    remove_buttons: str = ""
    """The id of a message."""
    line_id: int = 0
    """The line that it shows. If `/undo` makes that the latest again meanwhile, its buttons stay."""


async def withdraw(context: TurnContext, db: Connection, lines: list[Row]) -> None:
    """Delete the messages that show these lines."""
    for line in lines:
        await withdraw_offer(db, line)
    if ids := tuple(each for line in lines for each in posted_at(line).ids):
        await _queue(context, db, Tidying(withdraw=ids))


async def remove_buttons(context: TurnContext, db: Connection, line: Row) -> None:
    posted = posted_at(line)
    if posted.offer and posted.ids:
        await withdraw_offer(db, line)
        await _queue(context, db, Tidying(remove_buttons=posted.ids[-1], line_id=line["id"]))


async def withdraw_offer(db: Connection, line: Row) -> None:
    """From now on its buttons do nothing, whether or not they still show."""
    if key := posted_at(line).offer:
        await turns.set_offer(db, key, None)


async def _queue(context: TurnContext, db: Connection, tidying: Tidying) -> None:
    name = f"tidy {context.turn.key} {tidying.line_id}"
    wordless = Inbound(context.inbound.address, name, Member("", ""))
    columns = {"person_id": None, "account_id": 0, "scene": context.turn.scene, "plan": dump(tidying)}
    await enqueue(context.services, db, wordless, "tidy", context.owner, name, **columns)
