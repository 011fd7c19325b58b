"""How a person is addressed: by which name, and in which language."""

from bot.core.i18n import language_of_locale, language_of_text
from bot.core.messages import Member
from bot.core.place import Place
from storage.people import Person


def name_of(person: Person, member: Member, place: Place) -> str:
    """A name chosen with `/style` was given in private, so groups keep the platform's."""
    chosen: str = person.preferences.get("name", "") if place.is_dm else ""
    return chosen or member.name


def system_language(person: Person, member: Member) -> str:
    """For the bot's own messages: their `/style` choice, their app's locale, or what they last wrote in."""
    by_locale = member.locale and language_of_locale(member.locale)
    return person.preferences.get("language") or by_locale or person.language or "en"


def spoken_language(person: Person, member: Member, text: str = "") -> str:
    """A persona's stock lines follow what was written, as the model's replies do."""
    chosen: str = person.preferences.get("language", "")
    return language_of_text(text) or chosen or person.language or system_language(person, member)
