"""Reacting to a message, with one of the server's own emoji where one fits."""

import time

import discord

from adapters.discord.errors import is_refusal
from bot.core.clock import MINUTE
from bot.core.messages import Address, Reaction, UndeliverableError
from bot.rules.reacting import best_named

UNKNOWN_MESSAGE = 10008
FRESH_SECONDS = 10 * MINUTE
MAX_SERVERS = 200
MAX_PLAIN_TRIES = 2


class Reactor:
    """A server's emoji are fetched when needed. The intent for them would keep every server's in memory."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._known: dict[str, tuple[float, dict[str, str]]] = {}

    async def react(self, address: Address, message_id: int, reaction: Reaction) -> bool:
        channel = self._client.get_partial_messageable(int(address.thread or address.chat))
        usable = await self._emoji_of(address.server)
        name = best_named(reaction, usable)
        for emoji in (*([usable[name]] if name else []), *reaction.emoji[:MAX_PLAIN_TRIES]):
            try:
                await channel.get_partial_message(message_id).add_reaction(emoji)
                return True
            except discord.HTTPException as error:
                if not is_refusal(error):
                    raise
                if error.code == UNKNOWN_MESSAGE:
                    raise UndeliverableError("The message was deleted") from None
                if emoji not in reaction.emoji:  # it may have been removed since it was fetched
                    self._known.pop(address.server, None)
                elif isinstance(error, discord.Forbidden):
                    break
        return False

    async def _emoji_of(self, server: str) -> dict[str, str]:
        """By name. An emoji can be kept for some roles, or lost with the server's boosts."""
        now = time.monotonic()
        until, usable = self._known.get(server, (now, {}))
        if until <= now and (guild := self._client.get_guild(int(server))):
            try:
                listed = await guild.fetch_emojis()
                usable = {each.name: f"{each.name}:{each.id}" for each in listed if each.is_usable()}
            except discord.HTTPException:
                usable = {}
            self._known[server] = now + FRESH_SECONDS, usable
            if len(self._known) > MAX_SERVERS:
                del self._known[next(iter(self._known))]
        return usable
