"""`/retry`: a new reply in place of the last. The earlier decision is used again, so nothing is scored."""

from dataclasses import replace
from functools import partial

from bot.commands.call import Call, QueuedWork
from bot.commands.declaration import Command
from bot.commands.feedback import RETRIED, record_feedback
from bot.core.i18n import mark, translate
from bot.rules.decide import decide_appeal
from bot.state.languages import system_language
from bot.state.parts import enclosures_of, load_parts, words_of
from bot.state.records import Plan, Reply, Why, load
from bot.state.relay import message_behind
from bot.state.steps import Composed, Decided, TurnContext
from personas.schema import Persona
from storage import history, turns
from storage.database import Connection
from storage.people import Person


async def retry(call: Call) -> QueuedWork:
    return QueuedWork("retry", persona=await last_speaker(call))


async def last_speaker(call: Call) -> Persona | None:
    """The last reply may have come from a persona who was called by name, and not from the usual one."""
    last = await turns.last_persona(call.db, call.person.id, call.address.conversation)
    return None if call.inbound.reply_to else call.cast.personas.get(last)


async def prepare_retry(context: TurnContext, db: Connection, person: Person) -> Decided | Composed:
    lines = await history.latest_of(db, context.owner, context.history_key, 2)
    # In a group, a persona that came second and failed to answer has left no line.
    earlier = await turns.last_relay(db, context.owner, context.turn.conversation)
    if lines and not (earlier and earlier["id"] > lines[0]["turn_id"]):
        earlier = await turns.get(db, lines[0]["turn_id"])
    its = [line for line in lines if earlier and line["turn_id"] == earlier["id"]]
    said = next((line for line in its if not line["by_persona"]), None)
    if earlier and earlier["why"] and not said:  # in a group, it may have answered after another persona
        said = await message_behind(context, db, load(Why, earlier["why"]).relay)
    language = system_language(person, context.inbound.sender)
    if not said or not earlier or not earlier["why"] or earlier["lane"]:  # which may be waiting in a crowd
        return Composed(Reply(translate("There is no reply to try again yet.", language)))
    why = load(Why, earlier["why"])
    bond, situation = await context.load_for_rules(db, person)
    if earlier["appealed"]:  # from a DM, so the hurt reply is still the last one here
        why = Why(None, decide_appeal(bond, bond, situation))
    decision = replace(why.decision, score=bond.score, mood=bond.mood, delta=0)
    parts = (await load_parts(db, said)).values()
    enclosures = enclosures_of(parts)
    if any(each.kind == "quote" for each in enclosures):
        refusal = translate(
            "I don't keep messages that are replied to. Reply to that one again instead.", language
        )
        return Composed(Reply(refusal))
    text = (words_of(parts) if enclosures else said["text"]) if why.appraisal else ""
    plan = Plan(decision, why.appraisal, text, retries=earlier["id"], enclosures=enclosures, relay=why.relay)
    return Decided(plan, also=partial(record_feedback, person=person, turn=earlier, vote=RETRIED))


COMMANDS = (Command("retry", mark("Replace my last reply with a new one"), retry),)
