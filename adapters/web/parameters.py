"""Shared route parameters."""

import asyncio
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request

from bot.state.services import Services
from personas.schema import Persona

MAX_ID = 2**63 - 1


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


ServicesDep = Annotated[Services, Depends(_services)]
UserId = Annotated[int, Path(ge=1, le=MAX_ID)]


async def find_persona(services: ServicesDep, persona_id: str) -> Persona:
    await asyncio.to_thread(services.personas.files.reload)  # the command line may just have changed it
    if persona := services.personas.get(persona_id):
        return persona
    raise HTTPException(404, f'persona_id: There is no persona with the id "{persona_id[:80]}".')


KnownPersona = Annotated[Persona, Depends(find_persona)]
