"""`/continue`: more of the last reply. Nothing is read or scored."""

from bot.commands.call import Call, QueuedWork
from bot.commands.declaration import Command
from bot.commands.retry import last_speaker
from bot.core.i18n import mark, translate
from bot.core.scene import Enclosure
from bot.rules.decide import decide_continuation
from bot.state.languages import system_language
from bot.state.records import Plan, Reply, Why, load
from bot.state.steps import Composed, Decided, TurnContext
from storage import history, turns
from storage.database import Connection
from storage.people import Person

HISTORY_LINE = "*asks for more*"


async def carry_on(call: Call) -> QueuedWork:
    return QueuedWork("continue", persona=await last_speaker(call))


async def prepare_continuation(context: TurnContext, db: Connection, person: Person) -> Decided | Composed:
    """Only an ordinary reply goes on, or this would be a way round a refusal or a cold war."""
    lines = await history.latest_of(db, context.owner, context.history_key, 1)
    turn = await turns.get(db, lines[0]["turn_id"]) if lines and lines[0]["by_persona"] else None
    earlier = load(Why, turn["why"]).decision if turn and turn["why"] else None
    bond, situation = await context.load_for_rules(db, person)
    if not earlier or earlier.route != "normal" or (bond.in_cold_war and not earlier.needs_care):
        language = system_language(person, context.inbound.sender)
        return Composed(Reply(translate("There is no reply to carry on from.", language)))
    # In a group, the persona may have answered others since.
    quote = () if context.place.is_dm else (Enclosure("quote", context.persona.name, lines[0]["text"]),)
    return Decided(
        Plan(decide_continuation(bond, earlier, situation), None, enclosures=quote), line=HISTORY_LINE
    )


COMMANDS = (Command("continue", mark("Have me carry on from where I stopped"), carry_on),)
