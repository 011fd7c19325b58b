"""The web application: routes, middleware and error handlers."""

from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from adapters.web import editor_page, monitoring, pages, persona_list, relationship_pages, rules_page, sign_in
from adapters.web.access import Access
from adapters.web.api import (
    imports,
    persona_editor,
    persona_files,
    persona_pictures,
    personas,
    playground,
    relationships,
    rules,
)
from adapters.web.guard import Guard
from adapters.web.problems import answer_problem
from bot.app.admin.relationships import NoSuchBondError
from bot.state.services import Services
from personas.errors import PersonaError
from storage.errors import StorageError


def create_app(services: Services) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN.
    app = FastAPI(title="Moodring admin API", version=version("moodring"), docs_url=None, redoc_url=None)
    app.state.services = services
    app.state.access = Access(services.settings, services.clock)
    app.add_middleware(Guard, access=app.state.access)
    for kind in (HTTPException, RequestValidationError, NoSuchBondError, StorageError, PersonaError):
        app.add_exception_handler(kind, answer_problem)

    needs_token = [Depends(HTTPBearer(auto_error=False))]  # only describes what the guard enforces
    about_personas = (persona_files, personas, imports, persona_editor, persona_pictures)
    for part in (relationships, *about_personas, rules, playground, monitoring):
        app.include_router(part.router, prefix="/api/v1/admin", dependencies=needs_token)
    app.include_router(monitoring.metrics_router, dependencies=needs_token)
    app.include_router(monitoring.health_router)
    app.include_router(sign_in.router, include_in_schema=False)
    app.include_router(pages.router, include_in_schema=False)
    app.include_router(relationship_pages.router, include_in_schema=False)
    app.include_router(persona_list.router, include_in_schema=False)
    app.include_router(editor_page.router, include_in_schema=False)
    app.include_router(rules_page.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
