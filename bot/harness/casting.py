"""Which persona answers."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from bot.messages import Address
from bot.server_settings import ServerSettings
from bot.services import DEFAULT_PERSONA
from personas.errors import UnknownPersonaError
from personas.library import PersonaLibrary
from personas.schema import Persona

_GREETING = r"(?:hey|hi|hello|yo|ok|okay|morning|good \w+|你好|嗨|喂)[\s,，]*"


@dataclass(frozen=True)
class Cast:
    """The personas that may speak at one address."""

    library: PersonaLibrary
    address: Address
    server: ServerSettings
    personas: dict[str, Persona]

    @classmethod
    def at(cls, library: PersonaLibrary, address: Address, server: ServerSettings) -> Self:
        everyone = {persona.id: persona for persona in library.available(address.place)}
        allowed = {key: persona for key, persona in everyone.items() if key in server.allowed_personas}
        return cls(library, address, server, allowed or everyone)

    def first_of(self, *persona_ids: str) -> Persona:
        """The first that may speak here; else the channel's default, the server's, then Luna."""
        wanted = (*persona_ids, *self.server.default_personas(self.address), DEFAULT_PERSONA, *self.personas)
        return next(self.personas[key] for key in wanted if key in self.personas)

    def find(self, name: str) -> Persona:
        try:
            found = self.library.find(name, self.address.place)
            if found.id in self.personas:
                return found
            nearest = []
        except UnknownPersonaError as error:
            nearest = error.nearest
        here = [persona.name for persona in self.personas.values()]
        raise UnknownPersonaError(name, [each for each in nearest if each in here] or here[:5])

    def called_in(self, text: str) -> str:
        """Who is spoken to by name, as in "Thorn, are you there?"."""
        return self._matching(text, 0)

    def named_in(self, text: str) -> str:
        """Who is named at all. "Ask Sage" names a persona; "add sage to taste" does not."""
        return self._matching(text, 1)

    def _matching(self, text: str, which: int) -> str:
        for persona in self.personas.values():
            if any(_patterns(name)[which].search(text) for name in (persona.name, persona.nickname) if name):
                return persona.id
        return ""


@lru_cache(maxsize=1024)
def _patterns(name: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    word = rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])"
    called = (
        rf"(?i:^{_GREETING}@?{word}|^@{word}|^{word} ?(?:[,:!?，：！？]|$)|[,，] ?{word}[.!?。！？ ]{{0,9}}$)"
    )
    return re.compile(called), re.compile(rf"{word}|(?i:^{word}|{word}[!?！？]{{1,9}}$)")
