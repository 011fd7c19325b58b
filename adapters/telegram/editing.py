"""Editing and deleting the bot's own messages. Each is safe to repeat."""

import re
from contextlib import suppress

from telegram import InlineKeyboardMarkup
from telegram.constants import ParseMode
from telegram.error import BadRequest

from adapters.telegram.client import NO_PREVIEW, Client

WITHDRAWN = "<i>[…]</i>"

_IS_UNCHANGED = re.compile("message is not modified", re.IGNORECASE)
_IS_GONE = re.compile("not found|message_id_invalid", re.IGNORECASE)


async def edit(
    client: Client, chat: str, message_id: str, html: str, keyboard: InlineKeyboardMarkup | None = None
) -> bool:
    """False if it cannot be done, as when someone has deleted the message."""
    try:
        await client.edit_message_text(
            html,
            chat,
            int(message_id),
            parse_mode=ParseMode.HTML,
            reply_markup=keyboard,
            link_preview_options=NO_PREVIEW,
        )
    except BadRequest as error:
        return bool(_IS_UNCHANGED.search(error.message))
    return True


async def delete(client: Client, chat: str, message_id: str) -> None:
    """After 48 hours a bot can no longer delete its message, but it can still empty it."""
    try:
        await client.delete_message(chat, int(message_id))
    except BadRequest as error:
        if not _IS_GONE.search(error.message):
            await edit(client, chat, message_id, WITHDRAWN)


async def remove_buttons(client: Client, chat: str, message_id: str) -> None:
    with suppress(BadRequest):  # it is gone, or has none
        await client.edit_message_reply_markup(chat, int(message_id))
