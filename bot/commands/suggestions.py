"""Completing an option while it is typed."""

from bot.commands.gift import priced
from bot.core.i18n import language_of_locale
from bot.core.messages import Address, Member
from bot.state.cast import load_cast
from bot.state.services import Services
from personas.names import fold

MAX_SUGGESTIONS = 25


async def suggest(
    services: Services, address: Address, member: Member, option: str, typed: str
) -> list[tuple[str, str]]:
    """An option's name means the same in every command."""
    if option == "gift":
        language = language_of_locale(member.locale)
        candidates = [(priced(services.tables, key, language), key) for key in services.tables.gifts]
    else:
        async with services.database.read() as db:
            cast = await load_cast(services.personas, db, address)
        candidates = [(persona.name, persona.id) for persona in cast.personas.values()]
    return [(label, value) for label, value in candidates if fold(typed) in fold(f"{label} {value}")][
        :MAX_SUGGESTIONS
    ]
