"""A turn that gets a reaction, or nothing, in place of words. `bot.rules.reacting` decides which."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.care.notice import is_notice_due, without_notice
from bot.core.clock import MINUTE
from bot.core.messages import Inbound, Outlet, ReactionOutlet
from bot.rules.arc import AFTERCARE_SECONDS
from bot.rules.filler import Filler, asks_or_offers, filler_in, filler_of
from bot.rules.reacting import ENOUGH_REACTIONS, REACTED, STOCK_READING, filler_rule, reaction_for, rule_for
from bot.rules.situation import Situation
from bot.state.reaction_lines import is_reaction_line, reaction_line
from bot.state.records import Plan, Reply, load
from bot.state.relay import still_to_answer
from bot.state.steps import Composed, Decided, TurnContext
from storage import cooldowns, overheard, people, turn_log
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person
from storage.turns import Turn

MESSAGES_BACK = 3


def expects_words(context: TurnContext, outlet: Outlet) -> bool:
    """Whether a reply is still to be written. Before the decision, this is a guess from the text."""
    turn = context.turn
    if "reaction" in (turn.plan or {}) or turn.state not in ("accepted", "decided"):
        return False
    return turn.state == "decided" or not (_can_react(context, outlet) and _filler_of(context, turn))


async def mere_filler(
    context: TurnContext, outlet: Outlet | None, fragments: Sequence[Turn], history: Sequence[Row]
) -> Filler | None:
    """None unless every fragment is filler, and no question or grief before it gives it more meaning."""
    if not _can_react(context, outlet):
        return None
    found = [filler for each in fragments if (filler := _filler_of(context, each))]
    if len(found) < len(fragments):
        return None
    filler = Filler(frozenset(kind for each in found for kind in each.kinds))
    if filler.kind in ("laughter", "cheer") and await _someone_is_hurting(context, history):
        return None
    if filler.could_answer and any(map(asks_or_offers, await _lines_answered(context, fragments, history))):
        return None
    return filler


async def without_words(
    context: TurnContext,
    db: Connection,
    person: Person,
    filler: Filler,
    decided: Decided,
    situation: Situation,
) -> Decided:
    """The decision with its reaction, or as it was if words are owed."""
    services, plan = context.services, decided.plan
    assert plan.appraisal, "filler is a message, so it was read"
    since = situation.now - situation.tables.reactions.repeat_seconds
    last = [row for row in await turn_log.readings(db, context.owner, 1) if row["at"] > since]
    just_fired = last[0]["why"]["decision"].get("rules", ()) if last else ()
    rule, reaction = rule_for(filler, plan.appraisal, plan.decision, situation, just_fired), None
    if not rule or (rule == REACTED and await is_notice_due(services, db, person, context.inbound.address)):
        return decided
    if rule == REACTED:
        if filler.kind in ("thanks", "love") or await _claim_reaction(context, db, situation):
            others = [each.id for each in services.personas.all() if each.id != context.persona.id]
            reaction = reaction_for(filler, plan.decision, situation, int(context.turn.key, 16), others)
        else:
            rule = ENOUGH_REACTIONS
    if not reaction and STOCK_READING in plan.appraisal.checks and context.turn.kind == "message":
        # It cost nothing and got nothing, so it does not use up their rate limit.
        person.window_messages = max(person.window_messages - len(decided.read), 0)
        decided = replace(decided, also=partial(people.save, person=person))
    decision = replace(plan.decision, rules=(*plan.decision.rules, filler_rule(filler), rule))
    return replace(decided, plan=replace(plan, decision=decision, reaction=reaction))


def as_reaction(context: TurnContext, plan: Plan, emoji: str) -> Composed:
    """Its text is what is sent where the reaction cannot be made."""
    reply = Reply(
        emoji,
        speaker=context.persona.id,
        for_history=reaction_line(emoji),
        report=plan.report(),
        reaction=plan.reaction,
    )
    return Composed(reply, plan.why())


def _can_react(context: TurnContext, outlet: Outlet | None) -> bool:
    is_on = context.inbound.address.in_group and context.services.tables.reactions.enabled
    is_chat = context.turn.kind == "message" and not context.in_story
    return is_on and is_chat and isinstance(outlet, ReactionOutlet)


def _filler_of(context: TurnContext, turn: Turn) -> Filler | None:
    asked = [context.persona, *filter(None, map(context.services.personas.get, still_to_answer(turn)))]
    return filler_of(load(Inbound, turn.inbound), [name for each in asked for name in (each.name, each.char)])


async def _lines_answered(
    context: TurnContext, fragments: Sequence[Turn], history: Sequence[Row]
) -> list[str]:
    """The one that they replied to, or else a persona's last here, its last to them, and a new remark."""
    quotes = [load(Inbound, each.inbound).quote for each in fragments]
    if quoted := [without_notice(quote.text) for quote in quotes if quote and quote.text]:
        return quoted
    lines = [row for row in history if row["by_persona"] and not is_reaction_line(row["text"])]
    to_them = [row for row in lines if row["person_id"] == context.turn.person_id]
    async with context.services.database.read() as db:
        heard = await overheard.recent(db, context.turn.conversation, context.services.clock())
    remarks = [each.text for each in heard if each.persona_id and (not lines or each.at >= lines[-1]["at"])]
    return [row["text"] for row in (*lines[-1:], *to_them[-1:])] + remarks[-1:]


async def _someone_is_hurting(context: TurnContext, history: Sequence[Row]) -> bool:
    """The persona must not laugh along in a room where it has just been consoling somebody."""
    since = context.services.clock() - AFTERCARE_SECONDS
    said = [row for row in history if row["at"] > since and not row["by_persona"]]
    # Filler is passed over, or a run of it would push their words out of view.
    recent = [row["turn_id"] for row in said if not filler_in(row["text"])][-MESSAGES_BACK:]
    async with context.services.database.read() as db:
        found = [await turn_log.get(db, turn_id) for turn_id in recent]
    return any(row and row["why"] and row["why"]["decision"].get("needs_care") for row in found)


async def _claim_reaction(context: TurnContext, db: Connection, situation: Situation) -> bool:
    """Cooldowns, since the history does not yet show the reactions that other lanes are about to send."""
    for slot in range(situation.tables.reactions.per_minute):
        key = f"reaction {slot} {context.turn.conversation}"
        if await cooldowns.claim(db, key, situation.now, situation.now + MINUTE):
            return True
    return False
