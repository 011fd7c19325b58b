"""The steps of an uninvited remark. Nobody is waiting for it, so whatever goes wrong ends in silence."""

import logging
from dataclasses import replace
from functools import partial

from bot.care.notice import notice_for_room
from bot.core.clock import MINUTE
from bot.core.language_detection import language_of_text, language_to_answer_in
from bot.core.languages import ENGLISH
from bot.core.scene import Scene
from bot.models.base import ModelError, TokenLimitError
from bot.models.enclosures import describe_room
from bot.rules.joining import is_still_open
from bot.state.cast import Cast
from bot.state.chatter import Remark, Remarked, load_chatter, load_talk, save_chatter
from bot.state.queue import message_key, post_key
from bot.state.records import Reply, dump, load
from bot.state.server_settings import load_server, lock_server
from bot.state.steps import TurnContext
from bot.state.usage import MeteredModel
from bot.turn.lore_timers import with_lore_timers
from bot.turn.lounge import with_lounge
from bot.turn.scenes import LoadedScene, distinct_names, lines_of
from bot.turn.send import deliver, next_message
from bot.turn.sender import Shared, Write
from storage import history, overheard, turn_log, turns
from storage.database import Connection
from storage.overheard import Overheard
from storage.turns import Ending, Turn

log = logging.getLogger(__name__)

LINES_IN_VIEW = 10
LINE_SECONDS = 15 * MINUTE


async def run_remark(context: TurnContext, model: MeteredModel, shared: Shared, write: Write) -> None:
    turn, ending = context.turn, None
    if turn.state == "decided":
        written = await _compose(context, model, shared)
        if isinstance(written, Reply):
            turn = await write(partial(turns.advance, turn=turn, state="composed", replies=[dump(written)]))
        else:
            ending = written
    if ending := ending or await _send(context.at(turn), shared, write):
        await write(partial(turns.end, turn=turn, ending=ending))


async def _compose(context: TurnContext, model: MeteredModel, shared: Shared) -> Reply | Ending:
    services, remark = context.services, load(Remark, context.turn.plan)
    gate = shared.send_queue.group_gate(context.inbound)
    line = await _line_if_still_open(context)
    if line is None or (gate and gate.backlog_seconds):
        return "cancelled"
    scene = await with_lore_timers(context, await _scene(context, line))
    try:
        text = await services.composer.remark(model, scene, remark.decision)
    except TokenLimitError:
        return "limited"
    except ModelError as error:
        log.warning("%s", error)
        return "cancelled"
    if not text:
        return "cancelled"
    async with services.database.read() as db:
        state = await load_chatter(db, context.inbound.address)
    notice = notice_for_room(state.noticed_at, services.clock(), scene.language)
    return Reply(text, speaker=context.persona.id, notice=notice)


async def _scene(context: TurnContext, line: Overheard) -> Scene:
    """Only what the room has just seen: no facts, memories or description of the speaker."""
    services, conversation, now = context.services, context.turn.conversation, context.services.clock()
    async with services.database.read() as db:
        heard, rows = await overheard.recent(db, conversation, now), await history.recent(db, conversation)
    theirs = (each for each in heard if each.member_id == line.member_id and each.position >= line.position)
    text = "\n".join(each.text for each in theirs)
    names = distinct_names(rows, {})
    scene = Scene(
        context.persona,
        speaker=line.name,
        text=text,
        now=now,
        language=language_of_text(text) or ENGLISH,
        reply_language=language_to_answer_in([text]),
        in_group=True,
        history=lines_of(rows, names),
        room=describe_room(context.inbound.room),
        romance=services.settings.romance,
    )
    scene = (await with_lounge(context, LoadedScene(scene, rows, may_need_summary=False, names=names))).scene
    talk = sorted((each for each in scene.history if each.at >= now - LINE_SECONDS), key=lambda each: each.at)
    earlier = [each for each in talk if each.at < line.at][-LINES_IN_VIEW:]
    # There, two members who share a name have been numbered.
    speaker = next((each.speaker for each in talk if (each.at, each.text) == (line.at, line.text)), line.name)
    return replace(scene, speaker=speaker, history=tuple(earlier))


async def _send(context: TurnContext, shared: Shared, write: Write) -> Ending | None:
    """It waits behind every reply, and is tried once. Returns the turn's ending if it did not go out."""
    reply, message = await next_message(context, 0)
    async with shared.send_queue.slot(context.turn, message, None) as slot:
        if (line := await _line_if_still_open(context)) is None:
            return "cancelled"
        delivery = await deliver(shared.outlets, message, [], context.turn.id)
        slot.sent = max(len(delivery.parts), 1)
    if not delivery.parts:
        return "undeliverable"
    await write(partial(_store_delivery, context, reply, line, delivery.parts))
    return None


async def _line_if_still_open(context: TurnContext) -> Overheard | None:
    """The line that drew the remark, unless the moment has passed."""
    services, address, persona = context.services, context.inbound.address, context.persona
    key, rules = load(Remark, context.turn.plan).opening.key, services.tables.joining
    async with services.database.read() as db:
        server = await load_server(db, address)
        level = server.chattiness(address)
        if not level or persona.id not in Cast.at(services.personas, address, server).personas:
            return None
        talk = await load_talk(services, db, address, persona, await load_chatter(db, address))
        if not is_still_open(talk, key, rules.levels[level], rules, services.clock()):
            return None
        lines = await overheard.recent(db, address.conversation, services.clock())
    return next((each for each in lines if each.key == key), None)


async def _store_delivery(
    context: TurnContext, sent: Reply, line: Overheard, parts: list[str], db: Connection
) -> Turn:
    """It may echo what was overheard, so it is kept among those lines, and never enters the history."""
    address, persona, now = context.inbound.address, context.persona, context.services.clock()
    opening = replace(load(Remark, context.turn.plan).opening, key="")
    await lock_server(db, address)
    await overheard.lock_member(db, address.platform, line.member_id)
    turn = await turns.end(db, context.turn, "sent")
    for message_id in parts:
        await turn_log.record_post(db, post_key(turn.conversation, message_id), turn.id)
    if await overheard.among(db, [line.key]):  # or else it was erased while the remark was on its way
        key = message_key(turn.conversation, parts[0])
        own = Overheard(
            key, line.member_id, persona.name, sent.text, now, reply_to=line.key, persona_id=persona.id
        )
        await overheard.add(db, address.platform, turn.place, turn.conversation, own)
    state = await load_chatter(db, address)
    state = replace(
        state,
        ignored=state.ignored + 1,  # until somebody takes it up
        noticed_at=now if sent.notice else state.noticed_at,
        last=Remarked(now, persona.id, opening),
    )
    await save_chatter(db, address, state, now)
    return turn
