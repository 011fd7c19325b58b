"""From a command's name to its outcome: who may run it, where, and who sees the answer."""

from difflib import get_close_matches

from bot.commands.call import Answer, Call, Choice, RefusalError, Speak
from bot.commands.declaration import Command
from bot.commands.parsing import with_options
from bot.commands.table import COMMANDS
from bot.text import escape


async def dispatch(call: Call, *, can_whisper: bool) -> tuple[Answer | Speak | None, bool]:
    """The outcome, and whether it is for the sender's eyes only."""
    command, is_seen_by_others = COMMANDS.get(call.inbound.command), call.inbound.address.in_group
    if command is None:
        # In a group it may well be meant for another bot.
        return None if is_seen_by_others else _unknown(call), False
    whispers = is_seen_by_others and can_whisper
    if command.overheard and is_seen_by_others and not can_whisper:
        await command.overheard(call)
    if not (command.for_moderators or call.server.allows(call.address)):
        return Answer(call.text("I'm switched off in this channel.")) if whispers else None, True
    try:
        _check_permission(call, command)
        call = with_options(call, command)
        if command.audience == "private" and is_seen_by_others and not can_whisper:
            return _invitation_to_dm(call, command), False
        return await command.run(call), whispers and command.audience != "public"
    except RefusalError as refusal:
        return Answer(str(refusal)), whispers and command.audience != "public"


def _check_permission(call: Call, command: Command) -> None:
    if not command.for_moderators:
        return
    if not call.address.in_group:
        raise call.refusal("That command is for moderators, in their server or group.")
    if not call.server.is_moderator(call.sender):
        raise call.refusal("Only a moderator can do that.")


def _invitation_to_dm(call: Call, command: Command) -> Answer:
    if call.sender.is_anonymous:
        raise call.refusal("That answer is private, and I can't tell who you are. Ask me in a DM.")
    link = Choice(call.text("Open in private"), command.name, call.options, opens_dm=True)
    return Answer(call.text("That answer is for your eyes only."), (link,))


def _unknown(call: Call) -> Answer:
    listed = [name for name, command in COMMANDS.items() if command.listed]
    nearest = get_close_matches(call.inbound.command[:40], listed) or ["help"]
    return Answer(
        call.text(
            "I don't know /{name}. Try {nearest}.",
            name=escape(call.inbound.command, 40),
            nearest=", ".join(f"/{name}" for name in nearest),
        )
    )
