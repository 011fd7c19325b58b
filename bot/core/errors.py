"""Errors that several layers raise."""


class SetupError(Exception):
    """An operator can fix it. The message names the cause and the fix, and is shown without a traceback."""


class TokenRefusedError(SetupError):
    """A platform does not accept the bot's token."""


class MediaError(Exception):
    """One attachment cannot be used. The message goes to the log, so it holds nothing of the file."""


class TooLargeError(MediaError):
    """It is past a limit on its bytes, pixels or seconds, so a smaller one would work."""
