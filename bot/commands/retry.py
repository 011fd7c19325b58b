"""`/retry`: a new reply in place of the last. The earlier decision is used again, so nothing is scored.

In a story, it takes the old one's place in the chat too, and the earlier tries are kept.
"""

import re
from dataclasses import replace
from functools import partial

from bot.commands.call import Call, QueuedWork
from bot.commands.controls import own_exchange, queued_in_story, refusal, showing
from bot.commands.declaration import Command, Option
from bot.commands.feedback import RETRIED, record_feedback
from bot.commands.keywords import keyword
from bot.core.i18n import mark
from bot.rules.decide import decide_appeal
from bot.state.exchanges import Exchange
from bot.state.parts import enclosures_of, load_parts, words_of
from bot.state.records import Plan, Why, load
from bot.state.relay import message_behind
from bot.state.steps import Composed, Decided, TurnContext
from personas.schema import Persona
from storage import history, turn_log
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person

NOTHING_TO_RETRY = mark("There is no reply to try again yet.")
IS_GREETING = mark("That is the greeting. `/new` begins again, with another if I have one.")
NO_SUCH_TRY = mark("There is no such try. This is {number} of {total}, and `/retry` writes another.")
QUOTE_NOT_KEPT = mark("I don't keep messages that are replied to. Reply to that one again instead.")
STEPS = {"back": -1, "next": 1}
_WHICH_TRY = re.compile(r"back|next|[0-9]{1,9}")


async def retry(call: Call) -> QueuedWork:
    which = keyword(call.option("which"), *STEPS)
    is_swipe = _WHICH_TRY.fullmatch(which) is not None
    if (work := await queued_in_story(call, "retry")) is None:
        if is_swipe:
            raise call.refusal("Earlier tries are kept only in a story.")
        return QueuedWork("retry", persona=await last_speaker(call))
    if which and not is_swipe:
        raise call.refusal(
            "Use `/retry` for a new try, and `/retry back`, `/retry next` or `/retry 1` for another."
        )
    return replace(work, kind="swipe", text=which) if is_swipe else work


async def last_speaker(call: Call) -> Persona | None:
    """The last reply may have come from a persona who was called by name, and not from the usual one."""
    last = await turn_log.last_persona(call.db, call.person.id, call.address.conversation)
    return None if call.inbound.reply_to else call.cast.personas.get(last)


async def swipe(context: TurnContext, db: Connection, person: Person) -> Composed | None:
    """Show another of the tries that are already written."""
    exchange = await own_exchange(context, db, person, if_none=NOTHING_TO_RETRY)
    if not isinstance(exchange, Exchange):
        return exchange
    if not (tries := exchange.tries).versions:
        return refusal(context, person, NOTHING_TO_RETRY)
    wanted = tries.showing + STEPS[context.text] if context.text in STEPS else int(context.text) - 1
    if exchange.must_stay or not 0 <= wanted < len(tries.versions):
        return refusal(context, person, NO_SUCH_TRY, number=tries.showing + 1, total=len(tries.versions))
    return await showing(context, db, exchange, replace(tries, showing=wanted))


async def prepare_retry(context: TurnContext, db: Connection, person: Person) -> Decided | Composed | None:
    if context.in_story:
        exchange = await own_exchange(context, db, person, if_none=NOTHING_TO_RETRY)
        if not isinstance(exchange, Exchange):
            return exchange
        if exchange.is_greeting:
            return refusal(context, person, IS_GREETING)
    lines = await history.latest_of(db, context.owner, context.history_key, 2)
    # In a group, a persona that came second and failed to answer has left no line.
    earlier = await turn_log.last_relay(db, context.owner, context.turn.conversation)
    if lines and not (
        earlier and earlier["id"] > lines[0]["turn_id"] and await _stands(context, db, earlier)
    ):
        earlier = await turn_log.get(db, lines[0]["turn_id"])
    its = [line for line in lines if earlier and line["turn_id"] == earlier["id"]]
    said = next((line for line in its if not line["by_persona"]), None)
    if earlier and earlier["why"] and not said:  # in a group, it may have answered after another persona
        said = await message_behind(context, db, load(Why, earlier["why"]).relay)
    if not said or not earlier or not earlier["why"] or earlier["lane"]:  # which may be waiting in a crowd
        return refusal(context, person, NOTHING_TO_RETRY)
    why = load(Why, earlier["why"])
    bond, situation = await context.load_for_rules(db, person)
    if earlier["appealed"]:  # from a DM, so the hurt reply is still the last one here
        why = Why(None, decide_appeal(bond, bond, situation))
    decision = replace(why.decision, score=bond.score, mood=bond.mood, delta=0)
    parts = (await load_parts(db, said)).values()
    enclosures = enclosures_of(parts)
    if any(each.kind == "quote" for each in enclosures):
        return refusal(context, person, QUOTE_NOT_KEPT)
    text = (words_of(parts) if enclosures else said["text"]) if why.appraisal else ""
    plan = Plan(decision, why.appraisal, text, retries=earlier["id"], enclosures=enclosures, relay=why.relay)
    return Decided(plan, also=partial(record_feedback, person=person, turn=earlier, vote=RETRIED))


async def _stands(context: TurnContext, db: Connection, relay: Row) -> bool:
    """Whether the message behind a later persona's turn is still in the history."""
    return bool(relay["why"] and await message_behind(context, db, load(Why, relay["why"]).relay))


WHICH = Option("which", mark("In a story: back, next, or the number of an earlier try"))
COMMANDS = (Command("retry", mark("Replace my last reply with a new one"), retry, (WHICH,)),)
