"""`/me`: a person's own description of themselves, for every persona in this place."""

from bot.commands.call import Answer, Call
from bot.commands.declaration import Command, Option
from bot.commands.memory import check_keepable
from bot.core.i18n import mark
from bot.core.markdown import escape
from storage import people
from storage.memory import descriptions

MAX_LENGTH = 500


async def describe(call: Call) -> Answer:
    text = " ".join(call.option("text").split())
    if not text:
        return await _show(call)
    if text.lower() == "clear":
        await descriptions.erase(call.db, call.person.id, call.place.key)
        return Answer(call.text("Your description is erased."))
    check_keepable(call, text, MAX_LENGTH)
    await descriptions.save(call.db, call.owner, text, call.now)
    await people.mark_talked(call.db, call.person.id, call.place.key)
    if call.place.is_dm:
        return Answer(call.text("Saved. Every persona will know this in your DMs, and nowhere else."))
    return Answer(
        call.text("Saved. Every persona will know this here, and may mention it in front of others.")
    )


async def _show(call: Call) -> Answer:
    if text := await descriptions.of(call.db, call.owner):
        shown = call.text("You describe yourself as: {text}", text=escape(text, MAX_LENGTH))
        return Answer(f"{shown}\n\n{call.text('`/me TEXT` replaces this, and `/me clear` erases it.')}")
    return Answer(call.text("Tell me who you are, as in `/me Night nurse, new to Leeds, mad about otters`."))


COMMANDS = (
    Command(
        "me",
        mark("Describe yourself, so that I always know who you are"),
        describe,
        (Option("text", mark("Your description, or clear")),),
        audience="private",
    ),
)
