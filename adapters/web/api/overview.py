"""How the bot is doing, across every process."""

from fastapi import APIRouter

from adapters.web.parameters import ServicesDep
from bot.app.admin import overview
from bot.app.admin.overview import Overview, Period

router = APIRouter(prefix="/overview", tags=["overview"])


@router.get("")
async def read_overview(services: ServicesDep, period: Period = "day") -> Overview:
    return await overview.read_overview(services, period)
