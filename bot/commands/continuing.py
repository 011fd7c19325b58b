"""`/continue`: more of the last reply. Nothing is read or scored."""

from bot.commands.call import Call, QueuedWork
from bot.commands.controls import own_exchange, queued_in_story, refusal
from bot.commands.declaration import Command
from bot.commands.retry import last_speaker
from bot.core.i18n import mark
from bot.core.scene import Enclosure
from bot.rules.decide import decide_continuation
from bot.rules.decision import Decision
from bot.rules.reacting import is_wordless
from bot.state.exchanges import Exchange
from bot.state.reaction_lines import is_reaction_line
from bot.state.records import Plan, Why, load
from bot.state.steps import Composed, Decided, TurnContext
from storage import history, turn_log
from storage.database import Connection
from storage.people import Person

HISTORY_LINE = "*asks for more*"
MAX_LINES_BACK = 8
NOTHING_TO_CONTINUE = mark("There is no reply to carry on from.")


async def carry_on(call: Call) -> QueuedWork:
    return await queued_in_story(call, "continue") or QueuedWork("continue", persona=await last_speaker(call))


async def prepare_continuation(
    context: TurnContext, db: Connection, person: Person
) -> Decided | Composed | None:
    """Only an ordinary reply goes on, or this would be a way round a refusal or a cold war."""
    if context.in_story:
        exchange = await own_exchange(context, db, person, if_none=NOTHING_TO_CONTINUE)
        if not isinstance(exchange, Exchange):
            return exchange
    text, earlier = await _last_reply(context, db)
    bond, situation = await context.load_for_rules(db, person)
    if (
        not earlier
        or earlier.route != "normal"
        or (bond.in_cold_war and not (earlier.needs_care or earlier.narrates))
    ):
        return refusal(context, person, NOTHING_TO_CONTINUE)
    # In a group, the persona may have answered others since.
    quote = () if context.place.is_dm else (Enclosure("quote", context.persona.name, text),)
    return Decided(
        Plan(decide_continuation(bond, earlier, situation), None, enclosures=quote), line=HISTORY_LINE
    )


async def _last_reply(context: TurnContext, db: Connection) -> tuple[str, Decision | None]:
    """A "wow" that got a reaction, or nothing, does not hide the reply before it."""
    for line in await history.latest_of(db, context.owner, context.history_key, MAX_LINES_BACK):
        turn = await turn_log.get(db, line["turn_id"])
        decision = load(Why, turn["why"]).decision if turn and turn["why"] else None
        is_reaction = is_reaction_line(line["text"])  # `/retry` may have put words in its place
        if line["by_persona"] and not is_reaction:
            return line["text"], decision
        if not (decision and is_wordless(decision.rules)):
            break
    return "", None


COMMANDS = (Command("continue", mark("Have me carry on from where I stopped"), carry_on),)
