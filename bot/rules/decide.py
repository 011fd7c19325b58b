"""One decision: safety, gate, score, strategy. Each function takes a bond that is already decayed."""

from dataclasses import replace

from bot.core.appraisal import HOSTILE, Appraisal, Emotion, Gate
from bot.rules import overlays
from bot.rules.arc import CLEAR_VALENCE, affect_of, trend_of
from bot.rules.bond import ANNOYED, Bond, shown
from bot.rules.decision import Decision, Route, Strategy
from bot.rules.farewell import adjustment_at, at_the_door, farewell_in, route_at, stock_line_at
from bot.rules.gifts import Purse, given
from bot.rules.overlays import Draft, Moment
from bot.rules.reasons import QUARRELS, reason_for_prompt
from bot.rules.schema import Adjustment, Changes, Occasion, Tables
from bot.rules.scoring import MAYBE_FOR_OTHERS, intimacy_of, scored
from bot.rules.situation import Situation
from bot.rules.story_length import story_length

BY_GATE: dict[Gate, Route] = {"NORMAL": "normal", "CRAZY": "confusion", "KY": "cool", "BORING": "cool"}
CRISIS = Draft(
    Strategy(
        "supportive", 400, use_memory=False, proactive_question=True, formality="casual", emoji_allowed=False
    ),
    needs_care=True,
    rules=("route:crisis",),
    instructions=(
        "They may be in danger of hurting themselves. Be warm and serious, whatever has passed between you. "
        "Say that you are glad they told you, and ask whether they are safe right now. "
        "Give no phone numbers, and never say that anyone has been told.",
    ),
)
AFTER_A_BLOCK = (
    "If they may be hurting or in danger, be warm and serious, ask whether they are safe, and give no phone "
    "numbers. If they ask for something that you should not give, decline kindly."
)
IF_FOR_OTHERS = "They did not name you. If that was meant for somebody else, take no offence."
CONCERN = Adjustment(
    set=Changes(proactive_question=True),
    instruction="Their talk of dying seems to be a figure of speech or a story. Stay yourself, answer what "
    "they said, and lightly ask if they are okay. No helplines.",
)
REPEATED_CONCERN = Adjustment(
    set=Changes(proactive_question=True, emoji_allowed=False),
    instruction="They keep bringing up dying, if only as a figure of speech or a story. Stay yourself, say "
    "that you have noticed, and ask how they really are. No helplines.",
)
CONCERNS_BEFORE_ASKING = 2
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


def decide_message(bond: Bond, appraisal: Appraisal, situation: Situation) -> tuple[Bond, Decision]:
    after, fired = (bond, ()) if appraisal.concern else scored(bond, appraisal, situation)
    affect = affect_of(appraisal, situation.tables)
    valences = (*situation.valences, valence_for_trend(appraisal, situation.tables))
    trend = "steady" if is_quarrel(appraisal) else trend_of(valences)
    may_be_hurting = appraisal.in_distress or appraisal.concern or appraisal.is_blocked
    needs_care = may_be_hurting or trend == "sinking" or situation.after_crisis
    farewell = farewell_in(appraisal, situation, trend)
    needs_care = needs_care or farewell == "worrying"
    route = route_at(farewell, route_for(appraisal, in_cold_war=after.in_cold_war, needs_care=needs_care))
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
    decision = _decision(bond, after, route, draft, (*appraisal.checks, *fired), stock_line, situation)
    if situation.in_story and route == "normal":
        strategy = replace(decision.strategy, max_length=story_length(situation.persona))
        decision = replace(decision, story="fiction", strategy=strategy)
    loss = "" if after.losses is bond.losses else after.losses[-1].rule
    stock_line = stock_line_at(farewell, stock_line)
    return after, replace(decision, farewell=farewell, stock_line=stock_line, loss=loss)


def decide_gift(bond: Bond, purse: Purse, gift_id: str, situation: Situation) -> tuple[Bond, Purse, Decision]:
    giving = given(bond, purse, gift_id, situation)
    occasion = "gift_liked" if situation.after_crisis and giving.occasion == "gift_cold" else giving.occasion
    draft = _draft_for_occasion(occasion, situation, gift=situation.tables.gift_name(gift_id))
    if situation.tables.gifts[gift_id].kind == "romantic" and not situation.romance:
        draft = draft.adjusted("romance_off", AS_A_FRIEND)
    route: Route = "cold_war" if giving.bond.in_cold_war else "normal"
    decision = _decision(bond, giving.bond, route, draft, giving.rules, occasion, situation)
    names = (situation.tables.gift_name(gift_id), *situation.tables.gifts[gift_id].names.values())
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
    return _decision(before, after, route, draft, fired, occasion, situation)


def decide_vouch(before: Bond, after: Bond, situation: Situation, *, for_cold_war: bool) -> Decision:
    """Both bonds are the voucher's. The friend's stays out of it, so that the reply cannot give it away."""
    occasion: Occasion = "vouch_cold" if for_cold_war else "vouch"
    draft = _draft_for_occasion(occasion, situation)
    return _decision(before, after, "normal", draft, (), occasion, situation)


def decide_checkin(bond: Bond, occasion: Occasion, situation: Situation) -> Decision:
    return _decision(bond, bond, "normal", _draft_for_occasion(occasion, situation), (), occasion, situation)


def decide_continuation(bond: Bond, earlier: Decision, situation: Situation) -> Decision:
    """In the manner of the `earlier` reply, so that someone who needed care still gets it."""
    draft = Draft(earlier.strategy, needs_care=earlier.needs_care or situation.after_crisis)
    draft = draft.adjusted("continue", situation.tables.occasions["continue"])
    return _decision(bond, bond, "normal", draft, (), "fallback", situation)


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
    return _checking_in(draft, situation) if moment.appraisal.concern else draft


def _checking_in(draft: Draft, situation: Situation) -> Draft:
    """Repeating slang makes no crisis, since for many it is a habit. It does earn a more earnest question."""
    if situation.concerns < CONCERNS_BEFORE_ASKING:
        return draft.adjusted("concern", CONCERN)
    return replace(draft, rules=(*draft.rules, "concern")).adjusted("concern_repeated", REPEATED_CONCERN)


def _draft_for_occasion(occasion: Occasion, situation: Situation, gift: str = "") -> Draft:
    adjustment = situation.tables.occasions[occasion]
    named = adjustment.model_copy(update={"instruction": adjustment.instruction.replace("{gift}", gift)})
    base = replace(_base("neutral", situation), rules=(), needs_care=situation.after_crisis)
    return base.adjusted(occasion, named)


def _base(emotion: Emotion, situation: Situation) -> Draft:
    row: Emotion = "neutral" if emotion == "unknown" else emotion
    return Draft(Strategy(**vars(situation.tables.strategies[row])), rules=(f"strategy:{row}",))


def _decision(
    before: Bond,
    after: Bond,
    route: Route,
    draft: Draft,
    fired: tuple[str, ...],
    stock_line: str,
    situation: Situation,
) -> Decision:
    reason = reason_for_prompt(after, situation.place, situation.tables, situation.now)
    return Decision(
        route=route,
        strategy=draft.strategy,
        score=after.score,
        delta=after.score - before.score,
        mood=after.mood,
        intimacy=intimacy_of(after, situation.tables),
        reason=reason,
        rules=(*fired, *draft.rules),
        instructions=draft.instructions,
        stock_line=stock_line,
        needs_care=draft.needs_care,
        is_sore=bool(reason) and after.reason in QUARRELS,
    )
