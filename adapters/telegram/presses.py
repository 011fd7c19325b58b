"""Passing on the press of a button, or the answer to an edit prompt, and showing what came of it."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from telegram import CallbackQuery, Message, ReplyParameters, Update

from adapters.buttons import BUSY, NOT_TAKEN, Press, said_to
from adapters.telegram import editing
from adapters.telegram.client import Client, topic_of
from adapters.telegram.edit_prompts import CANCEL, ask_for_edit, token_asked_in
from bot.app.harness import Harness
from bot.core.i18n import mark
from bot.core.messages import Inbound, TryLaterError, UndeliverableError

_SIDE_CALL_SECONDS = 5
_NOT_EDITED = mark("Nothing was changed. That reply is someone else's, or it can no longer be edited.")


class Presses:
    def __init__(self, client: Client, harness: Harness) -> None:
        self._client = client
        self._harness = harness

    async def take(self, query: CallbackQuery, pressed: Inbound) -> None:
        press = Press.parse(query.data or "")
        if press.edits:
            refusal = await self._prompt(pressed)
        else:
            refusal = "" if await self._harness.accept(pressed) else NOT_TAKEN
        await self._try(query.answer(said_to(pressed.sender, refusal) if refusal and press.stays else None))
        if not (refusal or press.stays) and isinstance(query.message, Message):
            await self._try(query.edit_message_reply_markup())

    def answers_prompt(self, update: Update, inbound: Inbound) -> bool:
        replied = update.message.reply_to_message if update.message else None
        is_answer = inbound.button or inbound.command == CANCEL
        return bool(is_answer and token_asked_in(replied, self._client.bot))

    async def take_edit(self, answer: Inbound) -> None:
        """Their own message is left in the chat, so what they wrote is never lost."""
        address = answer.address
        if answer.command == CANCEL or await self._harness.accept(answer):
            await self._try(editing.delete(self._client, address.chat, answer.reply_to))
            return
        refusal = self._client.send_text(
            address.chat,
            said_to(answer.sender, _NOT_EDITED),
            message_thread_id=topic_of(address),
            reply_parameters=ReplyParameters(int(answer.message_id), allow_sending_without_reply=True),
        )
        await self._try(refusal)

    async def _prompt(self, pressed: Inbound) -> str:
        """Returns why no prompt was sent, or nothing."""
        if not (text := await self._harness.text_to_edit(pressed)):
            return NOT_TAKEN
        return "" if await self._try(ask_for_edit(self._client, pressed, text)) else BUSY

    async def _try(self, call: Awaitable[object]) -> bool:
        """A failure must not hold up the updates behind this one."""
        with suppress(TryLaterError, UndeliverableError, TimeoutError), self._client.outlet_errors():
            await asyncio.wait_for(call, _SIDE_CALL_SECONDS)
            return True
        return False
