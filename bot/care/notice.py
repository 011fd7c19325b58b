"""The bot says that it is an AI at first contact, and again every two hours of talk."""

from bot.core.clock import HOUR
from bot.core.i18n import translate
from bot.state.records import Reply
from bot.state.services import Services
from storage.people import Person

NOTICE_SECONDS = 2 * HOUR


def with_notice_if_due(services: Services, person: Person, language: str, reply: Reply) -> list[Reply]:
    """The notice also discloses crisis alerts, so that everyone is told of them before one can be sent."""
    must_disclose = bool(services.settings.crisis_contact) and not person.knows_of_alerts
    if not person.noticed_at:
        text = translate(
            "I'm an AI, not a person. /help shows what I can do, and /style how I talk to you.", language
        )
    elif must_disclose or abs(services.clock() - person.noticed_at) >= NOTICE_SECONDS:
        text = translate("A reminder: I'm an AI, not a person.", language)
    else:
        return [reply]
    if must_disclose:
        text += " " + translate(
            "If you seem to be in danger, the person who runs this bot is told who you are, "
            "but never what you wrote.",
            language,
        )
    return [Reply(text, is_ai_notice=True, is_private=reply.is_private), reply]
