"""`/character`: a moderator's own characters, for their server alone."""

import asyncio

from bot.commands.call import Answer, Call, Speak
from bot.commands.declaration import Command, Option
from bot.harness.casting import Cast
from bot.i18n import mark
from bot.server_settings import ServerSettings
from bot.text import escape
from personas.errors import PersonaError
from personas.schema import Persona
from storage import servers


async def manage_character(call: Call) -> Answer | Speak:
    if call.option("action") == "remove":
        persona = _own_character(call)
        try:
            await asyncio.to_thread(call.services.personas.remove, persona.id)
        except PersonaError:
            raise call.refusal("I couldn't remove that. Ask the person who runs this bot.") from None
        await servers.record_action(
            call.db, call.now, call.address.place, call.sender.id, f"remove {persona.id}"
        )
        return Answer(call.text("{name} has been removed.", name=escape(persona.name)))
    if not call.inbound.attachments:
        raise call.refusal(
            "Attach a character card (PNG, JSON, CHARX or YAML). On Telegram, send it as a file."
        )
    return Speak("import", _own_character(call).id if call.option("persona") else "")


def _own_character(call: Call) -> Persona:
    persona = call.find_persona(
        call.option("persona"), Cast.at(call.services.personas, call.address, ServerSettings())
    )
    if not call.option("persona") or persona.server != call.address.place:
        raise call.refusal("Name a character that was added in this server.")
    return persona


COMMANDS = (
    Command(
        "character",
        mark("Add a character card to this server, or remove one"),
        manage_character,
        (
            Option("action", mark("What to change"), choices=("add", "remove")),
            Option("file", mark("A character card, or a world-info file"), kind="file"),
            Option("persona", mark("Whom to remove, or to add the lore to"), suggests=True),
        ),
        audience="quiet",
        for_moderators=True,
    ),
)
