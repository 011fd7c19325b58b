"""Splits an `Outbound` to fit Discord's limits."""

import io
from dataclasses import dataclass
from typing import Any, Self

import discord

from adapters.buttons import in_rows, stored_with
from adapters.markup.discord import discord_parts
from bot.core.messages import Button, Outbound, Upload

MAX_TEXT_LENGTH = 2000
MAX_NAME_LENGTH = 80
# A fully escaped name. Reserved however a part is sent, so that a retry splits the text the same way.
MAX_HEADING_LENGTH = 2 * MAX_NAME_LENGTH + len("****\n")
MAX_LABEL_LENGTH = 80
MAX_ALT_TEXT_LENGTH = 1024
MAX_ROWS = MAX_COLUMNS = 5
ELLIPSIS = "…"
ADDRESSEE_MARK = "-# ↪ "
DRAFT_MARK = " ▌"
"""Ends a draft. It tells readers that more is coming, and tells us a draft from a reply."""


@dataclass(frozen=True)
class Part:
    index: int
    text: str
    buttons: tuple[Button, ...] = ()
    upload: Upload | None = None

    @property
    def is_illustrated(self) -> bool:
        return bool(self.text and self.upload and self.upload.is_picture)

    def under(self, heading: str) -> str:
        """Only the first part gets the heading."""
        return f"{heading}\n{self.text}" if heading and self.index == 0 else self.text

    def view(self) -> discord.ui.View | None:
        if not self.buttons:
            return None
        view = discord.ui.View(timeout=None)
        for row, buttons in enumerate(in_rows(self.buttons, MAX_COLUMNS)[:MAX_ROWS]):
            for button in buttons:
                label = button.label[:MAX_LABEL_LENGTH]
                view.add_item(discord.ui.Button(label=label, custom_id=stored_with(button), row=row))
        # discord.py keeps every live view in memory. Presses are read from the raw event instead.
        view.stop()
        return view

    def extras(self) -> dict[str, Any]:
        """Keyword arguments for discord.py. Rebuilt each time, since sending consumes the file."""
        extras: dict[str, Any] = {}
        if self.buttons:
            extras["view"] = self.view()
        if self.upload:
            alt_text = self.upload.description[:MAX_ALT_TEXT_LENGTH] or None
            content = io.BytesIO(self.upload.content)
            extras["file"] = discord.File(content, self.upload.name, description=alt_text)
        return extras


@dataclass(frozen=True)
class Posted:
    """All that editing a message needs. As text, it is a draft's id."""

    id: int
    webhook_id: int = 0
    names_addressee: bool = False

    def __str__(self) -> str:
        return f"{self.id}:{self.webhook_id}:{self.names_addressee:d}"

    @classmethod
    def parse(cls, stored: str) -> Self:
        message_id, webhook_id, names_addressee = map(int, stored.split(":"))
        return cls(message_id, webhook_id, bool(names_addressee))


def draft_part(message: Outbound) -> Part | None:
    """None once the text has outgrown one message."""
    parts = discord_parts(message.text, MAX_TEXT_LENGTH - MAX_HEADING_LENGTH - len(DRAFT_MARK))
    return Part(0, parts[0] + DRAFT_MARK) if len(parts) == 1 else None


def split(message: Outbound) -> list[Part]:
    """Buttons and the upload go with the last part."""
    limit = MAX_TEXT_LENGTH - MAX_HEADING_LENGTH if name_heading(message) else MAX_TEXT_LENGTH
    *first, last = discord_parts(message.text_with_notice, limit) or ["" if message.upload else ELLIPSIS]
    parts = [Part(index, text) for index, text in enumerate(first)]
    return [*parts, Part(len(first), last, message.buttons, message.upload)]


def name_heading(message: Outbound) -> str:
    if not message.shown_name:
        return ""
    name = " ".join(message.shown_name.split())[:MAX_NAME_LENGTH]
    return f"**{discord.utils.escape_markdown(name, ignore_links=False)}**"


def addressee_heading(message: Outbound) -> str:
    return f"{ADDRESSEE_MARK}<@{message.recipient}>"
