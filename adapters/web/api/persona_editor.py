"""Read one persona, try an edit to it, and save the edit."""

import asyncio
from typing import get_args

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from adapters.web.api.persona_edits import Edit, edited
from adapters.web.parameters import KnownPersona, ServicesDep, find_persona
from adapters.web.problems import bad_field
from bot.app.admin.persona_preview import PromptFit, lost_translations, prompt_fit, try_lore
from bot.rules.schema import GiftKind, Tables
from personas.changes import Change, changes_between
from personas.errors import BadNameError
from personas.lifecycle import checked_name
from personas.lore_trial import Outcome
from personas.schema import Persona

router = APIRouter(prefix="/personas/{persona_id}", tags=["personas"])

MAX_LINE_LENGTH = 4000


class StoredPersona(Persona):
    revision: str = Field(description="Send it with an edit, so that a newer save is not written over.")


class PreviewRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    edit: Edit = Field(default_factory=lambda: Edit.model_validate({}))
    line: str = Field("", max_length=MAX_LINE_LENGTH, description="A message to try the lore keys on.")
    with_changes: bool = False


class Preview(BaseModel):
    fit: PromptFit
    lore: list[Outcome] = Field(description="The entries that `line` fires, then those that stay out.")
    lost_translations: list[str] = Field(description="What the edit parts from its bundled translations.")
    changes: list[Change] = Field(description="From the saved persona to the edited one, if asked for.")


def taste_names(tables: Tables) -> list[str]:
    return [*get_args(GiftKind), *tables.gifts]


@router.get("")
async def read_persona(services: ServicesDep, persona_id: str) -> StoredPersona:
    # In this order, a save in between gives a conflict later, and never a silent overwrite.
    await find_persona(services, persona_id)
    revision = await asyncio.to_thread(services.personas.revision, persona_id)
    return _stored(await find_persona(services, persona_id), revision)


@router.patch("")
async def edit_persona(services: ServicesDep, persona: KnownPersona, edit: Edit) -> StoredPersona:
    known = taste_names(services.tables)
    for name in edit.tastes:
        if name not in known and name not in persona.tastes:
            raise bad_field(f"Not a gift or a kind. Use: {', '.join(known)}.", "body", "tastes", name)

    def change(current: Persona) -> Persona:
        new = edited(current, edit)
        if new.name != current.name:
            checked_name(services.personas, new.name, new.server, own_id=new.id)
        return new

    try:
        return _stored(
            *await asyncio.to_thread(services.personas.edit, persona.id, change, revision=edit.revision)
        )
    except BadNameError as error:
        raise bad_field(str(error), "body", "name") from None


@router.post("/preview")
def preview_edit(services: ServicesDep, persona: KnownPersona, asked: PreviewRequest) -> Preview:
    """Stores nothing, and calls no model."""
    tried = edited(persona, asked.edit)
    return Preview(
        fit=prompt_fit(services, tried),
        lore=try_lore(services, tried, asked.line) if asked.line else [],
        lost_translations=lost_translations(persona, tried),
        changes=changes_between(persona, tried) if asked.with_changes else [],
    )


def _stored(persona: Persona, revision: str) -> StoredPersona:
    return StoredPersona.model_construct(**dict(persona), revision=revision)
