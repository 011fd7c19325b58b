"""A moderator's character card: fetched and read in line, since it is too slow for a transaction."""

import asyncio

from bot.harness.job import Job
from bot.harness.languages import system_language
from bot.harness.records import Reply, dump
from bot.harness.scenes import gather
from bot.i18n import translate
from bot.messages import TryLaterError, UndeliverableError
from bot.server_settings import load_server
from bot.text import escape
from personas.errors import PersonaError
from personas.schema import Persona
from storage import servers, turns
from storage.database import Connection


async def import_character(job: Job) -> None:
    person, _ = await gather(job)
    language, persona = system_language(person, job.inbound.sender), None
    try:
        persona, left_out = await _import(job)
    except (PersonaError, UndeliverableError, TryLaterError) as error:
        cause = str(error).replace(str(job.services.settings.data_dir), "…")
        text = translate("I couldn't import that. {cause}", language).format(cause=escape(cause, 400))
    else:
        text = translate("**{name}** is ready in this server. Choose them with `/persona {id}`.", language)
        text = text.format(name=escape(persona.name), id=persona.id)
        if left_out:
            omitted = translate("Not carried over: {things}.", language)
            text += "\n" + omitted.format(things=escape("; ".join(left_out), 800))

    async def store(db: Connection) -> None:
        await turns.advance(db, job.turn, state="composed", replies=[dump(Reply(text))])
        if persona:
            await _admit_to_server(job, db, persona)

    await job.write(store)


async def _import(job: Job) -> tuple[Persona, tuple[str, ...]]:
    from personas.cards import MAX_CARD_BYTES, read_card

    file = job.inbound.attachments[0]
    card = await asyncio.to_thread(read_card, await job.fetch(file, MAX_CARD_BYTES), file.name)
    if card.persona is None and not job.inbound.text:
        raise PersonaError("It holds lore but no character. Name the character to add it to.")
    add = job.services.personas.add
    return await asyncio.to_thread(
        add, card, server=job.turn.place, into=job.inbound.text or None
    ), card.left_out


async def _admit_to_server(job: Job, db: Connection, persona: Persona) -> None:
    place = job.turn.place
    await db.lock(f"server {place}")
    server = await load_server(db, job.inbound.address)
    if server.allowed_personas and persona.id not in server.allowed_personas:
        server.allowed_personas.append(persona.id)
        await servers.save_settings(db, place, server.model_dump(exclude_defaults=True))
    await servers.record_action(
        db, job.services.clock(), place, job.inbound.sender.id, f"import {persona.id}"
    )
