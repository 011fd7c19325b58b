"""Which language a person gets."""

from bot.i18n import language_of_locale, language_of_text
from bot.messages import Member
from storage.people import Person


def system_language(person: Person, member: Member) -> str:
    """Their `/style` choice, else their app's locale, else what they last wrote in."""
    by_locale = member.locale and language_of_locale(member.locale)
    return person.preferences.get("language") or by_locale or person.language or "en"


def spoken_language(person: Person, member: Member, text: str = "") -> str:
    """A persona's stock lines follow what was written, as the model's replies do."""
    chosen: str = person.preferences.get("language", "")
    return language_of_text(text) or chosen or person.language or system_language(person, member)
