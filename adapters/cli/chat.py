"""`moodring chat`."""

from adapters.terminal import Terminal
from bot.app import open_services
from bot.harness.harness import open_harness
from bot.settings import Settings
from bot.upkeep import keeping_up


async def chat(settings: Settings, persona: str, user: str, *, as_json: bool) -> None:
    if "user_messages_per_minute" not in settings.model_fields_set:
        # The default guards against strangers, and would only get in the way of the operator's own script.
        settings = settings.model_copy(update={"user_messages_per_minute": 0})
    async with (
        open_services(settings, first_persona=persona) as services,
        open_harness(services) as harness,
        keeping_up(harness),
    ):
        await Terminal(harness, user, as_json=as_json).talk(services.personas.find(persona, "dm").id)
