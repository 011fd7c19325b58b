"""Import a card, lore or sprites."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from adapters.web.api.personas import Summary, summary_of
from adapters.web.parameters import ServicesDep
from adapters.web.problems import bad_field
from personas.errors import PersonaError, UnknownPersonaError

router = APIRouter(prefix="/personas", tags=["personas"])

_A_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Imported(Summary):
    left_out: list[str] = Field(description="What the file held that was not carried over.")
    portraits: int = Field(description="How many mood portraits the file gave.")


@router.post("", status_code=201, openapi_extra={"requestBody": _A_FILE})
async def import_card(
    request: Request,
    services: ServicesDep,
    filename: Annotated[str, Query(max_length=255, description="Names a card that has no name.")] = "",
    into: Annotated[str, Query(description="Add the file's lore, or its sprites, to this persona.")] = "",
    replace: Annotated[bool, Query(description="Update an earlier import of this name.")] = False,
) -> Imported:
    """The body is the file itself: a card, a world-info file or a zip of sprites."""
    from personas.cards.reader import read_card

    if request.headers.get("content-type", "").startswith("multipart/"):
        raise bad_field("Send the file itself, as with curl --data-binary @FILE, not a form.", "body")
    try:
        card = await asyncio.to_thread(read_card, await request.body(), filename)
    except PersonaError as error:
        raise bad_field(str(error), "body") from None
    if card.persona is None and not into:
        held = "pictures" if card.is_sprites else "lore"
        raise bad_field(
            f"This file holds {held}, but no character. Choose the persona to add it to.", "query", "into"
        )
    try:
        persona = await asyncio.to_thread(services.personas.add, card, into=into or None, replace=replace)
    except UnknownPersonaError as error:
        raise bad_field(str(error), "query", "into") from None
    except PersonaError as error:
        raise bad_field(str(error), "body") from None
    summary, portraits = summary_of(services, persona).model_dump(), len(card.portraits_taken(into))
    return Imported(**summary, left_out=list(card.left_out_of(persona, into or None)), portraits=portraits)
