"""Telegram has no forms, so the bot asks for the new text in a message, and the reply to that is the edit.

The button's token is in a link in the prompt, which Telegram hands back with the reply. So nothing is
stored, and a prompt outlasts a restart. No other message can hold such a link: only web addresses are sent.
"""

import html

from telegram import ForceReply, Message, MessageEntity, User
from telegram.constants import MessageLimit, ParseMode

from adapters.buttons import said_to
from adapters.markup.splitting import utf16_length
from adapters.markup.telegram import escape
from adapters.telegram.client import NO_PREVIEW, Client, topic_of
from bot.core.i18n import mark
from bot.core.messages import Inbound

CANCEL = "cancel"

_ASK = mark("Reply to this message with the new text, or with /cancel to leave it as it is.")
_PLACEHOLDER = mark("The reply, as it should read")
_LINK, _TOKEN = "tg://resolve?domain=", "&edit="
_MARKERS: dict[str, str] = {MessageEntity.BOLD: "**", MessageEntity.ITALIC: "*"}


async def ask_for_edit(client: Client, pressed: Inbound, text: str) -> None:
    sender, address = pressed.sender, pressed.address
    link = html.escape(f"{_LINK}{client.username}{_TOKEN}{pressed.button}")
    # In a group, Telegram opens the reply box only for whoever is mentioned.
    whom = f'<a href="tg://user?id={sender.id}">{escape(sender.name)}</a>: ' if address.in_group else ""
    question = whom + said_to(sender, _ASK)
    prompt = f'<a href="{link}">✏️</a> {question}'
    if utf16_length(f"✏️ {question}\n{text}") <= MessageLimit.MAX_TEXT_LENGTH:
        prompt += f"\n<pre>{html.escape(text, quote=False)}</pre>"  # a tap copies it, asterisks and all
    await client.send_text(
        address.chat,
        prompt,
        message_thread_id=topic_of(address),
        parse_mode=ParseMode.HTML,
        link_preview_options=NO_PREVIEW,
        reply_markup=ForceReply(address.in_group, said_to(sender, _PLACEHOLDER)),
    )


def token_asked_in(replied: Message | None, me: User) -> str:
    """Empty unless the message is one of these prompts."""
    if not (replied and replied.from_user == me):
        return ""
    links = (entity.url for entity in replied.entities if entity.url)
    return next((link.partition(_TOKEN)[2] for link in links if link.startswith(_LINK)), "")


def as_markdown(message: Message) -> str:
    """Telegram's apps turn typed or pasted emphasis into formatting, and an action needs its asterisks."""
    units = (message.text or "").encode("utf-16-le")
    markers: list[tuple[int, str]] = []
    for entity, words in message.parse_entities(list(_MARKERS)).items():
        start = entity.offset
        for line in words.split("\n"):  # Markdown's emphasis must touch its words, and ends with a paragraph
            if line.strip():
                ends = (len(line) - len(line.lstrip()), len(line.rstrip()))
                markers += [(start + utf16_length(line[:end]), _MARKERS[entity.type]) for end in ends]
            start += utf16_length(line) + 1
    for offset, marker in sorted(markers, reverse=True):
        units = units[: 2 * offset] + marker.encode("utf-16-le") + units[2 * offset :]
    return units.decode("utf-16-le").strip()
