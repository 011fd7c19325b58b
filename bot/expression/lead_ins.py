"""The first words of a reply that takes a stand, for a small model to carry on from.

Told that it is hurt, such a model still apologises. Once it has begun to object, it goes on objecting.
"""

from bot.core.scene import Scene
from bot.expression.cues import ABOUT_FEELINGS
from bot.expression.direction import UPSET, is_out_of_reach
from bot.rules.decision import Decision

RECENT_LINES = 24
ASIDE = "(OOC:"
"""Left to itself, a small model stays in character."""

LEAD_INS = {
    "en": {
        "hurt": (
            "Ouch. Being called",
            "That hurt, and I won't",
            "I don't appreciate being",
            "That was unkind, and I don't",
            "That stung. Don't",
        ),
        "upset": (
            "I'm still upset that you",
            "I'm still hurt, but",
            "I haven't forgotten what you said, but",
            "I'm still annoyed with you, so",
        ),
        "refusal": ("No, I won't", "No. I'm not", "Stop. That's not"),
        "unable": ("I can't",),
    },
    "zh": {
        "hurt": ("这话真伤人，我不", "你这样说让我很", "我不喜欢你这样"),
        "upset": ("我还在生气，", "我还没消气，不过"),
        "refusal": ("不行，我不", "不可以，这"),
        "unable": ("我没办法",),
    },
}


def lead_in(scene: Scene, decision: Decision) -> str:
    """Empty for most replies. Of those that fit, the one that the persona has used least lately."""
    if decision.story in ("aside", "both"):
        return ASIDE
    stance = _stance(scene, decision)
    choices = LEAD_INS.get(scene.reply_language or scene.language, {}).get(stance, ("",))
    own = [line.text for line in scene.history[-RECENT_LINES:] if line.persona_id == scene.persona.id]

    def last_used(words: str) -> int:
        return max((number for number, text in enumerate(own) if text.startswith(words)), default=-1)

    first = len(scene.text) % len(choices)  # so that not every quarrel opens alike
    return min(choices[first:] + choices[:first], key=last_used)


def _stance(scene: Scene, decision: Decision) -> str:
    if decision.route == "boundary":
        return "refusal"
    if decision.story:
        return ""
    if decision.farewell:
        return "unable" if is_out_of_reach(scene) else ""
    if "stung" in decision.rules:
        return "hurt"
    if decision.needs_care or decision.is_long or "apology_taken" in decision.rules or not scene.text:
        return ""
    if decision.mood in UPSET or (decision.is_sore and ABOUT_FEELINGS.search(scene.text)):
        return "upset"
    return "unable" if is_out_of_reach(scene) else ""
