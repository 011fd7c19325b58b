"""Start-up: everything is built here, once."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from bot.clock import Clock
from bot.memory.memories import Memories
from bot.meter import Meter
from bot.minds import Minds
from bot.models.base import ChatModel
from bot.models.opening import open_model
from bot.perception.llm_reader import warm_up
from bot.perception.media.senses import open_senses
from bot.rules.rulebook import RULES_FILE, Rulebook
from bot.services import DEFAULT_PERSONA, Services
from bot.settings import Settings
from personas.library import PersonaLibrary
from storage.database import open_database


@asynccontextmanager
async def open_services(
    settings: Settings,
    *,
    clock: Clock = time.time,
    model: ChatModel | None = None,
    first_persona: str = DEFAULT_PERSONA,
) -> AsyncIterator[Services]:
    """What is quick to check comes first, so that no mistake is reported only after a long download."""
    async with AsyncExitStack() as stack:
        url = settings.database_url.get_secret_value()
        database = await stack.enter_async_context(open_database(settings.data_dir, url))
        personas = PersonaLibrary(settings.data_dir / "personas")
        persona = personas.find(first_persona)
        rulebook = Rulebook(settings.data_dir / RULES_FILE)
        model = model or await stack.enter_async_context(open_model(settings))
        minds = await stack.enter_async_context(_open_readers(settings, Minds(persona, model)))
        senses = await stack.enter_async_context(open_senses(settings))
        await warm_up(model, persona, will_appraise=settings.reader == "llm")
        memories = Memories(database, minds.encoder)
        meter = Meter(settings, database, clock, model)
        yield Services(settings, clock, database, personas, rulebook, minds, senses, memories, meter)


@asynccontextmanager
async def open_minds(settings: Settings) -> AsyncIterator[Minds]:
    """Only the readers, for `read` and `eval`. The local reader needs no chat model."""
    async with AsyncExitStack() as stack:
        persona = PersonaLibrary(settings.data_dir / "personas").find(DEFAULT_PERSONA)
        model = await stack.enter_async_context(open_model(settings)) if settings.reader == "llm" else None
        yield await stack.enter_async_context(_open_readers(settings, Minds(persona, model)))


@asynccontextmanager
async def _open_readers(settings: Settings, minds: Minds) -> AsyncIterator[Minds]:
    if not settings.uses_encoder:
        yield minds
        return
    from bot.encoder.encoder import load_encoder
    from bot.perception.local.reader import LocalReader

    encoder = await load_encoder()
    try:
        model = minds.model if settings.reader == "llm" else None
        yield replace(minds, model=model, read_locally=LocalReader(encoder).read, encoder=encoder)
    finally:
        encoder.close()
