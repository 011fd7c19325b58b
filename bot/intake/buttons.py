"""A button belongs to one person, and works once unless its offer is a standing one."""

from dataclasses import replace

from bot.core.clock import HOUR
from bot.core.messages import Inbound
from bot.state.exchanges import latest_exchange
from bot.state.queue import chat_key
from bot.state.records import Choice, Offer, load
from bot.state.server_settings import ServerSettings
from storage import turn_log
from storage.database import Connection
from storage.engines.statement import Row

OFFER_SECONDS = HOUR


async def press(
    db: Connection, inbound: Inbound, server: ServerSettings, now: float
) -> tuple[Inbound, Offer] | None:
    """Use the offer up, and give the press as the command that it stands for."""
    await db.lock(f"offer {inbound.button.partition('-')[0]}")
    if (found := await _find(db, inbound, server, now)) is None:
        return None
    turn, offer, choice = found
    if not offer.is_standing:
        await turn_log.annotate(db, turn["id"], offer=None)
    options = {**choice.options, choice.asks_for: inbound.text} if choice.asks_for else choice.options
    return replace(inbound, text="", command=choice.command, options=options, target=offer.target), offer


async def text_to_edit(db: Connection, inbound: Inbound, server: ServerSettings, now: float) -> str:
    """The reply that stands above an Edit button. Empty if the press would do nothing."""
    if (found := await _find(db, inbound, server, now)) is None:
        return ""
    turn, offer, choice = found
    chat = chat_key(turn["conversation"], offer.address.place, offer.persona_id)
    exchange = await latest_exchange(db, chat + turn["scene"])
    is_current = exchange and choice.asks_for and exchange.posted.offer == turn["key"]
    return exchange.last["text"] if exchange and is_current else ""


async def _find(
    db: Connection, inbound: Inbound, server: ServerSettings, now: float
) -> tuple[Row, Offer, Choice] | None:
    key, _, index = inbound.button.partition("-")
    turn = await turn_log.with_key(db, key)
    if not turn or not turn["offer"]:
        return None
    offer = load(Offer, turn["offer"])
    choice = {str(number): choice for number, choice in enumerate(offer.choices)}.get(index)
    is_open = inbound.address == offer.address if offer.is_standing else now - turn["at"] <= OFFER_SECONDS
    return (turn, offer, choice) if choice and is_open and _may_press(inbound, offer, server) else None


def _may_press(inbound: Inbound, offer: Offer, server: ServerSettings) -> bool:
    if inbound.address.platform != offer.address.platform:
        return False
    if offer.member.is_anonymous and offer.member.is_moderator:
        # Telegram names whoever presses, so any moderator of that group stands in for an anonymous one.
        return inbound.address.place == offer.address.place and server.is_moderator(inbound.sender)
    return inbound.sender.id == offer.member.id
