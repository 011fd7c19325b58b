"""The form (a modal) in which someone edits a text. Its id is the button's, so it outlasts a restart."""

from collections.abc import Mapping
from typing import Any

import discord

from adapters.buttons import said_to
from adapters.markup.splitting import utf16_length
from bot.core.i18n import mark
from bot.core.messages import Member

MAX_FORM_LENGTH = 4000
TOO_LONG = mark("Discord's form holds 4,000 characters, and that reply has more. Use /edit instead.")

_TITLE = mark("Edit the reply")
_LABEL = mark("The reply, as it should read")


def fits(text: str) -> bool:
    return utf16_length(text) <= MAX_FORM_LENGTH


def form(custom_id: str, text: str, member: Member) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=said_to(member, _TITLE), custom_id=custom_id)
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text", style=discord.TextStyle.paragraph, default=text, max_length=MAX_FORM_LENGTH
    )
    modal.add_item(discord.ui.Label(text=said_to(member, _LABEL), component=box))
    modal.stop()  # or discord.py would keep it in memory
    return modal


def text_in(submitted: Mapping[str, Any]) -> str:
    """Empty for the press of a button, which has no form."""
    return "".join(label["component"]["value"] for label in submitted.get("components", ()))
