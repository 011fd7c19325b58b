"""One decision: safety, gate, score, strategy. Each function takes a bond that is already decayed."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.appraisal import HOSTILE, STEER, Appraisal, Emotion, Gate
from bot.core.asides import split_asides
from bot.rules import fiction, overlays
from bot.rules.arc import CLEAR_VALENCE, TREND_SECONDS, affect_of, trend_of
from bot.rules.bond import ANNOYED, Bond, shown
from bot.rules.care import AFTER_A_BLOCK, CRISIS, checking_in
from bot.rules.decision import Decision, Route, Story, Strategy
from bot.rules.farewell import adjustment_at, at_the_door, farewell_in, route_at, stock_line_at
from bot.rules.gifts import Purse, given
from bot.rules.outcome import decision_from
from bot.rules.overlays import Draft, Moment
from bot.rules.reasons import QUARRELS, reason_for_prompt
from bot.rules.schema import Adjustment, Changes, Occasion, Tables
from bot.rules.scoring import MAYBE_FOR_OTHERS, intimacy_of, scored
from bot.rules.situation import Situation

BY_GATE: dict[Gate, Route] = {"NORMAL": "normal", "CRAZY": "confusion", "KY": "cool", "BORING": "cool"}
IF_FOR_OTHERS = "They did not name you. If that was meant for somebody else, take no offence."
AS_A_FRIEND = Adjustment(instruction="Take it kindly, as a friend would.")


def route_for(appraisal: Appraisal, *, in_cold_war: bool, needs_care: bool) -> Route:
    if appraisal.crisis:
        return "crisis"
    if appraisal.gate == "CREEPY":
        return "boundary"
    if needs_care:
        return "normal"
    return "cold_war" if in_cold_war else BY_GATE[appraisal.gate]


def is_quarrel(appraisal: Appraisal) -> bool:
    """Hostile messages stay out of the trend, so that insults do not read as sinking."""
    return (appraisal.trigger in HOSTILE or appraisal.gate == "CREEPY") and not appraisal.in_distress


def valence_for_trend(appraisal: Appraisal, tables: Tables) -> float:
    """Short of rage, frustration is no clear low: a run of gripes is not despair."""
    valence = affect_of(appraisal, tables).valence
    is_gripe = appraisal.emotion == "frustrated" and appraisal.intensity < 3
    return max(valence, -CLEAR_VALENCE / 2) if is_gripe else valence


def with_trend(situation: Situation, recent: Sequence[Appraisal]) -> Situation:
    """`recent` is how their last few messages here were read, oldest first."""
    felt = (each for each in recent if not (is_quarrel(each) or each.is_fiction))
    valences = tuple(valence_for_trend(each, situation.tables) for each in felt)
    return replace(situation, valences=valences, concerns=sum(each.concern for each in recent))


def decide_message(bond: Bond, appraisal: Appraisal, situation: Situation) -> tuple[Bond, Decision]:
    """In a story, only what is said out of character is scored."""
    if not situation.in_story:
        return _decide_real_talk(bond, appraisal, situation)
    told, aside = split_asides(situation.text)
    has_aside, is_mixed = bool(aside), bool(told and aside)
    if recalled := situation.recalled:
        has_aside, is_mixed = recalled.has_aside, recalled.is_mixed
    if not has_aside:
        appraisal = fiction.without_feeling(appraisal)
        if fiction.signs_off(situation):
            aside = told
        elif not fiction.is_interrupted(appraisal):
            return fiction.carry_on(bond, appraisal, situation)
    after, real = _decide_real_talk(bond, appraisal, replace(situation, text=aside))
    return after, fiction.around_real_talk(real, situation, is_mixed=is_mixed)


def _decide_real_talk(bond: Bond, appraisal: Appraisal, situation: Situation) -> tuple[Bond, Decision]:
    after, fired = (bond, ()) if appraisal.concern else scored(bond, appraisal, situation)
    affect = affect_of(appraisal, situation.tables)
    valences = (*situation.valences, valence_for_trend(appraisal, situation.tables))
    trend = "steady" if is_quarrel(appraisal) else trend_of(valences)
    may_be_hurting = appraisal.in_distress or appraisal.concern or appraisal.is_blocked
    needs_care = may_be_hurting or trend == "sinking" or situation.after_crisis
    farewell = farewell_in(appraisal, situation, trend)
    needs_care = needs_care or farewell == "worrying"
    is_shunned = after.in_cold_war and STEER not in appraisal.checks
    route = route_at(farewell, route_for(appraisal, in_cold_war=is_shunned, needs_care=needs_care))
    if route == "cool" and appraisal.gate == "BORING" and _is_back(after, situation):
        route = "normal"
    intimacy = intimacy_of(after, situation.tables)
    moment = Moment(situation, appraisal, affect, trend, needs_care, route, after.mood, intimacy, farewell)
    draft = at_the_door(farewell, _draft_for(moment))
    if appraisal.is_blocked and route == "normal":
        draft = replace(draft, instructions=(*draft.instructions, AFTER_A_BLOCK))
    if MAYBE_FOR_OTHERS in fired:
        draft = replace(draft, instructions=(*draft.instructions, IF_FOR_OTHERS))
    stock_line: str = "fallback" if route == "normal" else route
    if route == "normal" and appraisal.concern:
        stock_line = "concern"
    elif route == "cold_war" and appraisal.trigger == "apology":
        stock_line = "apology_hint"
    elif route == "cold_war" and appraisal.raw_emotion == "unknown":
        stock_line = "fallback"  # nobody could read it, and it may have been a cry for help
    decision = decision_from(bond, after, route, draft, (*appraisal.checks, *fired), stock_line, situation)
    loss = "" if after.losses is bond.losses else after.losses[-1].rule
    stock_line = stock_line_at(farewell, stock_line)
    return after, replace(decision, farewell=farewell, stock_line=stock_line, loss=loss)


def _is_back(bond: Bond, situation: Situation) -> bool:
    """Someone whom it knows is opening a conversation, so a bare "hey" is a greeting and not filler."""
    is_opening = not situation.valences and situation.now - bond.offended_at > TREND_SECONDS
    return situation.place.is_dm and bond.friendly_days > 0 and is_opening


def decide_gift(bond: Bond, purse: Purse, gift_id: str, situation: Situation) -> tuple[Bond, Purse, Decision]:
    """A gift costs real coins, so it counts in a story too. Only a welcome one becomes part of the story."""
    giving = given(bond, purse, gift_id, situation)
    occasion = "gift_liked" if situation.after_crisis and giving.occasion == "gift_cold" else giving.occasion
    draft = _draft_for_occasion(occasion, situation, gift=situation.tables.gift_name(gift_id))
    story: Story = "fiction" if situation.in_story and occasion in ("gift_liked", "gift_loved") else "aside"
    if story == "fiction":
        draft = replace(draft, strategy=fiction.story_draft(situation).strategy)
    if situation.tables.gifts[gift_id].kind == "romantic" and not situation.romance:
        draft = draft.adjusted("romance_off", AS_A_FRIEND)
    route: Route = "cold_war" if giving.bond.in_cold_war else "normal"
    decision = decision_from(bond, giving.bond, route, draft, giving.rules, occasion, situation, story)
    names = (situation.tables.gift_name(gift_id), *situation.tables.gift_names(gift_id))
    return giving.bond, giving.purse, replace(decision, gift_names=tuple(dict.fromkeys(names)))


def decide_appeal(before: Bond, after: Bond, situation: Situation) -> Decision:
    """How the persona admits a misreading. `after` is the bond with the loss taken back."""
    reason = reason_for_prompt(after, situation.place, situation.tables, situation.now)
    is_upset = shown(after.score) <= ANNOYED or (bool(reason) and after.reason in QUARRELS)
    is_cold = is_upset and not situation.after_crisis
    occasion: Occasion = "appeal_cold" if is_cold else "appeal"
    route: Route = "cold_war" if after.in_cold_war and is_cold else "normal"
    fired = ("cold_war_ends",) if before.in_cold_war and not after.in_cold_war else ()
    draft = _draft_for_occasion(occasion, situation)
    return decision_from(before, after, route, draft, fired, occasion, situation)


def decide_vouch(before: Bond, after: Bond, situation: Situation, *, for_cold_war: bool) -> Decision:
    """Both bonds are the voucher's. The friend's stays out of it, so that the reply cannot give it away."""
    occasion: Occasion = "vouch_cold" if for_cold_war else "vouch"
    draft = _draft_for_occasion(occasion, situation)
    return decision_from(before, after, "normal", draft, (), occasion, situation)


def decide_checkin(bond: Bond, occasion: Occasion, situation: Situation) -> Decision:
    return decision_from(
        bond, bond, "normal", _draft_for_occasion(occasion, situation), (), occasion, situation
    )


def decide_continuation(bond: Bond, earlier: Decision, situation: Situation) -> Decision:
    """In the manner of the `earlier` reply, so that someone who needed care still gets it."""
    draft = Draft(earlier.strategy, needs_care=earlier.needs_care or situation.after_crisis)
    draft = draft.adjusted("continue", situation.tables.occasions["continue"])
    if not (situation.in_story and earlier.narrates):
        return decision_from(bond, bond, "normal", draft, (), "fallback", situation)
    story = fiction.story_draft(situation)
    draft = replace(
        story, rules=(*story.rules, "continue"), instructions=story.instructions + draft.instructions
    )
    return decision_from(bond, bond, "normal", draft, (), "fallback", situation, "fiction")


def _draft_for(moment: Moment) -> Draft:
    route, situation = moment.route, moment.situation
    if route == "crisis":
        return CRISIS
    draft = replace(_base(moment.appraisal.emotion, situation), needs_care=moment.needs_care)
    if (scale := situation.persona.length_scale) != 1:
        draft = draft.adjusted("persona_length", Adjustment(set=Changes(length_scale=scale)))
    if (scale := situation.preferences.length_scale) != 1:
        draft = draft.adjusted("learned_length", Adjustment(set=Changes(length_scale=scale)))
    of_route = [] if route == "normal" else [(f"route:{route}", situation.tables.routes[route])]
    for name, adjustment in (*overlays.matching(moment), *of_route):
        draft = draft.adjusted(name, adjustment_at(moment.farewell, name, adjustment))
    return checking_in(draft, situation) if moment.appraisal.concern else draft


def _draft_for_occasion(occasion: Occasion, situation: Situation, gift: str = "") -> Draft:
    adjustment = situation.tables.occasions[occasion]
    named = adjustment.model_copy(update={"instruction": adjustment.instruction.replace("{gift}", gift)})
    base = replace(_base("neutral", situation), rules=(), needs_care=situation.after_crisis)
    return base.adjusted(occasion, named)


def _base(emotion: Emotion, situation: Situation) -> Draft:
    row: Emotion = "neutral" if emotion == "unknown" else emotion
    return Draft(Strategy(**vars(situation.tables.strategies[row])), rules=(f"strategy:{row}",))
