"""Members' own characters, as personas.

They never enter the library, and are only ever looked up together with their owner's id. So nothing that
lists personas can reveal one, and no process keeps a copy.
"""

import logging
import secrets
from typing import Any

from pydantic import ValidationError

from bot.core.messages import Address
from bot.core.place import DM
from bot.state.services import Services
from personas.errors import PersonaError
from personas.merging import with_lore
from personas.schema import Lorebook, Persona
from storage import characters
from storage.database import Connection
from storage.engines.statement import Row

log = logging.getLogger(__name__)

_PREFIX = "my."  # no id in the library can hold a full stop


def new_id() -> str:
    """It says nothing of the name, and a later card never gets it again."""
    return _PREFIX + secrets.token_hex(5)


def is_own(persona_id: str) -> bool:
    return persona_id.startswith(_PREFIX)


async def own_characters(
    services: Services, db: Connection, address: Address, person_id: int
) -> list[Persona]:
    """Those that may speak at this address. They come without their lore, which only a prompt needs."""
    if address.in_group or not services.settings.member_characters:
        return []
    return [persona for row in await characters.of_person(db, person_id) if (persona := readable(row))]


async def persona_for(
    services: Services, db: Connection, person_id: int, persona_id: str, *, for_prompt: bool = False
) -> Persona | None:
    """One from the library, or one of this person's own, which has its lore only `for_prompt`."""
    if not is_own(persona_id):
        return services.personas.get(persona_id)
    row = await characters.get(db, person_id, persona_id, with_lore=for_prompt)
    return readable(row) if row else None


def readable(row: Row) -> Persona | None:
    try:
        return from_row(row)
    except (ValidationError, PersonaError, TypeError):
        log.warning("The member's character %s is damaged, so it is left out.", row["id"])
        return None


def from_row(row: Row) -> Persona:
    persona = Persona.model_validate(row["card"] | {"id": "own", "lorebook": row.get("lore")})
    if row.get("world_info"):
        persona = with_lore(persona, Lorebook.model_validate(row["world_info"]))
    # With a `server`, it is trusted no more than a moderator's character.
    return persona.model_copy(update={"id": row["id"], "server": DM.key})


def card_column(persona: Persona) -> dict[str, Any]:
    fields = persona.model_dump(mode="json", exclude_defaults=True, exclude={"id", "server", "lorebook"})
    return {"format": persona.format} | fields


def lore_column(book: Lorebook) -> dict[str, Any] | None:
    return book.model_dump(mode="json", exclude_defaults=True) if book.entries else None
