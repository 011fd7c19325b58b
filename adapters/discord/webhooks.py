"""Webhooks, which let personas post under their own names and avatars.

Each persona gets a webhook of its own in each channel, with its plain avatar. The webhook's name ends in
hashes of the persona's id and picture, so that it can be found after a restart. A webhook is never edited:
a post that shows a mood brings the address of its portrait.
"""

import asyncio
import logging
import re
import zlib
from collections import OrderedDict
from typing import Any
from weakref import WeakValueDictionary

import discord

from adapters.discord.connection import cached_channel
from adapters.discord.errors import describe, is_refusal
from adapters.discord.parts import MAX_NAME_LENGTH, Part, Posted, addressee_heading
from adapters.discord.portraits import Portraits
from adapters.discord.runs import Runs
from bot.core.messages import Address, Outbound, Speaker

log = logging.getLogger(__name__)

# Discord allows 15 in a channel. The rest are left for the server's other integrations.
MAX_WEBHOOKS_PER_CHANNEL = 15
MAX_OWN_WEBHOOKS = 10
MAX_CHANNELS_CACHED = 256
UNKNOWN_WEBHOOK = 10015

Host = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel

_RESERVED_WORD = re.compile(r"(c)(?=lyde)|(d)(?=iscord)|^(e)(?=veryone$)|^(h)(?=ere$)", re.IGNORECASE)


def accepted_name(name: str) -> str:
    """Discord refuses some words and signs in a webhook's name. "Clyde" becomes "C·lyde"."""
    plain = " ".join(re.sub(r"[@#:`]", " ", name).split())
    return _RESERVED_WORD.sub(r"\g<0>·", plain)[:MAX_NAME_LENGTH].strip() or "Persona"


class PersonaWebhooks:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._portraits, self._runs = Portraits(client), Runs()
        self._by_channel: OrderedDict[int, list[discord.Webhook]] = OrderedDict()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def forget(self, channel_id: int) -> None:
        self._by_channel.pop(channel_id, None)

    async def post(self, message: Outbound, part: Part) -> Posted | None:
        """None where the persona has to speak through the bot's account."""
        host = self._host(message.address)
        if host is None or message.speaker is None:
            return None
        for _ in range(2):
            try:
                webhook = await self._webhook_of(message.speaker, host)
                return await self._post(webhook, message.speaker, message, part) if webhook else None
            except discord.RateLimited:
                break  # Creating webhooks has its own rate limit. A plain message can still be sent.
            except discord.HTTPException as error:
                if not is_refusal(error):
                    raise
                self.forget(host.id)
                if error.code != UNKNOWN_WEBHOOK:
                    log.warning("Discord refused a webhook in channel %s (%s).", host.id, describe(error))
                    break
        return None

    async def with_id(self, webhook_id: int, channel_id: int) -> discord.Webhook:
        """Needs no cached server, since a draft may be taken up before the gateway has connected."""
        known = (each for each in self._by_channel.get(channel_id, ()) if each.id == webhook_id)
        return next(known, None) or await self._client.fetch_webhook(webhook_id)

    async def own_at(self, address: Address) -> list[discord.Webhook]:
        host = self._host(address)
        return self._own_among(await self._listed(host)) if host else []

    def _own_among(self, listed: list[discord.Webhook]) -> list[discord.Webhook]:
        return [each for each in listed if each.token and each.user == self._client.user]

    def _host(self, address: Address) -> Host | None:
        # Without the intent, replies to a webhook's posts would arrive empty.
        if not self._client.intents.message_content:
            return None
        channel = cached_channel(self._client, address.server, address.chat)
        if isinstance(channel, Host) and channel.permissions_for(channel.guild.me).manage_webhooks:
            return channel
        return None

    async def _post(
        self, webhook: discord.Webhook, speaker: Speaker, message: Outbound, part: Part
    ) -> Posted | None:
        avatar_url = await self._portraits.url_of(speaker.portrait) if speaker.portrait else None
        if speaker.is_caring and speaker.portrait and not avatar_url:
            return None  # the plain avatar may be laughing
        extras: dict[str, Any] = part.extras()
        if avatar_url:
            extras["avatar_url"] = avatar_url
        if message.address.thread:
            extras["thread"] = discord.Object(message.address.thread)
        heading, run = self._addressee(message), self._runs.next(webhook.id, message, avatar_url)
        text, name = part.under(heading), run.name(accepted_name(speaker.name))
        sent: discord.WebhookMessage = await webhook.send(
            text, username=name, suppress_embeds=True, wait=True, **extras
        )
        run.last_id = sent.id
        return Posted(sent.id, webhook.id, bool(heading))

    def _addressee(self, message: Outbound) -> str:
        """A webhook cannot reply. When other messages have come between, small print says whom it answers."""
        address = message.address
        channel = cached_channel(self._client, address.server, address.thread or address.chat)
        follows_directly = str(getattr(channel, "last_message_id", "")) == message.answers
        if follows_directly or not (message.answers and message.recipient):
            return ""
        return addressee_heading(message)

    async def _webhook_of(self, speaker: Speaker, host: Host) -> discord.Webhook | None:
        persona_mark = f"({zlib.crc32(speaker.id.encode()):08x}-"
        marks = f"{persona_mark}{zlib.crc32(speaker.avatar or b''):08x})"
        name = f"{accepted_name(speaker.name)[: MAX_NAME_LENGTH - len(marks) - 1]} {marks}"
        async with self._locks.setdefault(host.id, asyncio.Lock()):
            listed = await self._listed(host)
            ours = self._own_among(listed)
            known = next((each for each in ours if persona_mark in (each.name or "")), None)
            if known and marks in (known.name or ""):
                return known
            if known:
                await known.delete()  # It has the persona's old picture.
                listed.remove(known)
            elif len(listed) >= MAX_WEBHOOKS_PER_CHANNEL or len(ours) >= MAX_OWN_WEBHOOKS:
                return None
            webhook = await host.create_webhook(name=name, avatar=speaker.avatar)
            listed.append(webhook)
            return webhook

    async def _listed(self, host: Host) -> list[discord.Webhook]:
        listed = self._by_channel.pop(host.id, None)
        if listed is None:
            listed = await host.webhooks()
        self._by_channel[host.id] = listed
        if len(self._by_channel) > MAX_CHANNELS_CACHED:
            self._by_channel.popitem(last=False)
        return listed
