"""`/continue`: more of the last reply. Nothing is read or scored."""

from bot.commands.call import Call, QueuedWork
from bot.commands.declaration import Command
from bot.commands.retry import last_speaker
from bot.core.i18n import mark, translate
from bot.rules.decide import decide_continuation
from bot.state.languages import system_language
from bot.state.records import Plan, Reply
from bot.state.steps import Composed, Decided, TurnContext
from storage import history, turns
from storage.database import Connection
from storage.people import Person

HISTORY_LINE = "*asks for more*"


async def carry_on(call: Call) -> QueuedWork:
    return QueuedWork("continue", persona=await last_speaker(call))


async def prepare_continuation(context: TurnContext, db: Connection, person: Person) -> Decided | Composed:
    """Only an ordinary reply goes on, or this would be a way round a refusal or a cold war."""
    last = next(iter(await history.latest_of(db, context.owner, context.history_key, 1)), None)
    earlier = await turns.get(db, last["turn_id"]) if last and last["by_persona"] else None
    bond, situation = await context.load_for_rules(db, person)
    if not earlier or earlier["route"] != "normal" or bond.in_cold_war:
        language = system_language(person, context.inbound.sender)
        return Composed(Reply(translate("There is no reply to carry on from.", language)))
    return Decided(Plan(decide_continuation(bond, situation), None), line=HISTORY_LINE)


COMMANDS = (Command("continue", mark("Have me carry on from where I stopped"), carry_on),)
