"""`/appeal`: take back the last loss from a message, which the reader may have misjudged."""

import math
from dataclasses import replace

from bot.commands.call import Call, QueuedWork
from bot.commands.declaration import Command
from bot.core.clock import HOUR
from bot.core.i18n import listed, mark, sentences, translate
from bot.core.markdown import escape, signed
from bot.rules.appeals import Case, Refusal, appeals_left, in_last_week, refusal_of, taken_back, wait_for_next
from bot.rules.bond import Bond, shown
from bot.rules.decide import decide_appeal
from bot.rules.reasons import may_show, reason_for_person
from bot.rules.situation import Situation
from bot.state.bonds import load_bond, load_case, losses_by_persona, save_bond
from bot.state.languages import spoken_language, system_language
from bot.state.records import Plan, Relay, Reply, Why, load
from bot.state.steps import Composed, Decided, TurnContext
from personas.schema import Persona
from storage import people, turn_log, turns
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person

REFUSALS: dict[Refusal, str] = {
    "switched_off": mark("Whoever runs this bot has turned appeals off."),
    "no_loss": mark("There is nothing to appeal: no message has cost you points with {name}."),
    "closed": mark(
        "Your last loss can no longer be appealed. Your score has been set, or your accounts linked or "
        "unlinked, since then, or the loss is from before appeals were possible."
    ),
    "already": mark("Your last loss has already been taken back, and there is no other to appeal."),
    "grave": mark("Your last loss was for crossing a serious line, and that can't be appealed."),
    "too_old": mark("Your last loss is too old to appeal. The limit is {hours} h."),
    "none_left": mark("You have no appeals left: the limit is {limit} a week. Try again in {wait} h."),
}
# These say nothing of what happened anywhere else.
NOTHING_HERE = mark(
    "There is nothing to appeal here. Only your last loss counts, in the place where it happened or in a DM."
)
GROUP_REFUSALS: dict[Refusal, str] = REFUSALS | {
    "no_loss": NOTHING_HERE,
    "already": NOTHING_HERE,
    "none_left": mark("You have no appeals left this week."),
}


async def appeal(call: Call) -> QueuedWork:
    """It waits behind a message that is still being read, since that may be the one that is meant."""
    unread = await turns.undecided_persona(call.db, call.person.id, call.address.conversation)
    return QueuedWork("appeal", persona=call.cast.personas.get(unread) or await _last_to_lose_with(call))


async def hear_appeal(context: TurnContext, db: Connection, person: Person) -> Decided | Composed:
    bond, situation = await context.load_for_rules(db, person)
    case, sender = await load_case(db, person, context.persona, bond), context.inbound.sender
    if refusal := refusal_of(case, situation):
        return Composed(Reply(_explained(refusal, case, situation, system_language(person, sender))))
    after = taken_back(case, situation)
    granted = [*in_last_week(case.granted, situation.now), situation.now]
    turn = await turn_log.standing_loss(db, person.id, context.persona.id)
    others = await _others_it_hurt(context, db, person, turn, situation) if turn else []

    async def record(db: Connection) -> None:
        await people.save(db, replace(person, appeals=granted))
        if turn:
            await turn_log.annotate(db, turn["id"], appealed=True)
        for persona, turn_id, restored in others:
            await save_bond(db, person.id, persona, situation.tables, restored, context.place)
            await turn_log.annotate(db, turn_id, appealed=True)

    language = spoken_language(person, sender)
    receipt = _receipt(bond, after, granted, situation, language)
    if names := listed((escape(persona.name) for persona, _, _ in others), language):
        also = translate("The same message is taken back with {names} too.", language).format(names=names)
        receipt = sentences((receipt, also), language)
    line = f"*explains that {context.persona.name} misread an earlier message, which meant no harm*"
    plan = Plan(decide_appeal(bond, after, situation), None, footnote=receipt)
    return Decided(plan, after, line=line, also=record)


async def lines_for_why(call: Call, turn: Row) -> list[str]:
    """About the message in `turn`. `/appeal` is named only if it would be granted now."""
    lines = [call.text("- That loss has been taken back.")] if turn["appealed"] else []
    if (persona := await _last_to_lose_with(call)) is None:
        return lines
    situation = call.services.situation(call.person, persona, call.place)
    case = await load_case(call.db, call.person, persona, await call.bond(persona))
    if (loss := case.bond.standing_loss) is None or refusal_of(case, situation):
        return lines
    left = appeals_left(case.granted, situation)
    is_standing = turn["loss"] and not turn["appealed"]
    if is_standing and (turn["persona_id"], turn["place"]) == (persona.id, loss.place):
        return [
            call.plural(
                "- Misread? `/appeal` takes this loss back ({count} left this week).",
                "- Misread? `/appeal` takes this loss back ({count} left this week).",
                left,
            )
        ]
    earlier = call.plural(
        "- Your last loss was with {name}: {reason}. Misread? `/appeal` takes it back ({count} left "
        "this week).",
        "- Your last loss was with {name}: {reason}. Misread? `/appeal` takes it back ({count} left "
        "this week).",
        left,
        name=escape(persona.name),
        reason=reason_for_person(loss.rule, situation.tables, call.language),
    )
    return [*lines, earlier]


async def _others_it_hurt(
    context: TurnContext, db: Connection, person: Person, turn: Row, situation: Situation
) -> list[tuple[Persona, int, Bond]]:
    """One misreading takes one appeal. Each persona whose last loss it was, with its turn and mended bond."""
    if (relay := _relay_in(turn)) is None:
        return []
    found = []
    for persona in await context.load_personas(db, *relay.personas_before, *relay.after):
        theirs = await turn_log.standing_loss(db, person.id, persona.id)
        if not theirs or (_relay_in(theirs) or Relay()).first_turn(theirs["id"]) != relay.first_turn(
            turn["id"]
        ):
            continue
        bond = await load_bond(db, person.id, persona, situation.tables, situation.now)
        case, seen = await load_case(db, person, persona, bond), replace(situation, persona=persona)
        if not refusal_of(case, seen):
            found.append((persona, theirs["id"], taken_back(case, seen)))
    return found


def _relay_in(turn: Row) -> Relay | None:
    return load(Why, turn["why"]).relay if turn["why"] else None


async def _last_to_lose_with(call: Call) -> Persona | None:
    """Of the losses that may be shown here. One that still stands comes before any that was taken back."""
    ranked = [
        (not loss.is_appealed, loss.at, persona_id)
        for persona_id, loss in await losses_by_persona(call.db, call.person.id)
        if persona_id in call.cast.personas and may_show(loss.place, call.place)
    ]
    return call.cast.personas[max(ranked)[-1]] if ranked else None


def _explained(refusal: Refusal, case: Case, situation: Situation, language: str) -> str:
    bounds, texts = situation.tables.appeals, REFUSALS if situation.place.is_dm else GROUP_REFUSALS
    wait = math.ceil(wait_for_next(case.granted, situation) / HOUR) if refusal == "none_left" else 0
    text, name = translate(texts[refusal], language), escape(situation.persona.name)
    return text.format(name=name, hours=f"{bounds.within_hours:g}", limit=bounds.per_week, wait=wait)


def _receipt(before: Bond, after: Bond, granted: list[float], situation: Situation, language: str) -> str:
    change, score = signed(after.score - before.score), signed(shown(after.score))
    if change == "0":
        parts = [translate("Taken back. No points were owed, so the score stays at {score}.", language)]
    else:
        parts = [translate("Taken back: {change}, now {score}.", language)]
    if after.in_cold_war:
        parts.append(translate("The cold war began before that message, and goes on.", language))
    elif before.in_cold_war:
        parts.append(translate("The cold war is over.", language))
    if situation.place.is_dm:  # in a group, the count would tell of losses elsewhere
        parts.append(translate("Appeals left this week: {left}.", language))
    return sentences(parts, language).format(
        change=change, score=score, left=appeals_left(granted, situation)
    )


COMMANDS = (Command("appeal", mark("Take back your last loss, if I misread you"), appeal),)
