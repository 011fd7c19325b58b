"""How a turn's words enter the history: as a new line, or in place of an earlier reply."""

from typing import Any

from bot.state import tidying
from bot.state.exchanges import must_stay, posted_at
from bot.state.queue import message_key, post_key
from bot.state.records import Posted, Reply, Try, dump
from bot.state.steps import TurnContext
from storage import history, turn_log
from storage.database import Connection
from storage.engines.statement import Row


async def add_line(
    context: TurnContext, db: Connection, text: str, parts: dict[str, Any], **columns: Any
) -> None:
    """To the history, and to the search index."""
    now = context.services.clock()
    message_id = await history.add(db, context.owner, context.history_key, text=text, at=now, **columns)
    await history.add_parts(db, message_id, parts)
    await context.services.memories.index(db, message_id, text)


async def record_reply(context: TurnContext, db: Connection, sent: Reply, ids: list[str]) -> None:
    """`ids` are those of the platform's messages that hold it."""
    line = await history.get(db, sent.redraw.line_id) if sent.redraw else None
    if sent.speaker:
        await _record_posts(context, db, line, ids)
    if context.in_story and (sent.for_history or sent.offer):
        await _retire_buttons(context, db, line, sent)
    if line and line["by_persona"]:
        await _redraw(context, db, line, sent, ids)
    elif sent.for_history:
        if line:  # it held the place of a stock line, which this reply has replaced
            await history.annotate(db, line["id"], posted=None)
        await _add_reply(context, db, sent, ids)
    elif sent.offer and not sent.redraw:  # a stock line stays out of the history, but can be retried
        for said in await history.exchange(db, context.owner, context.turn.id):
            await history.annotate(db, said["id"], posted=_posted(context, sent, ids))


async def _record_posts(context: TurnContext, db: Connection, redrawn: Row | None, ids: list[str]) -> None:
    """Replies and reactions must find the turn that was read and decided."""
    first = await turn_log.get(db, redrawn["turn_id"]) if redrawn else None
    turn_id = first["id"] if first else context.turn.id
    for message_id in ids:
        await turn_log.record_post(db, post_key(context.turn.conversation, message_id), turn_id)


async def _retire_buttons(context: TurnContext, db: Connection, redrawn: Row | None, sent: Reply) -> None:
    if redrawn:
        if posted_at(redrawn).offer != sent.offer:
            await tidying.withdraw_offer(db, redrawn)
    elif not sent.redraw and (before := await history.last_posted(db, context.history_key)):
        await tidying.remove_buttons(context, db, before)


async def _add_reply(context: TurnContext, db: Connection, sent: Reply, ids: list[str]) -> None:
    if sent.replaces:
        await history.remove_reply(db, context.owner, sent.replaces)
    await add_line(
        context,
        db,
        sent.for_history,
        _parts(context, ids),
        speaker=context.persona.name,
        turn_id=sent.replaces or context.turn.id,
        by_persona=True,
        **_beside_text(context, sent, ids),
    )


async def _redraw(context: TurnContext, db: Connection, line: Row, sent: Reply, ids: list[str]) -> None:
    voice = posted_at(line).voice
    if not sent.for_history:  # only its buttons have changed
        await history.set_parts(db, line["id"], _parts(context, ids))
        await history.annotate(db, line["id"], posted=_posted(context, sent, ids, voice))
        return
    await tidying.withdraw_voice(context.services, db, context.owner, context.inbound.address, voice)
    await history.rewrite(db, line, sent.for_history, _parts(context, ids))
    await history.annotate(db, line["id"], **_beside_text(context, sent, ids))
    await context.services.memories.reindex(db, line["id"], sent.for_history)
    context.services.memories.drop_cached(line["person_id"])


def _parts(context: TurnContext, ids: list[str]) -> dict[str, None]:
    return dict.fromkeys(message_key(context.turn.conversation, each) for each in ids)


def _beside_text(context: TurnContext, sent: Reply, ids: list[str]) -> dict[str, Any]:
    """A lone try would only repeat the line's text."""
    has_tries = context.in_story and sent.tries.versions != (Try(sent.for_history),)
    return {
        "polish": dump(sent.polish) if sent.polish else None,
        "tries": dump(sent.tries) if has_tries else None,
        "posted": _posted(context, sent, ids),
        # An edit brings no timers, and leaves those of its line.
        **({"lore_timers": dump(sent.lore_timers)} if sent.lore_timers else {}),
    }


def _posted(context: TurnContext, sent: Reply, ids: list[str], voice: str = "") -> dict[str, Any] | None:
    """No id is kept of a message that must stay, so nothing can delete or replace it."""
    if not (context.place.is_dm or context.in_story):
        return None
    if must_stay(context.turn.route, (sent.report or {}).get("rules", ())):
        ids = []
    posted: dict[str, Any] = dump(Posted(tuple(ids), sent.shown_notice if ids else "", sent.offer, voice))
    return posted
