"""The page that lists the personas."""

import asyncio
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from adapters.web.parameters import ServicesDep
from adapters.web.rendering import render
from personas.files import id_of, stamp
from personas.library import PersonaLibrary
from personas.lifecycle import all_removed
from personas.names import fold

router = APIRouter()

Order = Literal["name", "changed"]


@router.get("/personas")
async def personas_page(
    request: Request, services: ServicesDep, sort: Order = "name", removed: str = ""
) -> Response:
    listing = await asyncio.to_thread(_listing, services.personas, sort)
    just_removed = next((each for each in listing["removed"] if each.id == removed), None)
    return render(request, "personas.html", sort=sort, just_removed=just_removed, **listing)


def _listing(library: PersonaLibrary, sort: Order) -> dict[str, Any]:
    removed = all_removed(library)
    personas = sorted(library.all(), key=lambda each: fold(each.name))
    if sort == "changed":
        personas.sort(key=lambda each: stamp(library.path(each.id)) or (), reverse=True)
    return {
        "personas": personas,
        "labels": {each.id: library.label(each) for each in personas},
        "bundled": library.files.bundled,
        "removed": removed,
        "broken": [(id_of(path), path.name, error) for path, error in library.files.broken.items()],
    }
