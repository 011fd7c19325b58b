"""Send: turn a stored reply into an `Outbound`, and hand it to the platform's outlet."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from bot.commands.mood import draw_mood_card
from bot.commands.privacy import make_export
from bot.commands.top import draw_board
from bot.core.faults import SendFault
from bot.core.messages import (
    Outbound,
    Outlet,
    ReactionOutlet,
    Speaker,
    TryLaterError,
    UndeliverableError,
    Upload,
)
from bot.state.faces import face_for
from bot.state.records import Reply, UploadKind, load
from bot.state.relay import relay_of
from bot.state.steps import TurnContext
from personas.schema import Persona

log = logging.getLogger(__name__)

ANSWER = "a"
"""Ends the key of the persona's answer, which its draft shares."""

# Files are made at the moment of sending, so that none is ever stored.
_UPLOADS: dict[UploadKind, Callable[[TurnContext], Awaitable[Upload | None]]] = {
    "mood_card": draw_mood_card,
    "export": make_export,
    "board": draw_board,
}


@dataclass(frozen=True)
class Delivery:
    outcome: Literal["sent", "undeliverable", "try_later"]
    parts: list[str]
    """The ids of the parts that have arrived, earlier attempts included."""
    retry_after: float = 0
    fault: SendFault | None = None


async def next_message(context: TurnContext, index: int) -> tuple[Reply, Outbound]:
    replies = context.turn.replies or []
    reply = load(Reply, replies[index])
    return reply, await outbound(
        context, reply, ANSWER if reply.speaker and index == len(replies) - 1 else str(index)
    )


async def outbound(context: TurnContext, reply: Reply, mark: str = ANSWER) -> Outbound:
    turn, inbound, personas = context.turn, context.inbound, context.services.personas
    message = Outbound(
        reply.address or inbound.address,
        reply.text,
        key=f"{turn.key}{mark}",
        recipient=reply.recipient or inbound.sender.id,
        notice=reply.shown_notice,
        replaces=reply.redraw.posted.ids if reply.redraw else (),
        is_private=reply.is_private,
        buttons=reply.buttons,
        upload=await _UPLOADS[reply.upload](context) if reply.upload else None,
        is_stock_line=reply.is_stock_line,
        report=reply.report or {},
        reaction=None if reply.notice else reply.reaction,  # a notice needs a message to stand under
    )
    if message.upload and message.upload.caption:
        message = replace(message, text=f"{message.text}\n{message.upload.caption}")
    if reply.address is None:
        answers = "" if turn.kind in ("checkin", "remark", "reminder") else inbound.message_id
        pings = turn.kind == "reminder" and inbound.address.in_group and not inbound.sender.is_anonymous
        message = replace(message, answers=answers, handle=inbound.handle, pings_recipient=pings)
    if persona := context.persona if reply.speaker == context.persona.id else personas.get(reply.speaker):
        message = replace(message, speaker=await _speaker(context, persona))
    return message


async def _speaker(context: TurnContext, persona: Persona) -> Speaker:
    if not context.inbound.address.in_group:  # only groups show an avatar
        return Speaker(persona.id, persona.name, has_company=relay_of(context.turn) is not None)
    personas, face = context.services.personas, await face_for(context)
    if persona.id != context.persona.id and face != "caring":
        face = "neutral"  # the mood is another persona's
    # Loading a picture for the first time decodes it, so use a thread.
    avatar, portrait = await asyncio.to_thread(
        lambda: (personas.avatar(persona.id), personas.portrait(persona.id, face))
    )
    return Speaker(
        persona.id, persona.name, avatar, None if portrait == avatar else portrait, face == "caring"
    )


async def deliver(
    outlets: Mapping[str, Outlet], message: Outbound, arrived: list[str], turn_id: int
) -> Delivery:
    """One attempt, which skips the parts that have already `arrived`."""
    parts = list(arrived)
    try:
        outlet = outlet_for(outlets, message.address.platform)
        if not parts and await _react(outlet, message):
            return Delivery("sent", [])  # it left no post of ours
        async for message_id in outlet.send(message, skip=len(parts)):
            parts.append(message_id)
    except UndeliverableError as error:
        log.warning("Turn %d cannot be delivered. %s", turn_id, error)
        return Delivery("undeliverable", parts, fault=error.fault)
    except TryLaterError as error:
        log.info("Turn %d will be sent again. %s", turn_id, error)
        return Delivery("try_later", parts, error.seconds, error.fault)
    return Delivery("sent", parts)


async def _react(outlet: Outlet, message: Outbound) -> bool:
    if message.reaction and isinstance(outlet, ReactionOutlet):
        return await outlet.react(message.address, message.answers, message.reaction)
    return False


def outlet_for(outlets: Mapping[str, Outlet], platform: str) -> Outlet:
    if platform not in outlets:
        raise UndeliverableError(f"This process is not connected to {platform}.")
    return outlets[platform]
