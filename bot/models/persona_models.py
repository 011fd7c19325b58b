"""The models that personas name for themselves. Each is opened on the main server when first needed."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from bot.core.settings import Settings
from bot.models.base import ChatModel
from bot.models.hosted.fallback import FallbackModel
from bot.models.hosted.model import HostedModel
from bot.models.opening import OPENAI_URL, open_hosted, primary_server
from bot.models.split import SplitModel
from personas.schema import Persona


class PersonaModels:
    def __init__(self, settings: Settings, usual: ChatModel, stack: AsyncExitStack) -> None:
        self._settings, self._usual, self._stack = settings, usual, stack
        self._opened: dict[str, tuple[HostedModel, ChatModel]] = {}
        self._opening: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def model_for(self, persona: Persona) -> ChatModel:
        """The usual model, until the persona's own has been opened."""
        return self._opened[persona.model][1] if persona.model in self._opened else self._usual

    async def open(self, persona: Persona) -> HostedModel | None:
        """None if the persona uses the usual model, as all do with the embedded one."""
        settings, name = self._settings, persona.model
        if name in ("", settings.model) or settings.uses_embedded_model:
            return None
        async with self._opening[name]:
            if name not in self._opened:
                setting = f"the persona's `model: {name}`"
                server = replace(primary_server(settings), model=name, model_setting=setting)
                own = await self._stack.enter_async_context(open_hosted(server, settings))
                if server.url != OPENAI_URL:
                    await own.ask_context_size()
                # The usual model still reads every message, and writes while the persona's own is failing.
                writer = FallbackModel(own, self._usual, settings.model_timeout * 2 / 3)
                self._opened[name] = own, SplitModel(writer, self._usual)
        return self._opened[name][0]


@asynccontextmanager
async def open_persona_models(settings: Settings, usual: ChatModel) -> AsyncIterator[PersonaModels]:
    async with AsyncExitStack() as stack:
        yield PersonaModels(settings, usual, stack)
