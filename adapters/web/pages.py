"""The dashboard's pages. They only read; their scripts change things through the API."""

from importlib.resources import files
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse

from adapters.web.api import personas, relationships
from adapters.web.parameters import KnownPersona, ServicesDep, UserId, find_persona
from adapters.web.rendering import render
from bot.app.admin.overview import Period, read_overview
from bot.commands import mood_card
from bot.state.own_characters import is_own
from bot.state.services import DEFAULT_PERSONA

router = APIRouter()

CURVE_ENTRIES, LEDGER_ROWS = 200, 15
VISIBLE_DECAY = 0.05  # every turn records a sliver of decay, which would show as a row of zeros


@router.get("/")
async def overview_page(request: Request, services: ServicesDep, period: Period = "day") -> Response:
    return render(request, "overview.html", overview=await read_overview(services, period))


@router.get("/relationships")
async def relationships_page(
    request: Request, services: ServicesDep, filters: Annotated[relationships.Filters, Query()]
) -> Response:
    return render(
        request,
        "relationships.html",
        found=await relationships.list_relationships(request, services, filters),
        filters=filters,
        personas=services.personas.all(),
        shows_people=services.settings.admin_shows_people,
    )


@router.get("/relationships/{user_id}/{persona_id}")
async def person_page(
    request: Request,
    services: ServicesDep,
    user_id: UserId,
    persona_id: str,
    before: relationships.Before = None,
) -> Response:
    whose = (services, user_id, persona_id)
    return render(
        request,
        "person.html",
        story=await relationships.read_story(*whose),
        curve=(await relationships.read_ledger(request, *whose, None, CURVE_ENTRIES, VISIBLE_DECAY)).items[
            ::-1
        ],
        ledger=await relationships.read_ledger(request, *whose, before, LEDGER_ROWS, VISIBLE_DECAY),
        before=before,
        persona=services.personas.get(persona_id),
        is_own=is_own(persona_id),
    )


@router.get("/personas")
async def personas_page(request: Request, services: ServicesDep) -> Response:
    return render(request, "personas.html", personas=(await personas.list_personas(services)).items)


@router.get("/personas/{persona_id}")
async def persona_page(request: Request, services: ServicesDep, persona: KnownPersona) -> Response:
    tastes = dict.fromkeys([*personas.taste_names(services.tables), *persona.tastes])
    return render(
        request, "persona.html", persona=persona, tastes=tastes, cut=services.cut_from_prompts(persona)
    )


@router.get("/playground")
async def playground_page(
    request: Request, services: ServicesDep, persona_id: str = DEFAULT_PERSONA
) -> Response:
    chosen = await find_persona(services, persona_id)
    return render(request, "playground.html", personas=services.personas.all(), chosen=chosen)


@router.get("/fonts/{name}")
async def font(name: Literal["western.otf", "western-bold.otf"]) -> Response:
    """The mood card's own, so that the two look alike."""
    path = files(mood_card) / "fonts" / name
    return FileResponse(str(path), media_type="font/otf", headers={"Cache-Control": "private, max-age=86400"})
