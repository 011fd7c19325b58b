"""A persona's avatar and portraits."""

import asyncio
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from adapters.web.parameters import KnownPersona, ServicesDep
from adapters.web.problems import bad_field
from personas.errors import PersonaError
from personas.folder import AVATAR, portrait_part
from personas.library import PersonaLibrary
from personas.portraits import FACES
from personas.schema import Mood
from personas.versions import digest

router = APIRouter(prefix="/personas/{persona_id}", tags=["personas"])

Slot = Literal["avatar", Mood, "caring"]

_A_PNG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/png": {}}}}
_A_PICTURE = {"requestBody": {"content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}}


class Picture(BaseModel):
    name: Slot
    digest: str | None = Field(description="Changes when the picture does. Null if there is none.")
    own: bool = Field(description="It is in the data folder, and so can be cleared.")


class Pictures(BaseModel):
    items: list[Picture]


@router.get("/avatar", response_class=Response, responses=_A_PNG)
async def read_avatar(request: Request, services: ServicesDep, persona: KnownPersona) -> Response:
    return await read_picture(request, services, persona, "avatar")


@router.get("/pictures")
async def list_pictures(services: ServicesDep, persona: KnownPersona) -> Pictures:
    return await asyncio.to_thread(_listed, services.personas, persona.id)


@router.get("/pictures/{name}", response_class=Response, responses=_A_PNG)
async def read_picture(
    request: Request, services: ServicesDep, persona: KnownPersona, name: Slot
) -> Response:
    picture = await asyncio.to_thread(_picture, services.personas, persona.id, name)
    if picture is None:
        what = name if name == "avatar" else f"{name} portrait"
        raise HTTPException(404, f"persona_id: This persona has no {what}.")
    headers = {"ETag": f'"{digest(picture)}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(picture, media_type="image/png", headers=headers)


@router.put("/pictures/{name}", openapi_extra=_A_PICTURE)
async def set_picture(request: Request, services: ServicesDep, persona: KnownPersona, name: Slot) -> Pictures:
    """The body is the file itself: a PNG, JPEG, WebP or GIF."""
    from personas.avatars import make_avatar, make_portrait

    try:
        picture = await asyncio.to_thread(
            make_avatar if name == "avatar" else make_portrait, await request.body()
        )
    except PersonaError as error:
        raise bad_field(str(error), "body") from None
    return await asyncio.to_thread(_store, services.personas, persona.id, name, picture)


@router.delete("/pictures/{name}")
async def clear_picture(services: ServicesDep, persona: KnownPersona, name: Slot) -> Pictures:
    """A bundled persona then shows its original."""
    return await asyncio.to_thread(_store, services.personas, persona.id, name, None)


def _picture(library: PersonaLibrary, persona_id: str, name: Slot) -> bytes | None:
    return library.avatar(persona_id) if name == "avatar" else library.portraits(persona_id).get(name)


def _store(library: PersonaLibrary, persona_id: str, name: Slot, picture: bytes | None) -> Pictures:
    if name == "avatar":
        library.set_avatar(persona_id, picture)
    else:
        library.set_portraits(persona_id, {name: picture})
    return _listed(library, persona_id)


def _listed(library: PersonaLibrary, persona_id: str) -> Pictures:
    own, portraits = library.files.read(persona_id), library.portraits(persona_id)

    def listed(name: Slot, part: str, picture: bytes | None) -> Picture:
        return Picture(name=name, digest=digest(picture) if picture else None, own=part in own)

    avatar = listed("avatar", AVATAR, library.avatar(persona_id))
    return Pictures(
        items=[avatar, *(listed(face, portrait_part(face), portraits.get(face)) for face in FACES)]
    )
