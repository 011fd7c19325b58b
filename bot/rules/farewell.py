"""The rule `farewell`: no hooks at the door. It is not a table, so no file can change it."""

from dataclasses import replace

from bot.core.appraisal import HOSTILE, Appraisal
from bot.rules.decision import Farewell, Route
from bot.rules.leaving import leaving_in
from bot.rules.long_requests import asks_for_much
from bot.rules.overlays import Draft
from bot.rules.schema import Adjustment, Changes, Trend
from bot.rules.situation import Situation

MAX_LENGTHS: dict[Farewell, int] = {"plain": 120, "news": 200}
INSTRUCTIONS: dict[Farewell, str] = {
    "plain": "They are leaving. Say goodbye and wish them well, in one short line.",
    "news": "They are leaving. React to what they told you, then say goodbye and wish them well.",
    "asks": "They are leaving. First answer what they asked, then say a short goodbye.",
    "worrying": "They are saying goodbye, and may not be all right. Ask gently whether they are okay.",
}
BESIDE_A_CHECK_IN = "They are leaving, so keep it short."
GRIEVANCES = ("colder", "stung", "apology_heard", "route:cold_war")
"""These rules tell the persona to say that it is hurt, which to someone leaving is guilt."""
_WITHOUT_A_GOODBYE = ("fallback", "concern", "cool", "confusion", "cold_war", "apology_hint")


def farewell_in(appraisal: Appraisal, situation: Situation, trend: Trend) -> Farewell:
    if situation.recalled:
        return situation.recalled.farewell
    persona = situation.persona
    if appraisal.crisis or not (leaving := leaving_in(situation.text, (persona.name, persona.char))):
        return ""
    may_be_in_danger = appraisal.concern or appraisal.is_blocked or "crisis_quoted" in appraisal.checks
    sounds_final = leaving.sounds_final or (leaving.is_for_long and trend == "sinking")
    if may_be_in_danger or sounds_final or situation.after_crisis:
        return "worrying"
    if leaving.asks or asks_for_much(situation.text):
        return "asks"
    return "news" if leaving.has_news and appraisal.trigger not in HOSTILE else "plain"


def route_at(farewell: Farewell, route: Route) -> Route:
    """A reader may take "gtg" for filler or for nonsense."""
    is_misread = (farewell and route == "cool") or (farewell == "plain" and route == "confusion")
    return "normal" if is_misread else route


def stock_line_at(farewell: Farewell, occasion: str) -> str:
    return "farewell" if farewell and occasion in _WITHOUT_A_GOODBYE else occasion


def adjustment_at(farewell: Farewell, name: str, adjustment: Adjustment) -> Adjustment:
    """A sore mood keeps its cool tone, and loses its complaint."""
    return Adjustment(set=adjustment.set) if farewell and name in GRIEVANCES else adjustment


def at_the_door(farewell: Farewell, draft: Draft) -> Draft:
    """Applied after every overlay and the route, so that none can undo it."""
    if not farewell:
        return draft
    tone, length = draft.strategy.tone, draft.strategy.max_length
    is_flat = tone == "professional" or (
        farewell == "plain" and tone in ("engaged", "helpful", "informative")
    )
    changes = Changes(tone="warm" if is_flat else tone, proactive_question=farewell == "worrying")
    instruction = BESIDE_A_CHECK_IN if "concern" in draft.rules else INSTRUCTIONS[farewell]
    draft = draft.adjusted("farewell", Adjustment(set=changes, instruction=instruction))
    return replace(
        draft,
        strategy=replace(draft.strategy, max_length=min(length, MAX_LENGTHS.get(farewell, length))),
        # The reply's prompt and checks would otherwise still have the persona object.
        rules=tuple(rule for rule in draft.rules if rule != "stung"),
    )
