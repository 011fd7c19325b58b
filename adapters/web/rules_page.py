"""The Rules page."""

from functools import cache

from fastapi import APIRouter, Request, Response

from adapters.web.parameters import ServicesDep
from adapters.web.rendering import render
from bot.app.admin.rules_file import RulesFile
from bot.rules.rulebook import TEMPLATE, bundled_files

router = APIRouter()

TITLES = {
    "mood": "Scores, cold wars and appeals",
    "strategy": "How to answer",
    "overlays": "Overlays",
    "gifts": "Gifts and coins",
    "friends": "Vouching and the board",
    "reactions": "Reactions",
    "joining": "Joining in",
    "follow_ups": "Follow-ups",
    "speaking": "Voice notes",
}
"""By the name of each bundled table's file, most used first."""


@router.get("/rules")
async def rules_page(request: Request, services: ServicesDep) -> Response:
    file = await RulesFile(services).read()
    return render(request, "rules.html", file=file, template=_template(), defaults=_defaults())


@cache
def _template() -> str:
    return TEMPLATE.read_text(encoding="utf-8")


@cache
def _defaults() -> dict[str, str]:
    texts = {path.stem: path.read_text(encoding="utf-8") for path in bundled_files()}
    return {title: texts[name] for name, title in TITLES.items()}
