"""`/memory`: see, add to and prune what the persona who answers here knows of you."""

from datetime import datetime

from bot.commands.call import Answer, Call
from bot.commands.declaration import Command, Option
from bot.core.i18n import mark
from bot.core.markdown import escape
from bot.memory.facts import MAX_FACT_LENGTH, read_fact, tidy
from bot.memory.terms import plain
from bot.perception.phrases import sounds_like_crisis
from storage import people
from storage.engines.statement import Row
from storage.memory import facts


async def memory(call: Call) -> Answer:
    action = {"add": _add, "delete": _delete}.get(call.option("action"), _show)
    return await action(call)


async def _show(call: Call) -> Answer:
    known, name = await facts.of(call.db, call.owner), escape(call.persona.name)
    if not known:
        return Answer(
            call.text("{name} has noted nothing about you here. Try `/memory add TEXT`.", name=name)
        )
    zone = call.preferences.zone
    lines = [
        f"{number}. {escape(fact['text'])} ({datetime.fromtimestamp(fact['at'], zone):%Y-%m-%d})"
        for number, fact in enumerate(known, 1)
    ]
    heading = call.text("What **{name}** has noted about you here:", name=name)
    footer = call.text("`/memory add TEXT` adds an item, and `/memory delete NUMBER` removes one.")
    return Answer("\n".join([heading, *lines, "", footer]))


async def _add(call: Call) -> Answer:
    text = tidy(call.option("item"))
    if not text:
        raise call.refusal("Say what to remember, as in `/memory add I live in Leeds`.")
    if len(text) > MAX_FACT_LENGTH:
        raise call.refusal("That is too long. Keep an item to {most} characters.", most=MAX_FACT_LENGTH)
    if sounds_like_crisis(text):
        raise call.refusal("I won't keep that as a memory, but you can talk to me about it.")
    if not await call.services.memories.store_fact(
        call.db, call.owner, read_fact(text), call.now, pinned=True
    ):
        raise call.refusal("There is no room for more. `/memory delete NUMBER` makes some.")
    await people.mark_talked(call.db, call.person.id, call.place.key)
    return Answer(
        call.text("{name} will remember: {item}", name=escape(call.persona.name), item=escape(text))
    )


async def _delete(call: Call) -> Answer:
    found = _matching(await facts.of(call.db, call.owner), call.option("item"))
    if len(found) != 1:
        raise call.refusal("Which item? `/memory` lists them; then use `/memory delete NUMBER`.")
    await facts.remove_with_source(call.db, call.owner, found[0])
    return Answer(call.text("Forgotten: {item}", item=escape(found[0]["text"])))


def _matching(known: list[Row], wanted: str) -> list[Row]:
    """By its number in the list, or by some of its words."""
    wanted = plain(tidy(wanted)).lstrip("#")
    if wanted.isdigit():
        return [fact for number, fact in enumerate(known, 1) if str(number) == wanted]
    return [fact for fact in known if wanted and wanted in plain(fact["text"])]


COMMANDS = (
    Command(
        "memory",
        mark("See what I remember about you, and add or delete an item"),
        memory,
        (
            Option("action", mark("What to do"), choices=("show", "add", "delete")),
            Option("item", mark("What to remember, or the number of the item to delete")),
        ),
        audience="private",
    ),
)
