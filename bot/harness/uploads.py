"""Files that go with an answer. They are made at the moment of sending, so that none is ever stored."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from bot.commands.call import UploadKind
from bot.commands.mood import mood_card
from bot.harness.job import Job
from bot.memory.export import export_of
from bot.messages import Upload

# One thread, because the allocator keeps some 10 MiB for each that has ever drawn.
_PAINTER = ThreadPoolExecutor(1, "painter")


async def make_upload(job: Job, kind: UploadKind) -> Upload | None:
    if kind == "mood_card":
        return await _mood_card(job)
    if kind == "export":
        return await export_of(job.services.database, job.turn.platform, job.inbound.sender.id)
    return None


async def _mood_card(job: Job) -> Upload | None:
    async with job.services.database.read() as db:
        card = await mood_card(job.services, db, job.owner, job.persona, job.inbound.sender)
    if card is None:
        return None

    def draw() -> bytes:
        from bot.mood_card.drawing import draw

        return draw(replace(card, avatar=job.services.personas.avatar(job.persona.id)))

    picture = await asyncio.get_running_loop().run_in_executor(_PAINTER, draw)
    return Upload("mood.png", picture, f"{card.persona_name}: {card.mood_label}, {card.score}")
