"""Sends `Outbound` messages to Discord."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import replace

import discord

from adapters.discord import interactions, internals
from adapters.discord.connection import cached_channel
from adapters.discord.errors import RETRYABLE_STATUSES, describe, outlet_errors
from adapters.discord.inbound import PLATFORM
from adapters.discord.parts import Part, name_heading, split
from adapters.discord.webhooks import PersonaWebhooks
from bot.core.messages import Address, Attachment, Outbound, TryLaterError, UndeliverableError

log = logging.getLogger(__name__)

# Discord shows typing for ten seconds at a time.
TYPING_SECONDS = 8


class DiscordOutlet:
    platform = PLATFORM
    can_whisper = True

    def __init__(self, client: discord.Client, webhooks: PersonaWebhooks) -> None:
        self._client = client
        self._webhooks = webhooks
        self._typing_requests: dict[int, asyncio.Task[bool]] = {}

    async def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        for part in split(message)[skip:]:
            with outlet_errors(self._client):
                sent = await self._send_even_without_picture(message, part)
            yield str(sent)

    async def keep_typing(self, address: Address) -> None:
        if not address.chat or not self._may_send(address):
            return
        channel_id = _channel_id(address)
        while True:
            if channel_id not in self._typing_requests:
                self._typing_requests[channel_id] = asyncio.create_task(self._type(channel_id))
            # Cancelling a request during a global rate limit would leave discord.py waiting for ever.
            if not await asyncio.shield(self._typing_requests[channel_id]):
                return
            await asyncio.sleep(TYPING_SECONDS)

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        # The size is Discord's own count, not the sender's.
        if attachment.size > max_bytes:
            raise UndeliverableError(f"The file is larger than {max_bytes} bytes")
        with outlet_errors(self._client):
            content = await internals.download(self._client, attachment.ref)
        if len(content) > max_bytes:  # a sticker or a GIF's still comes with no size
            raise UndeliverableError(f"The file is larger than {max_bytes} bytes")
        return content

    async def _send_even_without_picture(self, message: Outbound, part: Part) -> int:
        """If Discord rejects the picture, send the text alone."""
        try:
            return await self._send_part(message, part)
        except discord.HTTPException as error:
            if not part.is_illustrated or error.status in RETRYABLE_STATUSES:
                raise
            log.warning("Discord did not take a picture (%s). Sending the text alone.", describe(error))
            return await self._send_part(message, replace(part, upload=None))

    async def _send_part(self, message: Outbound, part: Part) -> int:
        if message.handle and (sent := await interactions.answer(self._client, message, part)):
            return sent
        if not message.address.chat or interactions.must_be_hidden(message):
            return await self._send_by_dm(message, part)
        # A webhook would bypass this permission, and Discord bans an IP after too many 403s.
        if not self._may_send(message.address):
            raise UndeliverableError("The bot may not send messages in that channel")
        if part.is_illustrated and not self._permissions(message.address).attach_files:
            part = replace(part, upload=None)
        if not part.buttons and (sent := await self._webhooks.post(message, part)):
            return sent
        channel = self._client.get_partial_messageable(_channel_id(message.address))
        return await _send_as_bot(channel, message, part, self._reference(message, part))

    async def _send_by_dm(self, message: Outbound, part: Part) -> int:
        if not message.recipient:
            raise UndeliverableError("A private message has no recipient")
        channel = await self._client.create_dm(discord.Object(message.recipient))
        return await _send_as_bot(channel, message, part)

    def _reference(self, message: Outbound, part: Part) -> discord.MessageReference | None:
        answers_a_message = message.answers.isdecimal() and not message.handle
        if not (part.index == 0 and message.address.in_group and answers_a_message):
            return None
        if not self._permissions(message.address).read_message_history:
            return None
        return discord.MessageReference(
            message_id=int(message.answers), channel_id=_channel_id(message.address), fail_if_not_exists=False
        )

    def _may_send(self, address: Address) -> bool:
        permissions = self._permissions(address)
        return permissions.send_messages_in_threads if address.thread else permissions.send_messages

    def _permissions(self, address: Address) -> discord.Permissions:
        channel = cached_channel(self._client, address.server, address.chat)
        if not isinstance(channel, discord.abc.GuildChannel):
            # Not cached, as on another process's shard. Discord will say if sending is not allowed.
            return discord.Permissions(send_messages=True, send_messages_in_threads=True, attach_files=True)
        thread = channel.guild.get_thread(int(address.thread)) if address.thread else None
        return (thread or channel).permissions_for(channel.guild.me)

    async def _type(self, channel_id: int) -> bool:
        """False after a permanent failure."""
        try:
            with outlet_errors(self._client):
                await self._client.get_partial_messageable(channel_id).typing()
        except (UndeliverableError, TryLaterError) as error:
            return isinstance(error, TryLaterError)
        finally:
            del self._typing_requests[channel_id]
        return True


async def _send_as_bot(
    channel: discord.abc.Messageable,
    message: Outbound,
    part: Part,
    reference: discord.MessageReference | None = None,
) -> int:
    extras = part.extras()
    if reference:
        extras["reference"] = reference
    # Discord answers a repeated nonce with the first message, and posts nothing.
    nonce = f"{message.key}{part.index:02x}"
    sent: discord.Message = await channel.send(
        part.under(name_heading(message)), nonce=nonce, suppress_embeds=True, **extras
    )
    return sent.id


def _channel_id(address: Address) -> int:
    return int(address.thread or address.chat)
