"""The part of `doctor` that tries the chat model."""

import asyncio
import time
from contextlib import suppress

from adapters.platform import Finding
from bot.core.clock import day_of
from bot.core.settings import Settings
from bot.expression.budget import cuts
from bot.models.base import ModelError
from bot.models.opening import check_model, open_model
from personas.errors import PersonaError
from personas.library import PersonaLibrary
from storage import usage
from storage.database import open_database
from storage.errors import StorageError


async def check(settings: Settings) -> list[Finding]:
    spent: list[int] = []
    async with open_model(settings) as model:
        try:
            verdict = await asyncio.wait_for(check_model(model, spent.append), settings.model_timeout)
        except TimeoutError:
            raise ModelError(
                "The model did not answer in time. Check its server, or raise MOODRING_TURN_SECONDS."
            ) from None
    with suppress(StorageError):  # already reported
        async with (
            open_database(settings.data_dir, settings.database_url.get_secret_value()) as database,
            database.write() as db,
        ):
            await usage.add(db, day_of(time.time()), "doctor", tokens=sum(spent), calls=len(spent))
    return [Finding("ok", f"Model: {verdict}"), *_cut_personas(settings, model.profile.context_tokens)]


def _cut_personas(settings: Settings, context_tokens: int) -> list[Finding]:
    try:
        personas = PersonaLibrary(settings.data_dir / "personas").all()
    except PersonaError:  # already reported
        return []
    advice = "Shorten it, or use a larger context."
    return [
        Finding("warning", f"Cut from the prompts of {persona.id}: {'; '.join(cut)}. {advice}")
        for persona in personas
        if (cut := cuts(persona, context_tokens))
    ]
