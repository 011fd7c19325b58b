"""A button belongs to one person, and works once."""

from dataclasses import replace

from bot.core.clock import HOUR
from bot.core.messages import Inbound
from bot.state.records import Offer, load
from bot.state.server_settings import ServerSettings
from storage import turns
from storage.database import Connection

OFFER_SECONDS = HOUR


async def press(
    db: Connection, inbound: Inbound, server: ServerSettings, now: float
) -> tuple[Inbound, Offer] | None:
    """Use the offer up, and give the press as the command that it stands for."""
    key, _, index = inbound.button.partition("-")
    await db.lock(f"offer {key}")
    turn = await turns.with_key(db, key)
    if not turn or not turn["offer"] or now - turn["at"] > OFFER_SECONDS:
        return None
    offer = load(Offer, turn["offer"])
    choice = {str(number): choice for number, choice in enumerate(offer.choices)}.get(index)
    if choice is None or not _may_press(inbound, offer, server):
        return None
    await turns.annotate(db, turn["id"], offer=None)
    return replace(
        inbound, text="", command=choice.command, options=choice.options, target=offer.target
    ), offer


def _may_press(inbound: Inbound, offer: Offer, server: ServerSettings) -> bool:
    if inbound.address.platform != offer.address.platform:
        return False
    if offer.member.is_anonymous and offer.member.is_moderator:
        # Telegram names whoever presses, so any moderator of that group stands in for an anonymous one.
        return inbound.address.place == offer.address.place and server.is_moderator(inbound.sender)
    return inbound.sender.id == offer.member.id
