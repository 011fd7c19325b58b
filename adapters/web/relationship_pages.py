"""The list of relationships, and one person's page."""

from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Query, Request, Response

from adapters.web.api.relationships import Before, Filters, list_relationships, read_story
from adapters.web.parameters import MAX_ID, ServicesDep, UserId
from adapters.web.rendering import render
from bot.app.admin.ledger import read_steps
from bot.app.admin.relationships import OWN_CHARACTER
from bot.state.own_characters import is_own

router = APIRouter(prefix="/relationships")

CURVE_STEPS, LEDGER_ROWS = 200, 15


@router.get("")
async def relationships_page(
    request: Request, services: ServicesDep, filters: Annotated[Filters, Query()]
) -> Response:
    personas = {persona.id: services.personas.label(persona) for persona in services.personas.all()}
    if (chosen := filters.persona_id) and chosen not in personas:
        personas[chosen] = OWN_CHARACTER if is_own(chosen) else f"{chosen} (removed)"
    return render(
        request,
        "relationships.html",
        found=await list_relationships(request, services, filters),
        filters=filters,
        personas=personas,
        shows_people=services.settings.admin_shows_people,
        now=services.clock(),
    )


@router.get("/{user_id}/{persona_id}")
async def person_page(
    request: Request,
    services: ServicesDep,
    user_id: UserId,
    persona_id: str,
    before: Before = None,
    after: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
    came_from: Annotated[str, Query(alias="list", max_length=4000, description="The list's query.")] = "",
) -> Response:
    bond = (services, user_id, persona_id)
    return render(
        request,
        "person.html",
        story=await read_story(*bond),
        curve=(await read_steps(*bond, CURVE_STEPS)).items[::-1],
        ledger=await read_steps(*bond, LEDGER_ROWS, before=before, after=after),
        list_query=urlencode(parse_qsl(came_from)),
        now=services.clock(),
    )
