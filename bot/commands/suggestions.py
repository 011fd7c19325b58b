"""Completing an option while it is typed."""

from bot.commands.gift import priced
from bot.harness.casting import Cast
from bot.i18n import language_of_locale
from bot.messages import Address, Member
from bot.server_settings import load_server
from bot.services import Services
from personas.names import fold

MOST_SUGGESTIONS = 25


async def suggest(
    services: Services, address: Address, member: Member, option: str, typed: str
) -> list[tuple[str, str]]:
    """An option's name means the same in every command."""
    if option == "gift":
        language = language_of_locale(member.locale)
        candidates = [(priced(services.tables, key, language), key) for key in services.tables.gifts]
    else:
        async with services.database.read() as db:
            cast = Cast.at(services.personas, address, await load_server(db, address))
        candidates = [(persona.name, persona.id) for persona in cast.personas.values()]
    return [(label, value) for label, value in candidates if fold(typed) in fold(f"{label} {value}")][
        :MOST_SUGGESTIONS
    ]
