"""All that the rules know about a turn, besides the bond and the appraisal."""

from dataclasses import dataclass, field

from bot.core.place import DM, Place
from bot.rules.decision import Farewell
from bot.rules.preferences import Preferences
from bot.rules.schema import Tables
from personas.schema import Persona


@dataclass(frozen=True)
class Recalled:
    """What the rules once found in a message's words. A replay has this, and no text."""

    farewell: Farewell = ""
    asks_for_much: bool = False
    keywords: frozenset[str] = frozenset()
    has_aside: bool = False
    is_mixed: bool = False
    """It held both fiction and an aside."""


@dataclass(frozen=True)
class Situation:
    tables: Tables
    persona: Persona
    now: float
    place: Place = DM
    text: str = ""
    preferences: Preferences = field(default_factory=Preferences)
    valences: tuple[float, ...] = ()
    """Of this person's recent messages here, oldest first, leaving out hostile ones."""
    handed_by: str = ""
    """The overlay under which another persona handed this message over. It applies here too."""
    after_crisis: bool = False
    """They were in crisis here a short while ago."""
    concerns: int = 0
    """How many of their recent messages here held a crisis phrase as slang or fiction."""
    after_topic: bool = False
    """The last reply brought up a topic, so this message probably answers it."""
    romance: bool = False
    is_unaddressed: bool = False
    """The message was only presumed to be for the persona, as a follow-up is."""
    in_story: bool = False
    recalled: Recalled | None = None
