"""All that a mood card may show, so that nothing else can leak into one."""

from dataclasses import dataclass

from bot.rules.reasons import Mark
from personas.schema import Mood


@dataclass(frozen=True)
class Point:
    at: float
    score: float
    mark: Mark = ""


@dataclass(frozen=True)
class MoodCard:
    persona_name: str
    member_name: str
    avatar: bytes | None
    mood: Mood
    mood_label: str
    """The band's name, already translated."""
    score: int
    intimacy: int
    """From 0 to 5."""
    points: tuple[Point, ...]
    """Oldest first. The last one is now."""
    language: str
