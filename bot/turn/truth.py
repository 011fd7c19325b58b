"""The answer to a sincere "are you an AI?" in a story. Code writes it, so that no card or model can lie."""

from bot.core.appraisal import ASKED_IF_AI
from bot.core.i18n import translate
from bot.core.scene import Scene
from bot.state.records import Plan, Reply
from bot.state.steps import Composed


def truth_owed(plan: Plan, language: str) -> str:
    """Empty unless they asked."""
    if ASKED_IF_AI not in plan.decision.rules:
        return ""
    return translate("(OOC: I'm an AI, not a person. Everyone I play in this story is made up.)", language)


def truth_alone(scene: Scene, plan: Plan) -> Composed | None:
    """None if they are also owed care, a refusal or a goodbye. The truth then goes under those words."""
    decision, text = plan.decision, truth_owed(plan, scene.language)
    if not text or decision.story != "aside" or decision.needs_care or decision.farewell:
        return None
    reply = Reply(
        text, speaker=scene.persona.id, for_history=text, replaces=plan.retries, report=plan.report()
    )
    return Composed(reply, plan.why(text))
