"""Give a persona another name, wherever its text has the old one."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import regex
from pydantic import ValidationError

from personas.errors import BadNameError, PersonaError
from personas.files import parse_persona, render_persona
from personas.schema import Persona
from personas.yaml_files import dump_yaml

_PROSE = {
    "tagline", "voice", "scenario", "system_prompt", "post_history", "greetings", "group_greetings",
    "examples", "moods", "tones", "life", "milestones", "lines", "lorebook",
}  # fmt: skip
_NOT_PROSE = {"card_data", "kind", "position", "role", "secondary_logic", "groups"}
# Chinese and Japanese put no spaces round a name.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]]"


def renamed(persona: Persona, name: str) -> Persona:
    """The nickname goes, unless it is part of the new name: it would stand for `{{char}}` in its place."""
    keeps_nickname = persona.nickname and _whole_words([persona.nickname]).search(name)
    nickname = persona.nickname if keeps_nickname else ""
    data = persona.model_dump(mode="json") | {"name": name, "nickname": nickname}
    # One letter, or one character, is too often a word of its own.
    if old := [each for each in (persona.name, persona.nickname) if len(each) > 1 and each != nickname]:
        # Text that has the new name already stays as it is, even if the old name is a part of it.
        pattern = _whole_words([name, *old])
        data |= {key: _rewritten(data[key], lambda text: pattern.sub(lambda _: name, text)) for key in _PROSE}
    try:
        return Persona.model_validate(data)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise BadNameError(f"With that name, its {field} would be too long. Choose a shorter one.") from None


def text_for(persona: Persona, old_text: bytes) -> bytes:
    """The old text with its comments, if the line with the name is all that has to change."""
    line = dump_yaml({"name": persona.name}).rstrip().encode()
    text = re.sub(rb"(?m)^name:[^\r\n]*", lambda _: line, old_text, count=1)
    with suppress(PersonaError):
        if parse_persona(text, persona.id) == persona:
            return text
    return render_persona(persona).encode()


def _whole_words(names: list[str]) -> regex.Pattern[str]:
    """In their own letter case, so that Sage is told from the herb."""
    any_name = "|".join(regex.escape(name) for name in sorted(names, key=len, reverse=True))
    return regex.compile(rf"(?V1)(?<!{_LETTER}|\{{\{{)(?:{any_name})(?!{_LETTER})")


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    match value:
        case str():
            return rewrite(value)
        case list():
            return [_rewritten(each, rewrite) for each in value]
        case dict():
            return {
                key: each if key in _NOT_PROSE else _rewritten(each, rewrite) for key, each in value.items()
            }
    return value
