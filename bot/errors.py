"""Errors that an operator can fix."""


class SetupError(Exception):
    """Its message names the cause and the fix, holds no secret, and is shown without a traceback."""
