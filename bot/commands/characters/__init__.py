"""`/character`: a moderator's characters for their server, and a member's own for their DMs."""

from collections.abc import Awaitable, Callable

from bot.commands.call import Answer, Call, QueuedWork
from bot.commands.characters import own, own_import, server
from bot.commands.declaration import Command, Option
from bot.core.i18n import mark
from bot.perception.media import Fetch
from bot.state.steps import Composed, TurnContext
from storage.database import Connection
from storage.people import Person


async def manage_character(call: Call) -> Answer | QueuedWork:
    return await (server.manage if call.address.in_group else own.manage)(call)


async def fetch_character(
    context: TurnContext, fetch: Fetch
) -> Callable[[TurnContext, Connection, Person], Awaitable[Composed]]:
    """Download and read the card, which is too slow for a transaction. Returns the step that finishes."""
    if context.place.is_dm:
        return await own_import.fetch_card(context, fetch)
    composed = await server.import_character(context, fetch)

    async def answer(_context: TurnContext, _db: Connection, _person: Person) -> Composed:
        return composed

    return answer


COMMANDS = (
    Command(
        "character",
        mark("Add a character card, for this server or for your own DMs"),
        manage_character,
        (
            Option("action", mark("What to change"), choices=("add", "remove", "update", "list")),
            Option("file", mark("A character card, or a world-info file"), kind="file"),
            Option("persona", mark("Whom to remove or update, or to add the lore to"), suggests=True),
        ),
        audience="quiet",
        for_moderators=True,
        for_anyone_in_dms=True,
    ),
)
