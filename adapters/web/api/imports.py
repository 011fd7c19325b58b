"""Import a card, lore or sprites."""

import asyncio
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from adapters.web.api.personas import Summary, summary_of
from adapters.web.parameters import ServicesDep
from adapters.web.problems import bad_field
from personas.changes import Change
from personas.errors import ConflictError, PersonaError, UnclearUpdateError, UnknownPersonaError

if TYPE_CHECKING:
    from personas.cards import Card

router = APIRouter(prefix="/personas", tags=["personas"])

_A_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Options(BaseModel):
    filename: str = Field("", max_length=255, description="Names a card that has no name.")
    into: str = Field("", description="Add the file's lore, or its sprites, to this persona.")
    replace: bool = Field(False, description="Update the earlier import of this character.")
    update: str = Field("", description="Update this persona from the card, whatever it came from.")
    as_copy: bool = Field(False, alias="copy", description="Add it even if it is already here.")
    preview: bool = Field(False, description="Write nothing, and answer 200 with what would happen.")
    revision: str | None = Field(None, description="The preview's. If the persona has changed since, 409.")


class Imported(Summary):
    outcome: Literal["added", "updated", "unchanged"]
    note: str = Field(description="Why a new persona has a numbered id, and how to update instead.")
    changes: list[Change] = Field(description="To a persona that was already here.")
    twins: list[str] = Field(description="The ids of the others with its name.")
    updatable: list[str] = Field(description="The earlier imports that this file could update, and did not.")
    restored: bool = Field(description="The card's persona had been removed, and is back with its edits.")
    revision: str
    earlier_version: str = Field(description="After an update, the version to restore in order to undo it.")
    left_out: list[str] = Field(description="What the file held that was not carried over.")
    portraits: int = Field(description="How many mood portraits the file gave.")


@router.post("", status_code=201, openapi_extra={"requestBody": _A_FILE})
async def import_card(
    request: Request, response: Response, services: ServicesDep, options: Annotated[Options, Query()]
) -> Imported:
    """The body is the file itself: a card, a world-info file or a zip of sprites."""
    from personas.imports import importing
    from personas.imports.plans import Wishes

    card = await _read(request, options)
    wishes = Wishes(
        into=options.into or None, replace=options.replace, update=options.update, copy=options.as_copy
    )
    try:
        if options.preview:
            response.status_code = 200
            report = await asyncio.to_thread(importing.preview_import, services.personas, card, wishes)
        else:
            report = await asyncio.to_thread(
                importing.import_card, services.personas, card, wishes, options.revision
            )
    except ConflictError:
        raise
    except (UnknownPersonaError, UnclearUpdateError) as error:
        raise bad_field(str(error), "query", "into" if options.into else "update") from None
    except PersonaError as error:
        raise bad_field(str(error), "body") from None
    plan = report.plan
    summary = await asyncio.to_thread(summary_of, services, plan.persona)
    return Imported(
        **summary.model_dump(exclude={"label"}),
        outcome=plan.outcome,
        label=report.label,
        note=report.note("replace=true", "update=ID"),
        changes=plan.changes,
        twins=report.twins,
        updatable=list(plan.updatable),
        restored=plan.is_restored,
        revision=report.revision,
        earlier_version=report.earlier_version,
        left_out=list(report.left_out),
        portraits=len(card.portraits_taken(options.into)),
    )


async def _read(request: Request, options: Options) -> "Card":
    from personas.cards.reader import read_card

    if request.headers.get("content-type", "").startswith("multipart/"):
        raise bad_field("Send the file itself, as with curl --data-binary @FILE, not a form.", "body")
    try:
        card = await asyncio.to_thread(read_card, await request.body(), options.filename)
    except PersonaError as error:
        raise bad_field(str(error), "body") from None
    if card.persona is None and not options.into:
        held = "pictures" if card.is_sprites else "lore"
        raise bad_field(
            f"This file holds {held}, but no character. Choose the persona to add it to.", "query", "into"
        )
    return card
