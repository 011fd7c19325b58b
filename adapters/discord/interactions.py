"""Answering a slash command or a button press from its stored token alone, so that it survives a restart."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Self, cast

import discord

from adapters.discord import internals
from adapters.discord.errors import REQUEST_ERRORS
from adapters.discord.parts import DRAFT_MARK, ELLIPSIS, Part, Posted, name_heading
from bot.core.messages import Outbound

Kind = Literal["shown", "hidden", "press"]

DEAD_TOKEN_CODES = (10015, 50027)


@dataclass(frozen=True)
class Handle:
    kind: Kind
    """A command leaves a "thinking" message to fill, shown to all or hidden. A press leaves none."""
    token: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.token}"

    @classmethod
    def parse(cls, stored: str) -> Self:
        kind, _, token = stored.partition(":")
        return cls(cast(Kind, kind), token)


def must_be_hidden(message: Outbound) -> bool:
    """Whatever answers a hidden command is hidden too."""
    return message.address.in_group and (message.is_private or Handle.parse(message.handle).kind == "hidden")


async def answer(client: discord.Client, message: Outbound, part: Part) -> int | None:
    """The new message's id, or None when the token has expired."""
    handle = Handle.parse(message.handle)
    webhook = internals.interaction_webhook(client, handle.token)
    try:
        if handle.kind == "press" or part.index > 0:
            return await _follow_up(webhook, message, part)
        return await _answer_command(webhook, message, part)
    except discord.HTTPException as error:
        if error.code in DEAD_TOKEN_CODES:
            return None
        raise


async def show_draft(client: discord.Client, message: Outbound, part: Part) -> Posted:
    """In the command's "thinking" message, which `answer` then fills as if it still were one."""
    original = internals.OriginalResponse(
        internals.interaction_webhook(client, Handle.parse(message.handle).token)
    )
    return Posted(await original.edit(part.under(name_heading(message))))


async def withdraw_draft(client: discord.Client, message: Outbound) -> bool:
    """Delete the command's "thinking" message, or the draft in it. False when the token has expired."""
    original = internals.OriginalResponse(
        internals.interaction_webhook(client, Handle.parse(message.handle).token)
    )
    try:
        if (found := await original.fetch()) and _is_unfilled(found):
            await original.delete()
    except discord.HTTPException as error:
        if error.code in DEAD_TOKEN_CODES:
            return False
        raise
    return True


async def _answer_command(webhook: discord.Webhook, message: Outbound, part: Part) -> int:
    original, text = internals.OriginalResponse(webhook), part.under(name_heading(message))
    found = await original.fetch()
    if found is None:
        return await _follow_up(webhook, message, part)
    if not _is_unfilled(found):
        has_arrived_before = found["content"] == text
        return int(found["id"]) if has_arrived_before else await _follow_up(webhook, message, part)
    if internals.flags_of(found).ephemeral or not must_be_hidden(message):
        await original.edit(text, **part.extras())
        return int(found["id"])
    # While the public message is still "thinking", a follow-up would replace it, in public.
    await original.edit(ELLIPSIS)
    sent = await _follow_up(webhook, message, part)
    with suppress(*REQUEST_ERRORS):
        await original.delete()
    return sent


def _is_unfilled(original: Mapping[str, Any]) -> bool:
    text = original["content"]
    return bool(internals.flags_of(original).loading or text == ELLIPSIS or text.endswith(DRAFT_MARK))


async def _follow_up(webhook: discord.Webhook, message: Outbound, part: Part) -> int:
    text, is_hidden = part.under(name_heading(message)), must_be_hidden(message)
    sent: discord.WebhookMessage = await webhook.send(
        text, ephemeral=is_hidden, suppress_embeds=True, wait=True, **part.extras()
    )
    return sent.id
