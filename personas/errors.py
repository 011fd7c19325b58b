"""Errors in persona, card and YAML files."""

from collections.abc import Sequence


class PersonaError(Exception):
    """Its message names the cause and the fix, and is shown without a traceback."""


class UnknownPersonaError(PersonaError):
    def __init__(self, name: str, nearest: Sequence[str]) -> None:
        super().__init__(f'There is no persona called "{name[:80]}". The nearest are: {", ".join(nearest)}.')
        self.nearest = list(nearest)
