"""The page of one persona. Its script reads the persona through the API, and is given its choices here."""

from typing import Any, get_args

from fastapi import APIRouter, Request, Response

from adapters.web.api.persona_editor import taste_names
from adapters.web.parameters import KnownPersona, ServicesDep
from adapters.web.rendering import render
from bot.core.languages import LANGUAGES, language_for
from bot.rules.schema import Tables
from personas.schema import ENGLISH, Entry, Feeling, Occasion, PartOfDay, Persona, ReactionKind, Tone
from personas.translations import NEUTRAL, lines_in, translated_lines

router = APIRouter()


@router.get("/personas/{persona_id}")
def persona_page(request: Request, services: ServicesDep, persona: KnownPersona) -> Response:
    return render(
        request,
        "persona.html",
        persona=persona,
        is_bundled=services.personas.is_bundled(persona.id),
        cut=services.cut_from_prompts(persona),
        choices=_choices(persona, services.tables),
    )


def _choices(persona: Persona, tables: Tables) -> dict[str, Any]:
    return {
        "feelings": get_args(Feeling),
        "tones": get_args(Tone),
        "parts_of_day": get_args(PartOfDay),
        "reactions": get_args(ReactionKind),
        "tastes": taste_names(tables),
        "voices": list(tables.speaking.voices),
        "languages": [(code, language_for(code).name) for code in LANGUAGES],
        "usual_lines": {code: _usual_lines(persona, code) for code in LANGUAGES},
        "new_entry": Entry().model_dump(mode="json"),
    }


def _usual_lines(persona: Persona, language: str) -> dict[Occasion, str]:
    """What is said on each occasion if the persona has no line of its own in this language."""
    english = {} if language == ENGLISH else {ENGLISH: persona.lines.get(ENGLISH, {})}
    bare, neutral = persona.model_copy(update={"lines": english}), translated_lines(NEUTRAL, language)
    return {occasion: (lines_in(bare, occasion, language) or lines)[0] for occasion, lines in neutral.items()}
