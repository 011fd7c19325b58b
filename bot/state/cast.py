"""Which persona answers."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from bot.core.messages import Address
from bot.state.server_settings import ServerSettings, load_server
from bot.state.services import DEFAULT_PERSONA
from personas.errors import UnknownPersonaError
from personas.library import PersonaLibrary
from personas.schema import Persona
from storage import turns
from storage.database import Connection
from storage.people import Visitor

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
        everyone = {persona.id: persona for persona in library.available(address.place.key)}
        allowed = {key: persona for key, persona in everyone.items() if key in server.allowed_personas}
        return cls(library, address, server, allowed or everyone)

    @property
    def names(self) -> list[str]:
        return [name for each in self.personas.values() for name in (each.name, each.nickname) if name]

    def find(self, name: str) -> Persona:
        try:
            found = self.library.find(name, self.address.place.key)
            if found.id in self.personas:
                return found
            nearest = []
        except UnknownPersonaError as error:
            nearest = error.nearest
        here = [persona.name for persona in self.personas.values()]
        raise UnknownPersonaError(name, [each for each in nearest if each in here] or here[:5])

    def called_in(self, text: str) -> tuple[str, ...]:
        """Everyone who is spoken to by name, in the order named, as in "Luna and Thorn, who wins?"."""
        ids = {
            name.lower(): key for key, each in self.personas.items() for name in (each.name, each.nickname)
        }
        name = "|".join(re.escape(each) for each in sorted(ids, key=len, reverse=True) if each)
        word = rf"(?<![a-z0-9])(?:{name})(?![a-z0-9])"
        for run in re.finditer(
            rf"{word}(?:(?:,? (?:and|or|&) |[,，、和] ?)@?{word}){{0,9}}", text := text.lower()
        ):
            if _patterns("x")[0].search(f"{text[: run.start()]}x{text[run.end() :]}"):
                return tuple(dict.fromkeys(ids[each] for each in re.findall(word, run[0])))
        return ()

    def named_in(self, text: str) -> str:
        """Who is named at all. "Ask Sage" names a persona; "add sage to taste" does not."""
        for persona in self.personas.values():
            if any(_patterns(name)[1].search(text) for name in (persona.name, persona.nickname) if name):
                return persona.id
        return ""


async def load_cast(library: PersonaLibrary, db: Connection, address: Address) -> Cast:
    return Cast.at(library, address, await load_server(db, address))


async def who_answers(
    db: Connection,
    cast: Cast,
    visitor: Visitor | None = None,
    *,
    addressed: str = "",
    is_message: bool = False,
) -> Persona:
    """The first in this list that may speak here. `addressed` is the persona replied to or named."""
    if visitor and is_message and not addressed:
        # "Thorn, listen" and "I got the job" are one thought, so whoever is reading the first gets both.
        addressed = await turns.undecided_persona(db, visitor.person.id, cast.address.conversation)
    candidates = (
        addressed,
        visitor.chosen_persona if visitor else "",
        *cast.server.default_personas(cast.address),
        DEFAULT_PERSONA,
        *cast.personas,
    )
    return next(cast.personas[key] for key in candidates if key in cast.personas)


@lru_cache(maxsize=1024)
def _patterns(name: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    word = rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])"
    called = (
        rf"(?i:^{_GREETING}@?{word}|^@{word}|^{word} ?(?:[,:!?，：！？]|$)|[,，] ?{word}[.!?。！？ ]{{0,9}}$)"
    )
    return re.compile(called), re.compile(rf"{word}|(?i:^{word}|{word}[!?！？]{{1,9}}$)")
