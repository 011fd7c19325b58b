"""The gate: which way a message goes."""

from bot.perception.appraisal import Appraisal, Gate
from bot.rules.decision import Route

BY_GATE: dict[Gate, Route] = {"NORMAL": "normal", "CRAZY": "confusion", "KY": "cool", "BORING": "cool"}


def route_for(appraisal: Appraisal, *, in_cold_war: bool, needs_care: bool) -> Route:
    if appraisal.crisis:
        return "crisis"
    if appraisal.gate == "CREEPY":
        return "boundary"
    if needs_care:
        return "normal"
    return "cold_war" if in_cold_war else BY_GATE[appraisal.gate]
