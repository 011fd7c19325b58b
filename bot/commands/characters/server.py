"""`/character` in a group: a moderator's own characters, for their server alone."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from bot.commands.call import Answer, Call, QueuedWork
from bot.commands.characters import report
from bot.core.i18n import translate
from bot.core.markdown import escape
from bot.core.messages import TryLaterError, UndeliverableError
from bot.perception.media import Fetch
from bot.state.cast import Cast
from bot.state.languages import system_language
from bot.state.records import Reply
from bot.state.server_settings import ServerSettings, lock_server, save_server
from bot.state.steps import Composed, TurnContext
from personas.errors import PersonaError
from personas.schema import Persona
from storage import servers
from storage.database import Connection

if TYPE_CHECKING:
    from personas.imports.importing import Report

_UPDATE = "update:"
"""Starts the queued text of `/character update`. No id has a colon."""


async def manage(call: Call) -> Answer | QueuedWork:
    if call.option("action") == "list":
        added = [each for each in call.services.personas.all() if each.server == call.place.key]
        names = call.listed(f"{escape(each.name)} (`{each.id}`)" for each in added) or call.text("none")
        return Answer(call.text("Added in this server: {names}.", names=names))
    if call.option("action") == "remove":
        persona = _added_here(call)
        try:
            await asyncio.to_thread(call.services.personas.remove, persona.id)
        except PersonaError:
            raise call.refusal("I couldn't remove that. Ask the person who runs this bot.") from None
        await call.audit(f"remove {persona.id}")
        return Answer(call.text("{name} has been removed.", name=escape(persona.name)))
    if not call.inbound.attachments:
        raise call.refusal(
            "Attach a character card (PNG, JSON, CHARX or YAML). On Telegram, send it as a file."
        )
    target = _added_here(call).id if call.option("persona") else ""
    return QueuedWork("import", _UPDATE + target if call.option("action") == "update" else target)


async def import_character(context: TurnContext, fetch: Fetch) -> Composed:
    """A turn of its own, because downloading and reading a card is too slow for a transaction."""
    services = context.services
    async with services.database.read() as db:
        person = await context.load_person(db)
    language = system_language(person, context.inbound.sender)
    try:
        imported, portraits = await _add_to_library(context, fetch)
    except (PersonaError, UndeliverableError, TryLaterError) as error:
        return Composed(Reply(report.failure(services, error, language)))
    persona, left_out = imported.plan.persona, imported.left_out
    text = _news(imported, language)
    if portraits:
        text += "\n" + translate("Mood portraits: {count}.", language).format(count=portraits)
    text = "\n".join([text, *report.shortfalls(left_out, services.cut_from_prompts(persona), language)])
    return Composed(Reply(text), also=partial(_allow_in_server, context, persona))


def _news(imported: "Report", language: str) -> str:
    plan = imported.plan
    if plan.outcome == "added":
        lines = [translate("**{name}** is ready in this server. Choose them with `/persona {id}`.", language)]
    elif plan.outcome == "updated":
        lines = [translate("**{name}** is updated. Everyone's scores are as they were.", language)]
    else:
        lines = [translate("**{name}** is already here.", language)]
    if plan.outcome == "added" and plan.updatable:
        lines.append(
            translate(
                "To update `{earlier}` instead, use `/character remove {id}`, "
                "and send the card with `/character update {earlier}`.",
                language,
            )
        )
    earlier = next(iter(plan.updatable), "")
    return "\n".join(lines).format(name=escape(imported.label), id=plan.persona.id, earlier=earlier)


async def _add_to_library(context: TurnContext, fetch: Fetch) -> tuple["Report", int]:
    from personas.cards import MAX_CARD_BYTES, read_card
    from personas.imports.importing import import_card
    from personas.imports.plans import Wishes

    file, text = context.inbound.attachments[0], context.inbound.text
    is_update, target = text.startswith(_UPDATE), text.removeprefix(_UPDATE) or None
    card = await asyncio.to_thread(read_card, await fetch(file, MAX_CARD_BYTES), file.name)
    if card.persona is None and not target:
        held = "pictures" if card.is_sprites else "lore"
        raise PersonaError(f"It holds {held} but no character. Name the character to add it to.")
    into, update = (None, target) if is_update and card.persona else (target, None)
    wishes = Wishes(context.place.key, into, is_update, update)
    imported = await asyncio.to_thread(import_card, context.services.personas, card, wishes)
    return imported, len(card.portraits_taken(into))


async def _allow_in_server(context: TurnContext, persona: Persona, db: Connection) -> None:
    inbound, now = context.inbound, context.services.clock()
    server = await lock_server(db, inbound.address)
    if server.allowed_personas and persona.id not in server.allowed_personas:
        server.allowed_personas.append(persona.id)
        await save_server(db, inbound.address, server)
    await servers.record_action(db, now, context.place.key, inbound.sender.id, f"import {persona.id}")


def _added_here(call: Call) -> Persona:
    persona = call.find_persona(
        call.option("persona"), Cast.at(call.services.personas, call.address, ServerSettings())
    )
    if not call.option("persona") or persona.server != call.place.key:
        raise call.refusal("Name a character that was added in this server.")
    return persona
