"""Prewritten lines, used in place of a model's reply."""

from datetime import datetime
from functools import cache
from pathlib import Path
from typing import cast

from personas.macros import expand
from personas.schema import Occasion, Persona, Section, Texts
from personas.yaml_files import read_yaml

_SOMEONE = {"en": "friend", "zh": "朋友"}
_SOMEONE_ELSE = {"en": "someone else", "zh": "别人"}


class _Defaults(Section):
    lines: dict[str, dict[Occasion, Texts]]


def stock_line(
    persona: Persona,
    occasion: str,
    language: str,
    *,
    user: str = "",
    other: str = "",
    seed: int = 0,
    in_group: bool = False,
    now: datetime | None = None,
) -> str:
    """The persona's own line in that language, else a neutral one. Consecutive seeds give different lines."""
    spoken = language if language in _defaults() else "en"
    lines = _own_lines(persona, cast(Occasion, occasion), language, in_group)
    lines = lines or _own_lines(persona, cast(Occasion, occasion), spoken, in_group)
    for choices in (lines, _defaults()[spoken][cast(Occasion, occasion)]):
        line = choices[seed % len(choices)] if choices else ""
        said = expand(line, char=persona.char, user=user or _SOMEONE[spoken], seed=str(seed), now=now).strip()
        if said:
            break
    return said.replace("{{other}}", other or _SOMEONE_ELSE[spoken])


def without_own_lines(persona: Persona) -> Persona:
    return persona.model_copy(update={"lines": {}})


def _own_lines(persona: Persona, occasion: Occasion, language: str, in_group: bool) -> tuple[str, ...]:
    # A server's moderators write its characters, and must not choose what a person in crisis reads.
    if occasion in ("crisis", "concern") and persona.server:
        return ()
    greetings = (in_group and persona.group_greetings) or persona.greetings
    if occasion == "greeting" and greetings:
        return greetings
    return persona.lines.get(language, {}).get(occasion, ())


@cache
def _defaults() -> dict[str, dict[Occasion, tuple[str, ...]]]:
    return read_yaml(Path(__file__).with_name("default_lines.yaml")).validate(_Defaults).lines
