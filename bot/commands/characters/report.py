"""What an importer is told about a card."""

from collections.abc import Sequence

from bot.core.i18n import translate
from bot.core.markdown import escape
from bot.state.services import Services


def failure(services: Services, error: Exception, language: str) -> str:
    cause = escape(str(error).replace(str(services.settings.data_dir), "…"), 400)
    return translate("I couldn't import that. {cause}", language).format(cause=cause)


def shortfalls(left_out: Sequence[str], cut: Sequence[str], language: str) -> list[str]:
    notes = (
        (translate("Not carried over: {things}.", language), left_out),
        (translate("Too long for the model, so cut from prompts: {things}.", language), cut),
    )
    return [text.format(things=escape("; ".join(things), 800)) for text, things in notes if things]
