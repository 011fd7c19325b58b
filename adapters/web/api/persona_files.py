"""A persona's life cycle: create, duplicate, rename, export, remove, and go back to an earlier version."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from adapters.web.api.personas import Summary, summary_of
from adapters.web.parameters import KnownPersona, ServicesDep
from adapters.web.problems import bad_field
from bot.state.services import Services
from personas import history, lifecycle
from personas.changes import Change
from personas.errors import BadNameError
from personas.removed import Removed
from personas.schema import Persona
from personas.versions import Reason, Version

router = APIRouter(tags=["personas"])

_HOW: dict[Reason, str] = {
    "original": "The original",
    "found": "As found on disk",
    "created": "Created",
    "edited": "Edited",
    "imported": "Imported",
    "pictures": "Pictures changed",
    "renamed": "Renamed",
    "restored": "Restored",
    "refused": "Not saved, because of a conflict",
}


class Name(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=1000)

    name: str | None = None


class NewName(Name):
    name: str
    revision: str | None = None


class Written(Summary):
    revision: str


class RemovedPersonas(BaseModel):
    items: list[Removed]


class EarlierVersion(BaseModel):
    version: str
    at: float = Field(description="When it was written, or first found.")
    reason: Reason
    label: str = Field(description="The reason, in words.")


class EarlierVersions(BaseModel):
    items: list[EarlierVersion]


class VersionInFull(EarlierVersion):
    text: str = Field(description="The file, comments and all. Empty for a bundled original.")
    changes: list[Change] = Field(description="What restoring it would change.")
    problem: str = Field(description="Why it cannot be restored. Empty if it can.")


@router.post("/personas/new", status_code=201)
async def create_persona(services: ServicesDep, body: Name | None = None, name: str = "") -> Written:
    """From the template. The name may be in the body or in the query."""
    return await _write(services, lambda: lifecycle.create(services.personas, (body and body.name) or name))


@router.post("/personas/{persona_id}/duplicate", status_code=201)
async def duplicate_persona(
    services: ServicesDep, persona: KnownPersona, body: Name | None = None
) -> Written:
    name = body.name if body else None
    return await _write(services, lambda: lifecycle.duplicate(services.personas, persona.id, name))


@router.post("/personas/{persona_id}/rename")
async def rename_persona(services: ServicesDep, persona: KnownPersona, body: NewName) -> Written:
    """The id stays, and so do people's bonds."""
    library = services.personas
    return await _write(services, lambda: lifecycle.rename(library, persona.id, body.name, body.revision))


@router.get(
    "/personas/{persona_id}/export", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
async def export_persona(
    services: ServicesDep,
    persona: KnownPersona,
    kind: Annotated[Literal["png"], Query(alias="format")] = "png",
) -> Response:
    """A V3 card that imports again with nothing lost."""
    card = await asyncio.to_thread(lifecycle.as_card, services.personas, persona)
    name = f"{persona.id}.{kind}"
    given = f'filename="{name}"' if name.isascii() else f"filename*=UTF-8''{quote(name)}"
    return Response(card, media_type="image/png", headers={"Content-Disposition": f"attachment; {given}"})


@router.delete("/personas/{persona_id}")
async def remove_persona(services: ServicesDep, persona: KnownPersona) -> Removed:
    """People's bonds are kept, and `restore` undoes it."""
    return await asyncio.to_thread(lifecycle.remove, services.personas, persona.id)


@router.get("/removed-personas")
async def list_removed_personas(services: ServicesDep) -> RemovedPersonas:
    return RemovedPersonas(items=await asyncio.to_thread(lifecycle.all_removed, services.personas))


@router.post("/personas/{persona_id}/restore")
async def restore_persona(services: ServicesDep, persona_id: str) -> Written:
    """Undo a removal."""
    return await _write(services, lambda: lifecycle.bring_back(services.personas, persona_id))


@router.get("/personas/{persona_id}/versions")
async def list_versions(services: ServicesDep, persona: KnownPersona) -> EarlierVersions:
    """Newest first, without the current one."""
    versions = await asyncio.to_thread(history.earlier_versions, services.personas, persona.id)
    return EarlierVersions(items=[_listed(version) for version in versions])


@router.get("/personas/{persona_id}/versions/{version}")
async def read_version(services: ServicesDep, persona: KnownPersona, version: str) -> VersionInFull:
    found = await asyncio.to_thread(history.look_at, services.personas, persona.id, version)
    listed = _listed(found.version).model_dump()
    return VersionInFull(**listed, text=found.text, changes=found.changes, problem=found.problem)


@router.post("/personas/{persona_id}/versions/{version}/restore")
async def restore_version(services: ServicesDep, persona: KnownPersona, version: str) -> Written:
    """What it replaces becomes a version too."""
    return await _write(services, lambda: history.restore_version(services.personas, persona.id, version))


@router.post("/personas/{persona_id}/reset")
async def reset_persona(services: ServicesDep, persona: KnownPersona) -> Written:
    """Put a bundled persona back to its original. What it replaces becomes a version."""
    return await _write(services, lambda: history.reset(services.personas, persona.id))


async def _write(services: Services, action: Callable[[], Persona]) -> Written:
    def write() -> Written:
        with services.personas.lock:
            persona = action()
            revision = services.personas.revision(persona.id)
        return Written(**summary_of(services, persona).model_dump() | {"revision": revision})

    try:
        return await asyncio.to_thread(write)
    except BadNameError as error:
        raise bad_field(str(error), "body", "name") from None


def _listed(version: Version) -> EarlierVersion:
    return EarlierVersion(
        version=version.id, at=version.at, reason=version.reason, label=_HOW[version.reason]
    )
