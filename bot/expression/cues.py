"""What the rules decided, in the few words that a small model can heed and has time to read."""

import re

from bot.core.appraisal import Appraisal
from bot.core.scene import Line, Scene
from bot.expression.direction import UPSET, instructions_for, language_request, mood_in_words, tone_in_words
from bot.models.base import Profile
from bot.models.untrusted import label
from bot.rules.decision import Decision
from personas.schema import Mood

CHARACTERS_PER_SENTENCE = 180
USUAL_SENTENCES = 2
"""The character sheet asks for these, so a cue need not."""
MILD: tuple[Mood, ...] = ("neutral", "content")
COMFORT = "Comfort them."
# A small model answers in the language that it was last addressed in.
IN_THEIR_OWN_WORDS = {
    "zh": "请用中文回复。",
    "ja": "日本語で返事してください。",
    "ko": "한국어로 답해 주세요.",
    "es": "Responde en español.",
    "fr": "Réponds en français.",
    "de": "Antworte auf Deutsch.",
    "it": "Rispondi in italiano.",
    "pt": "Responda em português.",
    "ru": "Ответь по-русски.",
}
ABOUT_TIME = re.compile(
    r"\b(?:time|date|o'clock|(?:what|which)(?: is|'s)?(?: the)? (?:day|month|year)|how long|late|early)\b"
    r"|几点|几号|星期几|周几|几月|时间|日期|多久",
    re.IGNORECASE,
)


def cue(
    profile: Profile, scene: Scene, decision: Decision, appraisal: Appraisal, *, name_language: bool
) -> str:
    """A small model heeds the last few words most, so what is particular to this turn comes last."""
    comforts = appraisal.in_distress and decision.route != "boundary" and appraisal.trigger != "apology"
    is_felt = decision.mood not in MILD and not (decision.needs_care and decision.mood in UPSET)
    parts = [
        f"Reply to {label(Line(scene.speaker, ''), scene)}." if scene.in_group else "",
        f"You feel {mood_in_words(scene, decision)}." if is_felt else "",
        f"Sound {tone_in_words(scene, decision)}.",
        COMFORT if comforts else "",
        _shape(decision),
        *instructions_for(profile, scene, decision),
        IN_THEIR_OWN_WORDS.get(scene.reply_language) or (language_request(scene) if name_language else ""),
    ]
    return " ".join(filter(None, parts))


def _shape(decision: Decision) -> str:
    """A small model cannot count characters."""
    if decision.is_long:
        return "Write it in full."
    sentences = max(round(decision.strategy.max_length / CHARACTERS_PER_SENTENCE), 1)
    asking = "Ask a question." if decision.strategy.proactive_question else ""
    if sentences > USUAL_SENTENCES:
        return f"Up to {sentences} sentences. {asking}".strip()
    return asking or ("One sentence." if sentences == 1 else "")
