"""Whether something is meant for the bot. Anything else is at most overheard."""

import re
from dataclasses import dataclass

from bot.core.messages import TERMINAL, Inbound
from bot.core.place import DM, Place
from bot.core.settings import Settings
from bot.perception.story_reader import read_without_model
from bot.state.cast import Cast
from bot.state.queue import post_key
from bot.state.server_settings import ServerSettings, load_server
from bot.state.services import Services
from bot.state.summoning import is_story_with, summoned
from storage import people, turn_log
from storage.database import Connection


@dataclass(frozen=True)
class Addressed:
    server: ServerSettings
    persona_id: str = ""
    """The persona replied to or named, if any."""
    others: tuple[str, ...] = ()
    """The personas addressed after that one, in the order named."""
    is_presumed: bool = False
    """It follows up on an answer, or is a cry for help that only speaks of the persona."""


async def server_if_allowed(settings: Settings, db: Connection, inbound: Inbound) -> ServerSettings | None:
    """None when the operator's allow lists shut the sender out."""
    return await load_server(db, inbound.address) if await _is_on_allow_list(settings, db, inbound) else None


async def find_addressee(
    services: Services,
    db: Connection,
    inbound: Inbound,
    server: ServerSettings,
    follows: str = "",
    cast: Cast | None = None,
) -> Addressed | None:
    """None when it is not for the bot. `follows` is the persona who would take it as a follow-up."""
    address = inbound.address
    if inbound.sender.id in server.ignored and not server.is_moderator(inbound.sender):
        return None
    post = (
        await turn_log.by_post(db, post_key(address.conversation, inbound.reply_to))
        if inbound.reply_to
        else None
    )
    replied_to = post["persona_id"] if post else ""
    if inbound.command or inbound.button:
        return Addressed(server, replied_to)
    if not server.allows(address):
        return None

    cast, text = cast or Cast.at(services.personas, address, server), inbound.text.strip()
    called = await summoned(db, cast, inbound, text, replied_to or follows)
    if address.in_group and is_for_another_bot(text):
        called, follows = (), ""
    if replied_to and replied_to not in called and len(called) < 2:  # two names leave no doubt
        return Addressed(server, replied_to)
    if called:
        return Addressed(server, called[0], called[1:])
    if inbound.mentioned or not address.in_group:
        return Addressed(server)
    if server.is_open(address):
        return Addressed(server, follows)
    persona_id = follows or await _cried_out_to(services, db, cast, inbound)
    return Addressed(server, persona_id, is_presumed=True) if persona_id else None


def is_for_another_bot(text: str) -> bool:
    """As "!play jazz" is."""
    return re.match(r"[/!][a-z]", text, re.IGNORECASE) is not None


async def _cried_out_to(services: Services, db: Connection, cast: Cast, inbound: Inbound) -> str:
    """A cry for help reaches a persona that it names in any way."""
    if not (persona_id := cast.named_in(inbound.text)):
        return ""
    in_story = await is_story_with(db, inbound)
    reading = await read_without_model(services.readers, inbound.text.strip(), in_story=in_story)
    return persona_id if reading.crisis or (reading.concern and not reading.is_fiction) else ""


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
