"""`/persona` and `/chat`."""

from dataclasses import replace
from datetime import datetime

from bot.commands import staging
from bot.commands.call import Answer, Call, QueuedWork
from bot.commands.declaration import Command, Option
from bot.core.i18n import mark
from bot.core.markdown import escape
from bot.state.cast import who_answers
from bot.state.languages import name_of
from bot.state.records import Choice
from bot.state.summoning import summoned
from personas.schema import Persona
from personas.stock_lines import stock_line
from personas.translations import tagline_in
from storage import history, people

MAX_BUTTONS = 20


async def choose_persona(call: Call) -> Answer:
    if not call.option("persona"):
        return _list_personas(call)
    persona = call.find_persona(call.option("persona"))
    await people.choose_persona(call.db, call.person.id, call.place.key, persona.id)
    if call.address.in_group and (await call.scene()).is_story:
        if not staging.is_in_charge(call):
            return await _chosen_for_later(call, persona)
        await staging.set_storyteller(replace(call, persona=persona))
        await call.audit("story persona")
    return await greeting(call, persona)


async def _chosen_for_later(call: Call, persona: Persona) -> Answer:
    text = call.text(
        "**{name}** plays this story, and only a moderator can change that. "
        "Outside it, **{chosen}** answers you.",
        name=escape((await who_answers(call.db, call.cast, call.visitor)).name),
        chosen=escape(persona.name),
    )
    return Answer(text)


async def greeting(call: Call, persona: Persona) -> Answer:
    """It enters the history, so that the model knows what they are answering."""
    call = replace(call, persona=persona)
    if (await call.scene()).is_story:
        return await _greeting_in_story(call)
    in_group = call.address.in_group
    name = name_of(call.person, call.sender, call.place)
    now = datetime.fromtimestamp(call.now, call.preferences.zone)
    line = stock_line(
        persona, "greeting", call.language, user=escape(name), seed=int(call.now), in_group=in_group, now=now
    )
    return Answer(line, speaker=persona, greeting=line)


async def _greeting_in_story(call: Call) -> Answer:
    """A story that has begun is not greeted again."""
    heading = call.text("Story mode is on, with **{name}**.", name=escape(call.persona.name))
    lines = await history.recent(call.db, await call.history_key())
    if call.place.is_dm and lines and lines[-1]["by_persona"]:
        return Answer(f"{heading}\n\n{lines[-1]['text']}", speaker=call.persona)
    return await staging.resuming(call, heading)


def _list_personas(call: Call) -> Answer:
    personas = list(call.cast.personas.values())
    lines = [
        f"- **{escape(each.name)}** (`{each.id}`)"
        + (f": {escape(tagline_in(each, call.language), 120)}" if each.tagline else "")
        for each in personas
    ]
    heading = call.text(
        "You're talking to **{name}**. Switch with `/persona NAME`.",
        name=escape(call.cast.shared_label(call.persona)),
    )
    choices = tuple(
        Choice(call.cast.label(each, call.language), "persona", {"persona": each.id})
        for each in personas[:MAX_BUTTONS]
    )
    return Answer("\n".join([heading, *lines]), choices)


async def chat(call: Call) -> QueuedWork:
    text = call.option("text")
    called = await summoned(call.db, call.cast, call.inbound, text, call.persona.id)
    return QueuedWork("message", text, call.cast.personas[called[0]] if called else None, called[1:])


PERSONA = Option("persona", mark("Which persona"), suggests=True)

COMMANDS = (
    Command("persona", mark("See the personas, or choose who answers you here"), choose_persona, (PERSONA,)),
    Command(
        "chat",
        mark("Say something, where plain messages don't reach me"),
        chat,
        (Option("text", mark("What to say"), required=True),),
    ),
)
