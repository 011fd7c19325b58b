"""Errors in persona, card and YAML files."""

from collections.abc import Sequence


class PersonaError(Exception):
    """Its message names the cause and the fix, and is shown without a traceback."""


class UnknownPersonaError(PersonaError):
    def __init__(self, name: str, nearest: Sequence[str]) -> None:
        super().__init__(f'There is no persona called "{name[:80]}". The nearest are: {", ".join(nearest)}.')
        self.nearest = list(nearest)


class ConflictError(PersonaError):
    """The file is not what the writer last saw. Saving again with `revision` replaces it on purpose."""

    def __init__(self, message: str, revision: str) -> None:
        super().__init__(message)
        self.revision = revision


class RefusedError(PersonaError):
    """What was asked for cannot be done, though nothing is out of order."""


class UnclearUpdateError(RefusedError):
    def __init__(self, name: str, ids: Sequence[str]) -> None:
        super().__init__(
            f"Several were imported as {name}, and this card could update any of them: {', '.join(ids)}. "
            "Name the one to update."
        )


class BadNameError(RefusedError):
    pass


class NotKeptError(PersonaError):
    """There is no such version, or no such removed persona."""
