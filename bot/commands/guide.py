"""`/help` and `/start`."""

from bot.commands.call import Answer, Call
from bot.commands.declaration import Command, Option
from bot.commands.talk import greeting
from bot.core.i18n import mark, translate


async def show_help(call: Call) -> Answer:
    from bot.commands.table import COMMANDS  # the table holds this command

    def lines(for_moderators: bool) -> list[str]:
        listed = (each for each in COMMANDS.values() if each.listed and each.for_moderators == for_moderators)
        return [f"- /{each.name}: {translate(each.help, call.language)}" for each in listed]

    if (asked := COMMANDS.get(call.option("command").lower().removeprefix("/"))) is not None:
        options = [f"- {each.name}: {translate(each.help, call.language)}" for each in asked.options]
        return Answer("\n".join([f"`{asked.usage}`", translate(asked.help, call.language), *options]))
    opening = (
        call.text("Just talk to me: here, mention me or reply to me.")
        if call.address.in_group
        else call.text("Just talk to me.")
    )
    text = [
        f"{opening} {call.text('I am an AI character, and my mood toward you follows how we get on.')}",
        *lines(False),
    ]
    if call.address.in_group and call.server.is_moderator(call.sender):
        text += ["", f"**{call.text('For moderators')}**", *lines(True)]
    return Answer("\n".join(text))


async def start(call: Call) -> Answer:
    return await greeting(call, call.persona)


COMMANDS = (
    Command(
        "help",
        mark("List the commands, or explain one"),
        show_help,
        (Option("command", mark("Which command")),),
        audience="quiet",
    ),
    Command("start", mark("Say hello"), start, listed=False),
)
