"""What a story adds to a reply before it is sent: its buttons, and the place of the try before it."""

from dataclasses import replace

from bot.commands.controls import BUILT_ON, with_buttons
from bot.core.i18n import mark, translate
from bot.state.exchanges import Exchange, latest_exchange, must_stay
from bot.state.languages import system_language
from bot.state.records import Reply, Try
from bot.state.steps import TurnContext
from storage import history, turn_log
from storage.database import Connection
from storage.people import Person

NO_NEW_TRY = mark("I couldn't write another reply just now, so nothing has changed.")


async def as_story_reply(context: TurnContext, db: Connection, person: Person, reply: Reply) -> Reply:
    turn, language = context.turn, system_language(person, context.inbound.sender)
    report = reply.report or {}
    # The buttons of a question about a reminder come before the story's.
    is_apart = turn.kind in ("checkin", "reminder") or ("receipt" in (turn.plan or {}) and reply.buttons)
    if is_apart or reply.reaction or must_stay(turn.route, report.get("rules", ())):
        return reply
    if turn.kind == "retry" and reply.is_stock_line:
        return Reply(translate(NO_NEW_TRY, language), is_stock_line=True, report=reply.report)
    if reply.replaces or reply.redraw:
        exchange = await latest_exchange(db, context.history_key)
        if exchange and exchange.last["person_id"] != person.id:  # while it was being written
            return Reply(translate(BUILT_ON, language))
        if exchange and exchange.last["turn_id"] == reply.replaces:
            reply = replace(reply, redraw=exchange.redrawn(exchange.tries.added(Try.of(reply))))
    else:
        exchange = Exchange(
            await history.exchange(db, context.owner, turn.id), await turn_log.get(db, turn.id)
        )
    if not exchange or not (reply.for_history or exchange.lines) or (reply.redraw and exchange.is_greeting):
        return reply
    return await with_buttons(context, db, reply, exchange, context.inbound.sender, turn.key, language)
