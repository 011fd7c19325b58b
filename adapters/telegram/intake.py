"""Passes updates to the harness: each person's in order, different people's concurrently."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from telegram import Update

from adapters.telegram.admins import Admins
from adapters.telegram.client import Client
from adapters.telegram.contents import Rooms
from adapters.telegram.inbound import read_departure, read_move, read_update
from adapters.telegram.presses import Presses
from adapters.telegram.retrying import ProblemLog, pauses
from bot.app.harness import Harness
from bot.core.messages import Inbound, Member
from storage.errors import StorageError

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, client: Client, harness: Harness, problems: ProblemLog) -> None:
        self._client = client
        self._harness = harness
        self._problems = problems
        self._rooms = Rooms()
        self._presses = Presses(client, harness)
        self._admins = Admins(client, problems)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def take(self, raw: dict[str, Any], *, wait_for_storage: bool) -> bool:
        """True once the update may be confirmed: it is stored, or it never will be."""
        try:
            update = Update.de_json(raw, self._client)
            if move := read_move(update):
                key, store = move[1].place.key, partial(self._harness.move, *move)
            elif left := read_departure(update):
                key, store = left[1], partial(self._harness.member_left, *left)
            elif inbound := read_update(update, self._client.bot, self._rooms):
                key, store = inbound.sender.id, partial(self._accept, update, inbound)
            else:
                return True
            async with self._locks.setdefault(key, asyncio.Lock()):
                return await self._stored(store, wait_for_storage)
        except Exception as error:
            # Only the kind of error, since its text may quote the message.
            log.error("Skipped Telegram update %s: %s.", raw.get("update_id"), type(error).__name__)
            return True

    async def _stored(self, store: Callable[[], Awaitable[object]], wait_for_storage: bool) -> bool:
        waits = pauses()
        while True:
            try:
                await store()
                return True
            except StorageError as error:
                self._problems.report("Telegram keeps new messages until they can be stored. %s", error)
                if not wait_for_storage:
                    return False
                await asyncio.sleep(next(waits))

    async def _accept(self, update: Update, inbound: Inbound) -> None:
        if moving := self._locks.get(inbound.address.place.key):
            async with moving:  # Wait until the group's data has moved to its new id.
                pass
        if update.edited_message:
            await self._harness.edit(inbound)
            return
        if inbound.command == "channel" and inbound.address.in_group:
            inbound = replace(inbound, hears_everything=await self._hears_everything(inbound.address.chat))
        inbound = replace(inbound, sender=await self._sender(inbound))
        if update.callback_query:
            await self._presses.take(update.callback_query, inbound)
        elif self._presses.answers_prompt(update, inbound):
            await self._presses.take_edit(inbound)
        elif not await self._harness.accept(inbound) and inbound.button:
            # The link was stale or not theirs, but they did press Start.
            await self._harness.accept(replace(inbound, button="", command="start"))

    async def _sender(self, inbound: Inbound) -> Member:
        """Looks up admin status for commands and buttons in groups. A failed lookup means not an admin."""
        sender, address = inbound.sender, inbound.address
        if sender.is_anonymous or not address.in_group or not (inbound.command or inbound.button):
            return sender
        return replace(sender, is_moderator=await self._admins.includes(address.chat, sender.id))

    async def _hears_everything(self, chat: str) -> bool:
        """Privacy mode does not apply to an admin."""
        me = self._client.bot
        return bool(me.can_read_all_group_messages) or await self._admins.includes(chat, str(me.id))
