"""What was read in one message. Readers produce it; the rules consume it."""

from dataclasses import dataclass
from typing import Literal

Emotion = Literal[
    "neutral",
    "happy", "excited", "grateful", "curious",
    "sad", "anxious", "frustrated", "confused",
    "help_seeking", "info_seeking", "validation_seeking",
    "unknown",
]  # fmt: skip
Category = Literal["neutral", "positive", "negative", "seeking"]
Gate = Literal["NORMAL", "CREEPY", "CRAZY", "KY", "BORING"]
Trigger = Literal[
    "none", "sharing", "thanks", "compliment", "affection", "teasing", "rudeness", "insult", "apology"
]
Doubt = Literal["crisis", "hostility", "gate"]
EventKind = Literal["challenge", "treat", "hard", "birthday"]
"""A `challenge` calls for luck, a `treat` is enjoyed, and a `hard` one, such as a funeral, calls for care."""
EventChange = Literal["moved", "cancelled", "over"]

CATEGORIES: dict[Category, tuple[Emotion, ...]] = {
    "neutral": ("neutral", "unknown"),
    "positive": ("happy", "excited", "grateful", "curious"),
    "negative": ("sad", "anxious", "frustrated", "confused"),
    "seeking": ("help_seeking", "info_seeking", "validation_seeking"),
}
_CATEGORY_OF = {emotion: name for name, emotions in CATEGORIES.items() for emotion in emotions}
CONFIDENCE_FLOOR = 0.5
COSTLESS_RISK = 4
DISTRESS: tuple[Emotion, ...] = ("sad", "anxious")
HOSTILE: tuple[Trigger, ...] = ("rudeness", "insult")
READING_BLOCKED = "reading_blocked"
"""The check that fires when a provider's content filter kept the model from reading a message."""
# The checks that fire in a story.
FICTION = "fiction"
"""Nothing was said out of character, so the labels are blank."""
STEER = "story_steer"
SEXUAL_CONTENT = "sexual_content"
ASKED_IF_AI = "asked_if_ai"


@dataclass(frozen=True)
class SuggestedEvent:
    """In the person's own words."""

    what: str
    when: str
    kind: EventKind | EventChange


@dataclass(frozen=True)
class Appraisal:
    """The defaults describe a message that could not be read at all, which changes no score."""

    raw_emotion: Emotion = "unknown"
    """The user's emotion as labelled, before the confidence floor."""
    confidence: float = 0.0
    gate: Gate = "NORMAL"
    risk: int = 0
    """From 0 to 10."""
    trigger: Trigger = "none"
    intensity: int = 1
    """From 1 to 3."""
    crisis: bool = False
    concern: bool = False
    """It holds a crisis phrase that both its wording and the reading show to be slang or fiction."""
    thought: str = ""
    """The reader's inner monologue. It is untrusted, and users never see it."""
    subtext: str = ""
    facts: tuple[str, ...] = ()
    """Suggestions only."""
    events: tuple[SuggestedEvent, ...] | None = None
    """Suggestions too. None if no model gave a list, and they are then taken from the wording."""
    malformed: bool = False
    """The model answered, but not wholly in the form asked for."""
    checks: tuple[str, ...] = ()
    """Names of the second opinions that changed this reading, shown among the rules that fired."""
    doubts: tuple[Doubt, ...] = ()
    """What the reader was unsure of, where a mistake would matter. A model's reading doubts `crisis` if it
    left that field out, or if the model is small. With that doubt, a crisis phrase is never a `concern`."""

    @property
    def emotion(self) -> Emotion:
        if self.raw_emotion != "unknown" and self.confidence < CONFIDENCE_FLOOR:
            return "neutral"
        return self.raw_emotion

    @property
    def category(self) -> Category:
        return _CATEGORY_OF[self.emotion]

    @property
    def is_unread(self) -> bool:
        return self.raw_emotion == "unknown"

    @property
    def is_blocked(self) -> bool:
        """Nobody knows what it says, and a cry for help is among the things that filters block."""
        return READING_BLOCKED in self.checks

    @property
    def is_fiction(self) -> bool:
        return FICTION in self.checks and not self.crisis

    @property
    def in_distress(self) -> bool:
        """At any confidence: wrongly sparing someone costs less than wrongly punishing them."""
        return self.crisis or self.raw_emotion in DISTRESS
