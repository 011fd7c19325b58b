"""Editing and deleting a message of the bot's, or of a persona's webhook."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import discord

from adapters.discord.errors import unless_refused
from adapters.discord.parts import ADDRESSEE_MARK, Part, Posted, addressee_heading, name_heading
from adapters.discord.webhooks import PersonaWebhooks
from bot.core.messages import Address, Outbound

NOBODY = discord.AllowedMentions.none()


class Editor:
    def __init__(self, client: discord.Client, webhooks: PersonaWebhooks) -> None:
        self._client = client
        self._webhooks = webhooks

    async def find(self, address: Address, message_id: str) -> Posted:
        """Only the webhook that made a post can edit it, and an id does not say which that was."""
        plain = Posted(int(message_id))
        if not address.in_group:
            return plain
        try:
            found: discord.Message | None = await self._message(plain, address).fetch()
        except discord.Forbidden:  # without Read Message History
            found = await self._ask_webhooks(plain, address)
        # The answer to a slash command is the post of a webhook too, but the bot can edit it.
        if not found or not found.webhook_id or found.webhook_id == self._client.application_id:
            return plain
        return Posted(found.id, found.webhook_id, found.content.startswith(ADDRESSEE_MARK))

    async def edit(self, posted: Posted, message: Outbound, part: Part) -> None:
        heading = name_heading(message)
        if posted.webhook_id:
            heading = addressee_heading(message) if posted.names_addressee else ""
        await self._change(posted, message.address, content=part.under(heading), view=part.view())

    async def remove_buttons(self, posted: Posted, address: Address) -> None:
        await self._change(posted, address, view=None)

    async def delete(self, posted: Posted, address: Address) -> None:
        if posted.webhook_id:
            # If the webhook is gone, the bot may still be allowed to delete its posts.
            with unless_refused():
                webhook = await self._webhooks.with_id(posted.webhook_id, int(address.chat))
                await webhook.delete_message(posted.id, **_thread(address))
                return
        with suppress(discord.NotFound):
            await self._message(posted, address).delete()

    async def reuse(
        self, earlier: list[str], message: Outbound, part: Part, *, is_last: bool
    ) -> Posted | None:
        """Edit the first of the `earlier` messages, and take it off the list. None if a new one is needed.

        Once one cannot be edited the rest are deleted, so that the parts stay in order.
        """
        posted = None
        if earlier and not part.upload:
            with unless_refused():
                found = await self.find(message.address, earlier[0])
                await self.edit(found, message, part)
                posted = found
                del earlier[0]
        if is_last or not posted:
            await self.delete_all(message.address, earlier)
            earlier.clear()
        return posted

    async def delete_all(self, address: Address, message_ids: Sequence[str]) -> None:
        for message_id in message_ids:
            with unless_refused():
                await self.delete(await self.find(address, message_id), address)

    async def _change(self, posted: Posted, address: Address, **changes: Any) -> None:
        if posted.webhook_id:
            webhook = await self._webhooks.with_id(posted.webhook_id, int(address.chat))
            await webhook.edit_message(posted.id, allowed_mentions=NOBODY, **changes, **_thread(address))
        else:
            await self._message(posted, address).edit(allowed_mentions=NOBODY, **changes)

    async def _ask_webhooks(self, posted: Posted, address: Address) -> discord.Message | None:
        for webhook in await self._webhooks.own_at(address):
            with suppress(discord.NotFound):
                return await webhook.fetch_message(posted.id, **_thread(address))
        return None

    def _message(self, posted: Posted, address: Address) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(int(address.thread or address.chat))
        return channel.get_partial_message(posted.id)


def _thread(address: Address) -> dict[str, Any]:
    return {"thread": discord.Object(address.thread)} if address.thread else {}
