"""Which persona answers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from bot.core.i18n import translate
from bot.core.messages import Address
from bot.core.spelling import spellings
from bot.rules.names import called, named
from bot.state.own_characters import is_own, own_characters
from bot.state.server_settings import ServerSettings, load_server
from bot.state.services import DEFAULT_PERSONA, Services
from personas.errors import UnknownPersonaError
from personas.library import PersonaLibrary, find_among
from personas.names import fold
from personas.schema import Persona
from personas.twins import holders, labels
from storage import scenes, turns
from storage.database import Connection
from storage.people import Visitor


@dataclass(frozen=True)
class Cast:
    """The personas that may speak at one address."""

    library: PersonaLibrary
    address: Address
    server: ServerSettings
    personas: dict[str, Persona]
    chosen: str = ""
    """Whom the person talks to. It is set only when they have characters of their own."""

    @classmethod
    def at(cls, library: PersonaLibrary, address: Address, server: ServerSettings) -> Self:
        everyone = {persona.id: persona for persona in library.available(address.place.key)}
        allowed = {key: persona for key, persona in everyone.items() if key in server.allowed_personas}
        return cls(library, address, server, allowed or everyone)

    async def with_own(self, services: Services, db: Connection, person_id: int, chosen: str = "") -> Self:
        """In a DM, with the characters that this person has added."""
        if not (own := await own_characters(services, db, self.address, person_id)):
            return self
        return replace(self, personas=self.personas | {each.id: each for each in own}, chosen=chosen)

    async def for_visitor(self, services: Services, db: Connection, visitor: Visitor | None) -> Self:
        if not (visitor and visitor.has_characters):
            return self
        return await self.with_own(services, db, visitor.person.id, visitor.chosen_persona)

    @property
    def own(self) -> list[Persona]:
        return [each for each in self.personas.values() if is_own(each.id)]

    @property
    def names(self) -> list[str]:
        return [name for each in self.personas.values() for name in (each.name, each.nickname) if name]

    def label(self, persona: Persona, language: str) -> str:
        """Its name, marked if it is the person's own or a twin, since another may be called the same."""
        if is_own(persona.id):
            return translate("{name} (yours)", language).format(name=persona.name)
        return self.shared_label(persona)

    def shared_label(self, persona: Persona) -> str:
        return self._labels.get(persona.id, persona.name)

    def find(self, name: str) -> Persona:
        """A shared persona keeps its name. A member's own Luna is then "my Luna"."""
        if mine := [each for each in self.own if fold(name[:200]) == f"my {fold(each.name)}"]:
            return mine[0]
        try:
            found = find_among([*self.library.available(self.address.place.key), *self.own], name)
            if found.id in self.personas:
                return found
            nearest = []
        except UnknownPersonaError as error:
            if key := self._ids_by_name.get(fold(name[:200])):  # as another language spells it
                return self.personas[key]
            nearest = error.nearest
        here = [persona.name for persona in self.personas.values()]
        raise UnknownPersonaError(name, [each for each in nearest if each in here] or here[:5])

    def called_in(self, text: str, members: Iterable[str] = ()) -> tuple[str, ...]:
        """Everyone who is spoken to by name, in the order named. A name among `members` means the member."""
        names = self._ids_by_name | {name.lower(): "" for name in spellings(members)}
        return tuple(filter(None, called(text, names)))

    def namesakes_of(self, persona_id: str) -> set[str]:
        """The others that have its name, as when one card is imported twice."""
        name = self.personas[persona_id].name.lower()
        return {key for key, each in self.personas.items() if each.name.lower() == name} - {persona_id}

    def named_in(self, text: str) -> str:
        """Who is named at all, even as the herb in "add sage to taste"."""
        return named(text, self._ids_by_name)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return labels(self.library.available(self.address.place.key))

    @property
    def _ids_by_name(self) -> dict[str, str]:
        """The chosen persona comes before its namesake."""
        names = {name: each.id for name, each in holders(self.personas.values(), str.lower).items()}
        if chosen := self.personas.get(self.chosen):
            names |= {chosen.char.lower(): chosen.id, chosen.name.lower(): chosen.id}
        return {each.lower(): key for name, key in names.items() for each in spellings([name])} | names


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
    if cast.address.in_group and addressed not in cast.personas:  # all its players share one story
        addressed = await scenes.storyteller(db, cast.address.conversation)
    candidates = (
        addressed,
        visitor.chosen_persona if visitor else "",
        *cast.server.default_personas(cast.address),
        DEFAULT_PERSONA,
        *cast.personas,
    )
    return next(cast.personas[key] for key in candidates if key in cast.personas)
