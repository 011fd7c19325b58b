"""All that is built at start-up and passed down."""

import asyncio
from dataclasses import dataclass, field

from bot.core.clock import Clock
from bot.core.place import Place
from bot.core.settings import Settings
from bot.expression.budget import cuts
from bot.expression.composer import Composer
from bot.memory.memories import Memories
from bot.models.base import Profile
from bot.models.speech.synthesisers import Synthesiser
from bot.perception.media import MediaReader
from bot.perception.readers import Readers
from bot.rules.preferences import Preferences
from bot.rules.rulebook import Rulebook
from bot.rules.schema import Tables
from bot.rules.situation import Situation
from bot.state.usage import Meter
from personas import library
from personas.library import PersonaLibrary
from personas.schema import Persona
from storage.database import Database
from storage.people import Person

DEFAULT_PERSONA = library.DEFAULT_PERSONA


@dataclass(frozen=True)
class Services:
    settings: Settings
    clock: Clock
    database: Database
    personas: PersonaLibrary
    rulebook: Rulebook
    readers: Readers
    media: MediaReader
    memories: Memories
    meter: Meter
    composer: Composer
    synthesiser: Synthesiser | None
    reading_card: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Members' uploads are read one at a time."""

    @property
    def tables(self) -> Tables:
        return self.rulebook.tables

    def profile_for(self, persona: Persona) -> Profile:
        """Of the model that writes this persona's replies."""
        return self.meter.model_for(persona).profile

    def cut_from_prompts(self, persona: Persona) -> list[str]:
        return cuts(persona, self.profile_for(persona).context_tokens)

    def situation(self, person: Person, persona: Persona, place: Place) -> Situation:
        preferences = Preferences.model_validate(person.preferences)
        return Situation(
            self.tables, persona, self.clock(), place, preferences=preferences, romance=self.settings.romance
        )
