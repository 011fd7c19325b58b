"""The whole of a `tidy` turn: deleting a reply that was taken back, or removing an old reply's buttons."""

import asyncio
import logging
from collections.abc import Mapping

from bot.core.clock import backoff
from bot.core.messages import EditingOutlet, Outbound, Outlet, TryLaterError, UndeliverableError
from bot.state.queue import MAX_REPLY_DELAY, is_late
from bot.state.records import load
from bot.state.steps import TurnContext
from bot.state.tidying import Tidying
from bot.turn.send_queue import SendQueue
from storage import history, turns

log = logging.getLogger(__name__)


async def tidy(context: TurnContext, outlets: Mapping[str, Outlet], send_queue: SendQueue) -> None:
    services, turn, pauses = context.services, context.turn, backoff()
    outlet = outlets.get(turn.platform)
    while isinstance(outlet, EditingOutlet):
        try:
            await _attempt(context, outlet, send_queue)
            break
        except (UndeliverableError, TryLaterError) as error:
            if isinstance(error, UndeliverableError) or is_late(turn, services.clock()):
                log.warning("An earlier message is left as it was. %s", error)
                break
            await asyncio.sleep(min(max(error.seconds, next(pauses)), MAX_REPLY_DELAY))
    async with services.database.write(durable=False) as db:
        await turns.end(db, turn, "sent")


async def _attempt(context: TurnContext, outlet: EditingOutlet, send_queue: SendQueue) -> None:
    address, tidying = context.inbound.address, load(Tidying, context.turn.plan)
    async with send_queue.slot(context.turn, Outbound(address, "", ""), None) as slot:
        if tidying.withdraw:
            await outlet.withdraw(address, tidying.withdraw)
        elif not await _is_latest_again(context, tidying.line_id):
            slot.sent = 1  # Telegram counts an edit as a message
            await outlet.remove_buttons(address, tidying.remove_buttons)


async def _is_latest_again(context: TurnContext, line_id: int) -> bool:
    async with context.services.database.read() as db:
        return any(line["id"] == line_id for line in await history.last_lines(db, context.history_key, 1))
