"""Whether something is meant for the bot. Anything else is at most overheard."""

from dataclasses import dataclass

from bot.core.messages import Inbound
from bot.core.place import DM, Place
from bot.core.settings import Settings
from bot.state.cast import Cast
from bot.state.queue import post_key
from bot.state.server_settings import ServerSettings, load_server
from bot.state.services import Services
from storage import people, turns
from storage.database import Connection

TERMINAL = "terminal"


@dataclass(frozen=True)
class Addressed:
    server: ServerSettings
    persona_id: str = ""
    """The persona replied to or named, if any."""
    others: tuple[str, ...] = ()
    """The personas addressed after that one, in the order named."""


async def server_if_allowed(settings: Settings, db: Connection, inbound: Inbound) -> ServerSettings | None:
    """None when the operator's allow lists shut the sender out."""
    return await load_server(db, inbound.address) if await _is_on_allow_list(settings, db, inbound) else None


async def find_addressee(
    services: Services, db: Connection, inbound: Inbound, server: ServerSettings
) -> Addressed | None:
    """None when it is not for the bot."""
    address = inbound.address
    if inbound.sender.id in server.ignored and not server.is_moderator(inbound.sender):
        return None
    post = (
        await turns.by_post(db, post_key(address.conversation, inbound.reply_to))
        if inbound.reply_to
        else None
    )
    replied_to = post["persona_id"] if post else ""
    if inbound.command or inbound.button:
        return Addressed(server, replied_to)
    if not server.allows(address):
        return None

    cast, text = Cast.at(services.personas, address, server), inbound.text.strip()
    called = cast.called_in(text)
    if replied_to and replied_to not in called and len(called) < 2:  # two names leave no doubt
        return Addressed(server, replied_to)
    if called:
        return Addressed(server, called[0], called[1:])
    if inbound.mentioned or not address.in_group:
        return Addressed(server)
    if persona_id := await _continued_for(db, inbound) or cast.named_in(text):
        return Addressed(server, persona_id)
    return Addressed(server) if server.is_open(address) else None


async def _continued_for(db: Connection, inbound: Inbound) -> str:
    """The persona who is still reading their last message. A quick follow-up seldom repeats the mention."""
    if inbound.reply_to and not inbound.album:  # every part of an album repeats its reply
        return ""
    address = inbound.address
    visitor = await people.find(db, address.platform, inbound.sender.id, address.place.key)
    return await turns.undecided_persona(db, visitor.person.id, address.conversation) if visitor else ""


async def _is_on_allow_list(settings: Settings, db: Connection, inbound: Inbound) -> bool:
    """Someone who has talked in an allowed server may DM too, since private answers go there."""
    address, servers, users = inbound.address, settings.allowed_servers, settings.allowed_users
    if not (servers or users) or address.platform == TERMINAL:
        return True
    if address.server in servers or inbound.sender.id in users:
        return True
    if address.in_group:
        return False
    if (visitor := await people.find(db, address.platform, inbound.sender.id, DM.key)) is None:
        return False
    places = await people.places_talked_in(db, visitor.person.id)
    return bool(inbound.button) or any(Place.from_key(key).server in servers for key in places)
