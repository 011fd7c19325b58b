"""What a persona file holds."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Mood = Literal["loving", "happy", "content", "neutral", "annoyed", "angry", "furious", "cold_war"]
Tone = Literal[
    "professional", "empathetic", "helpful", "cheerful", "enthusiastic", "warm", "engaged", "reassuring",
    "calm", "patient", "informative", "affirming", "supportive", "reserved", "firm", "puzzled", "dry", "curt",
]  # fmt: skip


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Temperament(Section):
    baseline: float = Field(30, ge=-74, le=100)
    """Where the score starts, and what it drifts back to."""
    gain: float = Field(1, ge=0, le=3)
    loss: float = Field(1, ge=0, le=3)
    forgiveness: float = Field(1, ge=0, le=3)
    """Scales what an apology earns."""
    teasing: float = Field(0, ge=-2, le=2)
    half_life_hours: float = Field(72, gt=0, le=8760)


class Example(Section):
    user: str = ""
    reply: str


class Persona(Section):
    id: str
    name: str
    tagline: str = ""
    """One line: shown in lists, and all that the appraisal is told."""
    voice: str = ""
    examples: tuple[Example, ...] = ()
    moods: dict[Mood, str] = {}
    tones: dict[Tone, str] = {}
    temperament: Temperament = Temperament()
    tastes: dict[str, Annotated[float, Field(ge=-1, le=1)]] = {}
    """By gift or kind of gift: -1 is the bottom of the kind's range, 1 the top."""
    length_scale: float = Field(1, ge=0.25, le=10)
    lines: dict[str, dict[str, tuple[str, ...]]] = {}
    """Stock lines by language, then by occasion."""
    server: str = ""
    """The one place that may use it, when a moderator added it there."""
