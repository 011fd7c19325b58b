"""The rules' output, from which the reply is written."""

from dataclasses import dataclass
from typing import Literal

from bot.rules.bond import feeling_of
from personas.schema import Feeling, Mood, Tone

Route = Literal["crisis", "boundary", "cold_war", "confusion", "cool", "normal"]
REFLEX_ROUTES: tuple[Route, ...] = ("boundary", "confusion", "cool")
Farewell = Literal["", "plain", "news", "asks", "worrying"]
"""Whether they are leaving, and what else the reply owes them. If it is `worrying`, they may be in danger."""
Story = Literal["", "fiction", "aside", "both"]
"""In a story, whether the reply carries on the fiction, answers out of character, or does both."""


@dataclass(frozen=True)
class Strategy:
    tone: Tone
    max_length: int
    """In characters."""
    use_memory: bool
    proactive_question: bool
    formality: Literal["casual", "formal"]
    emoji_allowed: bool


@dataclass(frozen=True)
class Decision:
    route: Route
    strategy: Strategy
    score: float
    delta: float
    mood: Mood
    intimacy: int
    """From 0 to 5."""
    reason: str = ""
    """Why the persona feels so, as a phrase such as "they insulted you". Safe to say in this place."""
    rules: tuple[str, ...] = ()
    """Every rule that fired."""
    instructions: tuple[str, ...] = ()
    """Sentences for the reply prompt, from the route, the overlays, a gift or a check-in."""
    stock_line: str = "fallback"
    """The persona's line to use if the model fails."""
    gift_names: tuple[str, ...] = ()
    """What the gift that it answers is called, in English first."""
    needs_care: bool = False
    """They are in distress, sinking, or just out of a crisis, so a sore mood must not show."""
    is_sore: bool = False
    """The `reason` is a quarrel, which may hurt even though the mood is not yet low."""
    farewell: Farewell = ""
    loss: str = ""
    """The rule under which this message counted against them, if it did."""
    story: Story = ""
    opened: int = 0
    """The levels whose milestones they have been shown. A prompt knows nothing of the rest."""
    opened_at: float = 0
    met_at: float = 0
    length_lean: int = 0
    """What their feedback had taught by then, which a replay could not work out later."""

    @property
    def feeling(self) -> Feeling:
        return feeling_of(self.mood, self.intimacy)

    @property
    def narrates(self) -> bool:
        return self.story in ("fiction", "both")

    @property
    def may_use_memory(self) -> bool:
        return self.route == "normal" and self.strategy.use_memory

    @property
    def is_remark(self) -> bool:
        """Nobody asked for it."""
        return any(rule in ("remark_interest", "remark_question", "remark_good_news") for rule in self.rules)

    @property
    def is_long(self) -> bool:
        """They asked for something that takes room, or for the rest of it."""
        return self.route == "normal" and not {"long_request", "continue"}.isdisjoint(self.rules)
