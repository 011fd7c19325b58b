"""The bot says that it is an AI at first contact, and again every two hours of talk, under its reply."""

from dataclasses import replace

from bot.core.clock import HOUR, MINUTE
from bot.core.i18n import LANGUAGES, mark, translate
from bot.core.messages import Address
from bot.state.records import Reply
from bot.state.services import Services
from storage import cooldowns
from storage.database import Connection
from storage.people import Person

FIRST = mark("I'm an AI, not a person. /help shows what I can do, and /style how I talk to you.")
REMINDER = mark("A reminder: I'm an AI, not a person.")
NOTICE_SECONDS = 2 * HOUR
SHARED_SECONDS = 15 * MINUTE
"""For this long, a notice in a group serves everyone there. They still get their own later, or in a DM."""


async def with_notice_if_due(
    services: Services, db: Connection, person: Person, address: Address, language: str, reply: Reply
) -> Reply:
    now, text = services.clock(), _due_notice(services, person, language)
    is_shared = address.in_group and not reply.is_private
    if not text or (is_shared and not await cooldowns.claim(db, _key(address), now, now + SHARED_SECONDS)):
        return reply
    return replace(reply, notice=text)


async def allow_another_notice(db: Connection, address: Address) -> None:
    """A notice that never arrived serves nobody."""
    await cooldowns.release(db, _key(address))


def without_notice(posted: str) -> str:
    """The persona's own words, from its message as the platform quotes it."""
    words, _, last = posted.rpartition("\n\n")
    notices = tuple(translate(each, language) for each in (FIRST, REMINDER) for language in LANGUAGES)
    return words if words and last.lstrip("*_").startswith(notices) else posted


def _due_notice(services: Services, person: Person, language: str) -> str:
    """It also discloses crisis alerts, so that everyone is told of them before one can be sent."""
    must_disclose = bool(services.settings.crisis_contact) and not person.knows_of_alerts
    if not person.noticed_at:
        text = translate(FIRST, language)
    elif must_disclose or abs(services.clock() - person.noticed_at) >= NOTICE_SECONDS:
        text = translate(REMINDER, language)
    else:
        return ""
    if must_disclose:
        text += " " + translate(
            "If you seem to be in danger, the person who runs this bot is told who you are, "
            "but never what you wrote.",
            language,
        )
    return text


def _key(address: Address) -> str:
    return f"notice {address.conversation}"
