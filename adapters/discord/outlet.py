"""Sends `Outbound` messages to Discord."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

import discord

from adapters.discord import interactions, internals
from adapters.discord.connection import cached_channel
from adapters.discord.editing import Editor
from adapters.discord.errors import RETRYABLE_STATUSES, describe, outlet_errors, unless_refused
from adapters.discord.inbound import PLATFORM
from adapters.discord.parts import DRAFT_MARK, Part, Posted, draft_part, name_heading, split
from adapters.discord.reactions import Reactor
from adapters.discord.webhooks import PersonaWebhooks
from adapters.pacing import DraftPacer, TypingPacer
from bot.core.messages import (
    Address,
    Attachment,
    FloodLimit,
    Outbound,
    Reaction,
    TryLaterError,
    UndeliverableError,
    VoiceNote,
)

log = logging.getLogger(__name__)

# Discord shows typing for ten seconds at a time.
TYPING_SECONDS = 8
# A channel takes about five edits in five seconds, and a bot 50 requests a second. Replies get the rest.
DRAFT_SECONDS = 1.5
DRAFTS_PER_SECOND = 10
# Discord announces its real limits in each answer, and discord.py waits for them in the order of arrival.
# Ours keep that wait short, so that the send queue decides the order.
CHANNEL_LIMIT = FloodLimit(30, 60, burst=12)


class DiscordOutlet:
    platform = PLATFORM
    can_whisper = True
    drafts_are_messages = True
    overall_limit = FloodLimit(40, 1, burst=40)

    def __init__(self, client: discord.Client, webhooks: PersonaWebhooks) -> None:
        self._client = client
        self._webhooks = webhooks
        self._editor = Editor(client, webhooks)
        self._reactor = Reactor(client)
        self._pacer = DraftPacer(DRAFT_SECONDS, DRAFTS_PER_SECOND)
        self._typing_requests: dict[int, asyncio.Task[bool]] = {}
        self._typing = TypingPacer(is_paced=True)

    def chat_limit(self, message: Outbound) -> FloodLimit | None:
        """The answer to a slash command has a limit of its own."""
        return CHANNEL_LIMIT if message.address.in_group and not message.handle else None

    async def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        parts, earlier = split(message), list(message.replaces[skip:])
        if message.replaces or _continues_by_button(message):
            message = await self._apart_from_interaction(message)
        for part in parts[skip:]:
            with outlet_errors(self._client):
                sent = await self._editor.reuse(earlier, message, part, is_last=part is parts[-1])
                sent = sent or await self._send_even_without_picture(message, part)
            yield str(sent.id)

    async def withdraw(self, address: Address, message_ids: Sequence[str]) -> None:
        with outlet_errors(self._client):
            await self._editor.delete_all(address, message_ids)

    async def remove_buttons(self, address: Address, message_id: str) -> None:
        with outlet_errors(self._client), suppress(discord.NotFound):
            await self._editor.remove_buttons(await self._editor.find(address, message_id), address)

    async def react(self, address: Address, message_id: str, reaction: Reaction) -> bool:
        is_cached = cached_channel(self._client, address.server, address.chat) is not None
        permissions = self._permissions(address)
        if is_cached and not (permissions.add_reactions and permissions.read_message_history):
            return False
        with outlet_errors(self._client):
            return await self._reactor.react(address, int(message_id), reaction)

    def can_speak(self, message: Outbound) -> bool:
        if not message.address.in_group:
            return True
        may_speak = self._may_send(message.address) and self._permissions(message.address).send_voice_messages
        return may_speak and bool(message.address.chat) and not interactions.must_be_hidden(message)

    async def send_voice(self, message: Outbound, note: VoiceNote) -> str:
        """Always from the bot's own account, since the voice flag is documented for no webhook.

        In a server it replies to the text, which shows whose voice it is.
        """
        address, reference = message.address, None
        with outlet_errors(self._client):
            if address.chat:
                channel_id = _channel_id(address)
            else:
                channel_id = (await self._client.create_dm(discord.Object(message.recipient))).id
            if message.answers and (not address.in_group or self._permissions(address).read_message_history):
                reference = discord.MessageReference(
                    message_id=int(message.answers), channel_id=channel_id, fail_if_not_exists=False
                )
            return str(await internals.send_voice(self._client, channel_id, note, message.key, reference))

    def can_draft(self, message: Outbound) -> bool:
        """A press leaves no message to fill, and an earlier reply stays until the new one is whole."""
        is_pressed = interactions.Handle.parse(message.handle).kind == "press"
        return bool(message.address.chat) and not (is_pressed or message.replaces)

    async def show_draft(self, message: Outbound) -> str:
        if (part := draft_part(message)) is None:
            raise UndeliverableError("The draft no longer fits one message")
        await self._pacer.take(message.address.conversation)
        if not (message.handle or message.draft):
            return str(await self._post_draft(message, part))
        with outlet_errors(self._client):
            if message.handle:
                return str(await interactions.show_draft(self._client, message, part))
            await self._editor.edit(Posted.parse(message.draft), message, part)
        return message.draft

    async def withdraw_draft(self, message: Outbound) -> None:
        with outlet_errors(self._client):
            if not (message.handle and await interactions.withdraw_draft(self._client, message)):
                await self._editor.delete(Posted.parse(message.draft), message.address)

    async def keep_typing(self, address: Address) -> None:
        if not address.chat or not self._may_send(address):
            return
        channel_id = _channel_id(address)
        for number in count():
            if channel_id not in self._typing_requests and await self._typing.allows(is_renewal=number > 0):
                self._typing_requests[channel_id] = asyncio.create_task(self._type(channel_id))
            # Cancelling a request during a global rate limit would leave discord.py waiting for ever.
            if (request := self._typing_requests.get(channel_id)) and not await asyncio.shield(request):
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

    async def _apart_from_interaction(self, message: Outbound) -> Outbound:
        """It belongs with an earlier message, so any draft or "thinking" message is deleted."""
        with suppress(UndeliverableError), outlet_errors(self._client):
            if message.draft:
                await self.withdraw_draft(message)
            elif interactions.Handle.parse(message.handle).kind in ("shown", "hidden"):
                await interactions.withdraw_draft(self._client, message)
        # An interaction posts as the bot and not as the persona, but it may be the only way to post here.
        handle = "" if self._may_send(message.address) else message.handle
        return replace(_without_draft(message), handle=handle, answers="")

    async def _post_draft(self, message: Outbound, part: Part) -> Posted:
        try:
            with outlet_errors(self._client):
                return await self._send_part(message, part)
        except TryLaterError as error:
            # It may have arrived all the same, and a webhook's post has no nonce to stop a second one.
            raise UndeliverableError(str(error)) from None

    async def _send_even_without_picture(self, message: Outbound, part: Part) -> Posted:
        """If Discord rejects the picture, send the text alone."""
        try:
            return await self._send_part(message, part)
        except discord.HTTPException as error:
            if not part.is_illustrated or error.status in RETRYABLE_STATUSES:
                raise
            log.warning("Discord did not take a picture (%s). Sending the text alone.", describe(error))
            return await self._send_part(message, replace(part, upload=None))

    async def _send_part(self, message: Outbound, part: Part) -> Posted:
        if message.handle and (answer_id := await interactions.answer(self._client, message, part)):
            return Posted(answer_id)
        if message.draft and part.index == 0:
            return await self._replace(Posted.parse(message.draft), message, part)
        if not message.address.chat or interactions.must_be_hidden(message):
            return await self._send_by_dm(message, part)
        # A webhook would bypass this permission, and Discord bans an IP after too many 403s.
        if not self._may_send(message.address):
            raise UndeliverableError("The bot may not send messages in that channel", "no_permission")
        if part.is_illustrated and not self._permissions(message.address).attach_files:
            part = replace(part, upload=None)
        if not message.pings_recipient and (sent := await self._webhooks.post(message, part)):
            return sent
        channel = self._client.get_partial_messageable(_channel_id(message.address))
        as_bot = await _send_as_bot(channel, message, part, self._reference(message, part))
        # The nonce has brought back a draft, which a crash or a lost answer had kept us from noting.
        if as_bot.content.endswith(DRAFT_MARK) and not part.text.endswith(DRAFT_MARK):
            return await self._replace(Posted(as_bot.id), message, part)
        return Posted(as_bot.id)

    async def _replace(self, draft: Posted, message: Outbound, part: Part) -> Posted:
        """If the draft cannot be edited, as when someone has deleted it, the reply is a new message."""
        with unless_refused():
            await self._editor.edit(draft, message, part)
            return draft
        with suppress(discord.HTTPException):
            await self._editor.delete(draft, message.address)
        return await self._send_part(_without_draft(message), part)

    async def _send_by_dm(self, message: Outbound, part: Part) -> Posted:
        if not message.recipient:
            raise UndeliverableError("A private message has no recipient")
        channel = await self._client.create_dm(discord.Object(message.recipient))
        return Posted((await _send_as_bot(channel, message, part)).id)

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
            return discord.Permissions(
                send_messages=True, send_messages_in_threads=True, attach_files=True, send_voice_messages=True
            )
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
) -> discord.Message:
    extras = part.extras()
    if reference:
        extras["reference"] = reference
    heading = name_heading(message)
    if message.pings_recipient:
        heading = f"{heading} <@{message.recipient}>"
        only_them = discord.AllowedMentions(users=[discord.Object(message.recipient)])
        extras["allowed_mentions"] = discord.AllowedMentions.none().merge(only_them)
    # Discord answers a repeated nonce with the first message, and posts nothing.
    nonce = f"{message.key}{part.index:02x}"
    sent: discord.Message = await channel.send(
        part.under(heading), nonce=nonce, suppress_embeds=True, **extras
    )
    return sent


def _continues_by_button(message: Outbound) -> bool:
    is_pressed = interactions.Handle.parse(message.handle).kind == "press"
    return is_pressed and not message.is_private and any(button.stays for button in message.buttons)


def _without_draft(message: Outbound) -> Outbound:
    """Under the draft's nonce, Discord would answer with the draft again."""
    return replace(message, draft="", key=message.key[:-1] + "+")


def _channel_id(address: Address) -> int:
    return int(address.thread or address.chat)
