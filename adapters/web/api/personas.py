"""List, import and edit personas. The files in the data folder stay the only copy."""

import asyncio
import hashlib
import logging
from typing import Annotated, get_args

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from adapters.web.parameters import KnownPersona, ServicesDep, find_persona
from adapters.web.problems import bad_field
from bot.rules.schema import GiftKind, Tables
from bot.state.services import Services
from personas.schema import Feeling, Persona, Temperament

log = logging.getLogger(__name__)

router = APIRouter(prefix="/personas", tags=["personas"])


class Summary(BaseModel):
    id: str
    name: str
    tagline: str
    bundled: bool
    server: str = Field(description="The one place that may use it, or empty for all.")
    lorebook_entries: int
    cut: list[str] = Field(description="What is stored, but too long for the model's context.")


class Summaries(BaseModel):
    items: list[Summary]


class Edit(BaseModel):
    """Whatever is left out stays, within `temperament` too. `moods` and `tastes` are replaced whole."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=1_000_000)

    tagline: str = ""
    voice: str = ""
    moods: dict[Feeling, str] = {}
    temperament: Temperament = Temperament()
    tastes: dict[str, Annotated[float, Field(ge=-1, le=1)]] = {}
    length_scale: float = Field(1, ge=0.25, le=10)


def taste_names(tables: Tables) -> list[str]:
    return [*get_args(GiftKind), *tables.gifts]


@router.get("")
async def list_personas(services: ServicesDep) -> Summaries:
    return Summaries(items=[summary_of(services, persona) for persona in services.personas.all()])


@router.get("/{persona_id}")
async def read_persona(persona: KnownPersona) -> Persona:
    return persona


@router.patch("/{persona_id}")
async def edit_persona(services: ServicesDep, persona_id: str, edit: Edit) -> Persona:
    # So that an edit made to the file a moment ago is not written over.
    for problem in await asyncio.to_thread(services.personas.refresh):
        log.warning("%s", problem)
    persona = await find_persona(services, persona_id)
    known = taste_names(services.tables)
    for name in edit.tastes:
        if name not in known and name not in persona.tastes:
            raise bad_field(f"Not a gift or a kind. Use: {', '.join(known)}.", "body", "tastes", name)
    temperament = persona.temperament.model_copy(update=edit.temperament.model_dump(exclude_unset=True))
    edited = persona.model_copy(update=edit.model_dump(exclude_unset=True) | {"temperament": temperament})
    if edited != persona:
        await asyncio.to_thread(services.personas.save, edited)
    return edited


@router.get("/{persona_id}/avatar", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def read_avatar(request: Request, services: ServicesDep, persona: KnownPersona) -> Response:
    picture = await asyncio.to_thread(services.personas.avatar, persona.id)
    if picture is None:
        raise HTTPException(404, "persona_id: This persona has no avatar.")
    headers = {"ETag": f'"{hashlib.sha256(picture).hexdigest()[:32]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(picture, media_type="image/png", headers=headers)


def summary_of(services: Services, persona: Persona) -> Summary:
    return Summary(
        id=persona.id,
        name=persona.name,
        tagline=persona.tagline,
        bundled=services.personas.is_bundled(persona.id),
        server=persona.server,
        lorebook_entries=len(persona.lorebook.entries),
        cut=services.cut_from_prompts(persona),
    )
