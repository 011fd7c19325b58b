"""A turn that gets a reaction, or nothing, in place of words. `bot.rules.reacting` decides which."""

from collections.abc import Sequence
from dataclasses import replace

from bot.care.notice import is_notice_due, without_notice
from bot.core.clock import MINUTE
from bot.core.messages import Inbound, Outlet, ReactionOutlet
from bot.rules.arc import AFTERCARE_SECONDS
from bot.rules.filler import Filler, asks_or_offers, filler_in
from bot.rules.reacting import ENOUGH_REACTIONS, REACTED, Aside, reaction_for, rule_for
from bot.rules.situation import Situation
from bot.state.queue import post_key
from bot.state.reaction_lines import is_reaction_line, reaction_line
from bot.state.records import Plan, Reply, load
from bot.state.steps import Composed, Decided, TurnContext
from storage import cooldowns, turns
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
    return turn.state == "decided" or not (
        _can_react(context, outlet) and _filler_of(context, context.inbound)
    )


async def aside_in(
    context: TurnContext, outlet: Outlet | None, fragments: Sequence[Turn], history: Sequence[Row]
) -> Aside | None:
    """None unless every fragment is filler, and no question or grief before it gives it more meaning."""
    if not _can_react(context, outlet):
        return None
    messages = [load(Inbound, each.inbound) for each in fragments]
    found = [filler for each in messages if (filler := _filler_of(context, each))]
    if len(found) < len(messages):
        return None
    filler = Filler(frozenset(kind for each in found for kind in each.kinds))
    if all([await _is_for_others(context, *pair) for pair in zip(messages, found, strict=True)]):
        return Aside(filler, is_for_others=True)
    if filler.kind in ("laughter", "cheer") and await _someone_is_hurting(context, history):
        return None
    lines = [row for row in history if row["by_persona"] and not is_reaction_line(row["text"])]
    to_them = [row for row in lines if row["person_id"] == context.turn.person_id]
    quoted = [without_notice(each.quote.text) for each in messages if each.quote and each.quote.text]
    answered = quoted or [row["text"] for row in (*lines[-1:], *to_them[-1:])]
    return None if filler.could_answer and any(map(asks_or_offers, answered)) else Aside(filler)


async def without_words(
    context: TurnContext,
    db: Connection,
    person: Person,
    aside: Aside,
    decided: Decided,
    situation: Situation,
) -> Decided:
    """The decision with its reaction, or as it was if words are owed."""
    services, plan = context.services, decided.plan
    assert plan.appraisal, "filler is a message, so it was read"
    since = situation.now - situation.tables.reactions.repeat_seconds
    last = [row for row in await turns.readings(db, context.owner, 1) if row["at"] > since]
    just_fired = last[0]["why"]["decision"].get("rules", ()) if last else ()
    rule, reaction = rule_for(aside, plan.appraisal, plan.decision, situation, just_fired), None
    if not rule:
        return decided
    if rule == REACTED:
        if await is_notice_due(services, db, person, context.inbound.address):
            return decided
        if aside.filler.kind in ("thanks", "love") or await _claim_reaction(context, db, situation):
            others = [each.id for each in services.personas.all() if each.id != context.persona.id]
            seed = int(context.turn.key, 16)
            reaction = reaction_for(aside, plan.decision, situation, seed, others)
        else:
            rule = ENOUGH_REACTIONS
    decision = replace(plan.decision, rules=(*plan.decision.rules, aside.rule, rule))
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
    return is_on and context.turn.kind == "message" and isinstance(outlet, ReactionOutlet)


def _filler_of(context: TurnContext, message: Inbound) -> Filler | None:
    """`/chat` is a command, and on Discord leaves no message to react to."""
    is_sticker = [each.label for each in message.attachments] == ["a sticker"]
    if message.command or message.forward or (message.attachments and not is_sticker):
        return None
    return filler_in(message.text, (context.persona.name, context.persona.char), is_sticker=is_sticker)


async def _is_for_others(context: TurnContext, message: Inbound, filler: Filler) -> bool:
    if message.mentioned or filler.names_persona:
        return False
    if not message.reply_to:
        return filler.names_member
    async with context.services.database.read() as db:
        return await turns.by_post(db, post_key(context.turn.conversation, message.reply_to)) is None


async def _someone_is_hurting(context: TurnContext, history: Sequence[Row]) -> bool:
    """The persona must not laugh along in a room where it has just been consoling somebody."""
    since = context.services.clock() - AFTERCARE_SECONDS
    said = [row for row in history if row["at"] > since and not row["by_persona"]]
    # Filler is passed over, or a run of it would push their words out of view.
    recent = [row["turn_id"] for row in said if not filler_in(row["text"])][-MESSAGES_BACK:]
    async with context.services.database.read() as db:
        found = [await turns.get(db, turn_id) for turn_id in recent]
    return any(row and row["why"] and row["why"]["decision"].get("needs_care") for row in found)


async def _claim_reaction(context: TurnContext, db: Connection, situation: Situation) -> bool:
    """Cooldowns, since the history does not yet show the reactions that other lanes are about to send."""
    for slot in range(situation.tables.reactions.per_minute):
        key = f"reaction {slot} {context.turn.conversation}"
        if await cooldowns.claim(db, key, situation.now, situation.now + MINUTE):
            return True
    return False
