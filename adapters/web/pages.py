"""The dashboard's pages. They only read; their scripts change things through the API."""

from importlib.resources import files
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from adapters.web.parameters import ServicesDep, find_persona
from adapters.web.rendering import render
from bot.app.admin.overview import Period, read_overview
from bot.commands import mood_card
from bot.state.services import DEFAULT_PERSONA

router = APIRouter()


@router.get("/")
async def overview_page(request: Request, services: ServicesDep, period: Period = "day") -> Response:
    return render(request, "overview.html", overview=await read_overview(services, period))


@router.get("/playground")
async def playground_page(
    request: Request, services: ServicesDep, persona_id: str = DEFAULT_PERSONA
) -> Response:
    chosen = await find_persona(services, persona_id)
    library = services.personas
    return render(request, "playground.html", personas=library.all(), label=library.label, chosen=chosen)


@router.get("/fonts/{name}")
async def font(name: Literal["western.otf", "western-bold.otf"]) -> Response:
    """The mood card's own, so that the two look alike."""
    path = files(mood_card) / "fonts" / name
    return FileResponse(str(path), media_type="font/otf", headers={"Cache-Control": "private, max-age=86400"})
