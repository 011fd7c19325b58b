"""What code adds to a story's replies: the brackets round an aside, and the line for a failed model."""

from bot.core.i18n import mark, translate
from bot.core.scene import Scene
from bot.rules.decision import Decision

NO_STORY = mark("I couldn't write the next part. `/retry` tries again.")
NO_ANSWER = mark("I'm an AI, and I couldn't write an answer just now. `/retry` tries again.")
"""Their aside may have been "are you an AI?", and the model may have failed by denying it."""


def is_aside(scene: Scene, decision: Decision) -> bool:
    """The whole reply is out of character. In a crisis it is too, but brackets would belittle it."""
    return decision.story == "aside" or (scene.in_story and decision.route == "boundary")


def as_aside(text: str) -> str:
    return f"(OOC: {text})"


def failure_line(scene: Scene, decision: Decision) -> str:
    return translate(NO_STORY if decision.story == "fiction" else NO_ANSWER, scene.language)
