"""All that is built at start-up and passed down."""

from dataclasses import dataclass

from bot.clock import Clock
from bot.memory.memories import Memories
from bot.meter import Meter
from bot.minds import Minds
from bot.perception.media.senses import Senses
from bot.rules.preferences import Preferences
from bot.rules.rulebook import Rulebook
from bot.rules.schema import Tables
from bot.rules.situation import Situation
from bot.settings import Settings
from personas.library import PersonaLibrary
from personas.schema import Persona
from storage.database import Database
from storage.people import Person

DEFAULT_PERSONA = "luna"


@dataclass(frozen=True)
class Services:
    settings: Settings
    clock: Clock
    database: Database
    personas: PersonaLibrary
    rulebook: Rulebook
    minds: Minds
    senses: Senses
    memories: Memories
    meter: Meter

    @property
    def tables(self) -> Tables:
        return self.rulebook.tables

    def situation(self, person: Person, persona: Persona, place: str) -> Situation:
        preferences = Preferences.model_validate(person.preferences)
        return Situation(
            self.tables, persona, self.clock(), place, preferences=preferences, romance=self.settings.romance
        )
