"""The list of personas. The files in the data folder stay the only copy."""

import asyncio

from fastapi import APIRouter
from pydantic import BaseModel, Field

from adapters.web.parameters import ServicesDep
from bot.state.services import Services
from personas.schema import Persona

router = APIRouter(prefix="/personas", tags=["personas"])


class Summary(BaseModel):
    id: str
    name: str
    label: str = Field(description="Its name, with its id if an earlier persona has the same name.")
    tagline: str
    bundled: bool
    server: str = Field(description="The one place that may use it, or empty for all.")
    lorebook_entries: int
    cut: list[str] = Field(description="What is stored, but too long for the model's context.")


class Summaries(BaseModel):
    items: list[Summary]


@router.get("")
async def list_personas(services: ServicesDep) -> Summaries:
    await asyncio.to_thread(services.personas.files.reload)
    return Summaries(items=[summary_of(services, persona) for persona in services.personas.all()])


def summary_of(services: Services, persona: Persona) -> Summary:
    return Summary(
        id=persona.id,
        name=persona.name,
        label=services.personas.label(persona),
        tagline=persona.tagline,
        bundled=services.personas.is_bundled(persona.id),
        server=persona.server,
        lorebook_entries=len(persona.lorebook.entries),
        cut=services.cut_from_prompts(persona),
    )
