"""Keeping, for a short while, a message that was not meant for the bot. Only a listening channel's are."""

from bot.core.messages import Inbound
from bot.intake.addressing import is_for_another_bot
from bot.state.queue import key_of, message_key, written_at
from bot.state.server_settings import ServerSettings, lock_server
from bot.state.services import Services
from storage import overheard, turns
from storage.overheard import Overheard

MAX_CHARACTERS = 500
MAX_MENTIONS = 20
_GESTURES = {"picture": "*sends a picture*", "voice": "*sends a voice note*"}


async def overhear(services: Services, inbound: Inbound, server: ServerSettings) -> Overheard | None:
    """The line, if it was kept just now. None for a redelivery, and for all that must not be overheard."""
    address, sender, now = inbound.address, inbound.sender, services.clock()
    if not server.listens(address) or not (text := _line_of(inbound)):
        return None
    at = written_at(inbound, now)
    if now - at >= overheard.KEEP_SECONDS:
        return None
    reply_to = inbound.reply_to and message_key(address.conversation, inbound.reply_to)
    line = Overheard(
        key_of(inbound), sender.id, sender.name, text, at, inbound.mentions[:MAX_MENTIONS], reply_to
    )
    async with services.database.write(durable=False) as db:
        server = await lock_server(db, address)  # again, since another process may have closed the channel
        if not server.overhears(address, sender, at) or await turns.seen(db, line.key):
            return None
        await overheard.lock_member(db, address.platform, sender.id)
        if await overheard.has_opted_out(db, address.platform, sender.id):
            return None
        is_new = await overheard.add(db, address.platform, address.place.key, address.conversation, line)
    return line if is_new else None


async def revise_overheard(services: Services, keys: list[str], edited: Inbound | None) -> None:
    """Without `edited`, the messages were deleted. An edit neither adds a line nor renews its hour."""
    async with services.database.read() as db:
        if not (held := await overheard.among(db, keys)):
            return
    async with services.database.write() as db:
        if edited and (text := _line_of(edited)):
            await overheard.rewrite(db, key_of(edited), text, edited.mentions[:MAX_MENTIONS])
        else:
            await overheard.remove(db, held)


def _line_of(inbound: Inbound) -> str:
    """Only the sender's own words: what they quote or forward may be by someone who has opted out."""
    text = inbound.text.strip()
    if inbound.command or inbound.button or is_for_another_bot(text):
        return ""
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS - 1]}…"
    gestures = [_GESTURES.get(each.kind, "*sends something*") for each in inbound.attachments[:1]]
    return " ".join(filter(None, [*gestures, "*forwards a message*" if inbound.forward else "", text]))
