"""The steps of a turn when several personas answer one message. `bot.state.relay` queues their turns."""

import logging
from dataclasses import replace

from bot.core.appraisal import Appraisal
from bot.core.markdown import escape
from bot.core.scene import Line, Scene
from bot.expression.direction import UPSET
from bot.perception.story_wording import sounds_like_danger
from bot.rules.arc import AFTERCARE_SECONDS
from bot.rules.bond import Bond
from bot.rules.decide import decide_message
from bot.rules.decision import Decision
from bot.rules.ensemble import AFTER_OTHERS, HANDED_OVER, OTHERS_FOLLOW, hand_offs, needs_one_voice
from bot.rules.filler import filler_in
from bot.rules.situation import Situation
from bot.state.bonds import load_bond
from bot.state.cast import load_cast
from bot.state.parts import load_parts
from bot.state.records import Plan, Relay, Reply, load
from bot.state.relay import lines_before, message_behind, queue_next, relay_key, still_to_answer
from bot.state.steps import Composed, Decided, TurnContext
from bot.state.summoning import is_story_with
from bot.turn.reacting import without_words
from personas.schema import Persona
from personas.stock_lines import stock_line, without_own_lines
from storage import turn_log, turns
from storage.database import Connection
from storage.owner import Scope
from storage.people import Person
from storage.scenes import is_story

log = logging.getLogger(__name__)


async def with_followers(
    context: TurnContext,
    db: Connection,
    decided: Decided,
    situation: Situation,
    *,
    is_filler: bool,
) -> Decided:
    """The first persona's decision, with who answers after it. The person's choice outranks a hand-off."""
    plan, bond, appraisal = decided.plan, decided.bond, decided.plan.appraisal
    if not (bond and appraisal and plan.text) or needs_one_voice(appraisal, plan.decision):
        return decided
    asked = dict.fromkeys(each for turn in decided.read for each in still_to_answer(turn))
    if others := tuple(each for each in asked if each != context.persona.id):
        room = situation.tables.ensemble.most_replies - 1
        decision = _told(plan.decision, OTHERS_FOLLOW) if room else plan.decision
        relay = Relay(after=others[:room], left_out=others[room:])
        return replace(decided, plan=replace(plan, decision=decision, relay=relay))
    targets = {} if is_filler else hand_offs(bond, appraisal, plan.decision, situation)
    if targets and await _may_be_in_danger(context, db, situation.now - AFTERCARE_SECONDS):
        return decided
    for rule, persona_id in targets.items():
        if await _can_take_over(context, db, rule, persona_id, situation):
            return replace(decided, plan=replace(plan, relay=Relay(after=(persona_id,), rule=rule)))
    return decided


async def decide_relay(context: TurnContext, db: Connection, person: Person) -> Decided | None:
    """A later persona's decision, on the first one's reading. None if it should no longer answer."""
    turn, plan = context.turn, load(Plan, context.turn.plan)
    relay = plan.relay
    if not (relay and plan.appraisal):
        return None
    line, first = await message_behind(context, db, relay), await turn_log.get(db, relay.first_turn(turn.id))
    if not (line and first) or await _may_be_in_danger(context, db, first["at"]):
        return None
    cast = await context.load_cast(db)
    if turn.persona_id not in cast.personas:
        await queue_next(context, db, plan, relay)
        return None
    bond, situation = await context.load_with_trend(db, person)
    after, decision = decide_following(bond, plan.appraisal, replace(situation, text=plan.text), relay)
    decided = Decided(replace(plan, decision=decision, reaction=None), after, read=[turn])
    if plan.reaction and (filler := filler_in(plan.text, cast.names)):
        return await without_words(context, db, person, filler, decided, situation)
    if not context.place.is_dm:  # a group has one history, and the message is in it
        return decided
    position, parts = len(relay.before), await load_parts(db, line)
    copies = {relay_key(key, position): part for key, part in parts.items()}
    return replace(decided, line=line["text"], parts=copies)


def decide_following(
    bond: Bond, appraisal: Appraisal, situation: Situation, relay: Relay
) -> tuple[Bond | None, Decision]:
    """A message that is handed over was not said to this persona, so it leaves the bond as it is."""
    if relay.rule:
        situation = replace(situation, handed_by=relay.rule)
        return None, _told(
            decide_message(bond, replace(appraisal, trigger="none"), situation)[1], HANDED_OVER
        )
    after, decision = decide_message(bond, appraisal, situation)
    return after, _told(decision, AFTER_OTHERS)


async def with_company(context: TurnContext, scene: Scene, relay: Relay | None) -> Scene:
    """The earlier replies to this message go after it, and are all that is shown of another persona's DM."""
    if relay is None:
        return scene
    async with context.services.database.read() as db:
        rows = await lines_before(context, db, relay)
        company = await context.load_personas(db, *relay.personas_before, *relay.after)
    return replace(
        scene,
        history=tuple(line for line in scene.history if line.turn not in relay.turns_before),
        answers=tuple(
            Line(row["speaker"], row["text"], row["persona_id"]) for row in rows if row["by_persona"]
        ),
        company=tuple(persona.name for persona in company),
    )


def hand_off_line(scene: Scene, plan: Plan, other: Persona, seed: int) -> Composed:
    """It costs no model call. A persona's own lines are too warm for someone it is upset with."""
    is_cold = plan.decision.mood in UPSET and not plan.decision.needs_care
    persona, now = without_own_lines(scene.persona) if is_cold else scene.persona, scene.local(scene.now)
    user, name = escape(scene.speaker), escape(other.name)
    text = stock_line(persona, "hand_off", scene.language, user=user, other=name, seed=seed, now=now)
    reply = Reply(text, speaker=persona.id, for_history=text, report=plan.report(), hands_over=True)
    return Composed(reply, plan.why())


async def _can_take_over(
    context: TurnContext, db: Connection, rule: str, persona_id: str, situation: Situation
) -> bool:
    """One that is in a cold war with them would only turn them away, and one in a story would narrate."""
    library = context.services.personas
    if library.get(persona_id) is None:
        log.warning("The rule %s hands off to %s, but no persona has that id.", rule, persona_id)
    if (persona := (await load_cast(library, db, context.inbound.address)).personas.get(persona_id)) is None:
        return False
    bond = await load_bond(db, context.owner.person_id, persona, situation.tables, situation.now)
    return not (bond.in_cold_war or await is_story_with(db, context.inbound, persona_id))


async def _may_be_in_danger(context: TurnContext, db: Connection, since: float) -> bool:
    """By a crisis in any place, or a message that sounds like one and has not been read yet."""
    person_id = context.owner.person_id
    unread = (each for each in await turns.in_flight(db, Scope(person_id)) if each.state == "accepted")
    if any(
        sounds_like_danger(each.inbound.get("text", ""), in_story=is_story(each.scene)) for each in unread
    ):
        return True
    return await turn_log.had_crisis_anywhere(db, person_id, since)


def _told(decision: Decision, instruction: str) -> Decision:
    """It goes first, since a small model heeds the last words most, and those may be a farewell's."""
    return replace(decision, instructions=(instruction, *decision.instructions))
