"""Editing and deleting a draft, which is a message of the bot's or of a persona's webhook."""

from contextlib import suppress
from typing import Any

import discord

from adapters.discord.errors import is_refusal
from adapters.discord.parts import Part, Posted, addressee_heading, name_heading
from adapters.discord.webhooks import PersonaWebhooks
from bot.core.messages import Outbound

NOBODY = discord.AllowedMentions.none()


class Editor:
    def __init__(self, client: discord.Client, webhooks: PersonaWebhooks) -> None:
        self._client = client
        self._webhooks = webhooks

    async def edit(self, posted: Posted, message: Outbound, part: Part) -> None:
        if not posted.webhook_id:
            text = part.under(name_heading(message))
            await self._message(posted, message).edit(content=text, allowed_mentions=NOBODY)
            return
        webhook = await self._webhooks.with_id(posted.webhook_id, int(message.address.chat))
        text = part.under(addressee_heading(message) if posted.names_addressee else "")
        await webhook.edit_message(posted.id, content=text, allowed_mentions=NOBODY, **_thread(message))

    async def delete(self, posted: Posted, message: Outbound) -> None:
        if posted.webhook_id:
            try:
                webhook = await self._webhooks.with_id(posted.webhook_id, int(message.address.chat))
                await webhook.delete_message(posted.id, **_thread(message))
                return
            except discord.HTTPException as error:
                # If the webhook is gone, the bot may still be allowed to delete its posts.
                if not is_refusal(error):
                    raise
        with suppress(discord.NotFound):
            await self._message(posted, message).delete()

    def _message(self, posted: Posted, message: Outbound) -> discord.PartialMessage:
        address = message.address
        channel = self._client.get_partial_messageable(int(address.thread or address.chat))
        return channel.get_partial_message(posted.id)


def _thread(message: Outbound) -> dict[str, Any]:
    return {"thread": discord.Object(message.address.thread)} if message.address.thread else {}
