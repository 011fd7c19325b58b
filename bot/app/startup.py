"""Start-up: everything is built here, once."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.app.first_run import announce_downloads
from bot.care.explicit import is_explicit
from bot.core.clock import Clock
from bot.core.errors import SetupError
from bot.core.scene import Scene
from bot.core.settings import Settings
from bot.expression.composer import Composer
from bot.expression.prompt import opening_prompt
from bot.expression.voice import VoiceCheck
from bot.memory.memories import Memories
from bot.models.base import ChatModel, ModelError, Request
from bot.models.opening import open_model
from bot.models.persona_models import open_persona_models
from bot.models.speech.synthesisers import open_synthesiser
from bot.models.split import reader_in
from bot.perception.llm_reader import warm_up_request
from bot.perception.media import open_media_reader
from bot.perception.readers import Readers
from bot.perception.second_opinion import SecondOpinion
from bot.rules.rulebook import RULES_FILE, Rulebook
from bot.state.services import DEFAULT_PERSONA, Services
from bot.state.usage import Meter
from personas.library import PersonaLibrary
from personas.schema import Persona
from storage.database import open_database

if TYPE_CHECKING:
    from bot.models.encoder import Encoder, Purpose

log = logging.getLogger(__name__)

WITHOUT_ENCODER: dict["Purpose", str] = {
    "reading": "Without the encoder for reading, the chat model reads each message, which is slower.",
    "search": "Without the encoder for search, memories are found by their words alone.",
}


@asynccontextmanager
async def open_services(
    settings: Settings,
    *,
    clock: Clock = time.time,
    model: ChatModel | None = None,
    first_persona: str = DEFAULT_PERSONA,
    rules_may_be_broken: bool = False,
) -> AsyncIterator[Services]:
    """The quick checks come first, so that a mistake is reported before a long download and not after."""
    async with AsyncExitStack() as stack:
        url = settings.database_url.get_secret_value()
        database = await stack.enter_async_context(open_database(settings.data_dir, url))
        personas = PersonaLibrary(settings.data_dir / "personas", clock)
        persona = personas.find(first_persona)
        rulebook = Rulebook(settings.data_dir / RULES_FILE, may_be_broken=rules_may_be_broken)
        synthesiser = await stack.enter_async_context(open_synthesiser(settings))
        if model is None and settings.uses_embedded_model:
            await asyncio.to_thread(announce_downloads, settings)
        model = model or await stack.enter_async_context(open_model(settings))
        readers = _readers(settings, persona, model, await _encoder_for("reading", settings, stack))
        encoder = await _encoder_for("search", settings, stack)
        media = await stack.enter_async_context(open_media_reader(settings))
        await warm_up(model, persona, will_appraise=readers.model is not None)
        memories = Memories(database, encoder)
        persona_models = await stack.enter_async_context(open_persona_models(settings, model))
        meter = Meter(settings, database, clock, model, persona_models)
        composer = Composer(settings.polish, VoiceCheck(encoder) if encoder else None, is_explicit)
        yield Services(
            settings,
            clock,
            database,
            personas,
            rulebook,
            readers,
            media,
            memories,
            meter,
            composer,
            synthesiser,
        )


@asynccontextmanager
async def open_readers(settings: Settings) -> AsyncIterator[Readers]:
    """Only the readers, for `read` and `eval`. The local reader needs no chat model."""
    async with AsyncExitStack() as stack:
        persona = PersonaLibrary(settings.data_dir / "personas").find(DEFAULT_PERSONA)
        model = await stack.enter_async_context(open_model(settings)) if settings.reader == "llm" else None
        yield _readers(settings, persona, model, await _encoder_for("reading", settings, stack))


@asynccontextmanager
async def open_encoder(purpose: "Purpose", *, is_wanted: bool) -> AsyncIterator["Encoder | None"]:
    if not is_wanted:
        yield None
        return
    from bot.models.encoder import load_encoder

    with closing(await load_encoder(purpose)) as encoder:
        yield encoder


async def _encoder_for(purpose: "Purpose", settings: Settings, stack: AsyncExitStack) -> "Encoder | None":
    try:
        return await stack.enter_async_context(open_encoder(purpose, is_wanted=settings.uses_encoder))
    except SetupError as error:
        if settings.needs_encoder:
            raise
        log.warning("%s %s", error, WITHOUT_ENCODER[purpose])
        return None


def _readers(
    settings: Settings, persona: Persona, model: ChatModel | None, encoder: "Encoder | None"
) -> Readers:
    model = model and reader_in(model)
    if encoder is None:
        return Readers(persona, model)
    from bot.perception.local.reader import LocalReader

    read_locally = LocalReader(encoder).read
    if model and settings.reads_locally_first:
        return Readers(persona, None, read_locally, SecondOpinion(model))
    return Readers(persona, model if settings.reader == "llm" else None, read_locally)


async def warm_up(model: ChatModel, persona: Persona, *, will_appraise: bool = True) -> None:
    """Fill an embedded model's prefix cache before the first message."""
    profile = model.profile
    if not profile.is_embedded:
        return
    scene = Scene(persona, speaker="", text="", now=0)
    requests = [warm_up_request(profile, persona)] if will_appraise else []
    requests.append(Request(opening_prompt(profile, scene), max_tokens=1, temperature=0))
    try:
        for request in requests:
            await model.complete(replace(request, max_tokens=1, is_warm_up=True))
    except ModelError as error:
        log.warning("Could not warm the model up. %s", error)
