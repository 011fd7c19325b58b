"""How much of a message's media is taken in."""

MAX_VOICE_NOTES = 2
MAX_VOICE_BYTES = 5 * 2**20
MAX_VOICE_SECONDS = 120
MAX_TRANSCRIPT_CHARACTERS = 4000

MAX_PICTURES = 4
MAX_PICTURE_BYTES = 10 * 2**20
MAX_PICTURE_PIXELS = 25_000_000
PICTURE_SIDE = 1024


class MediaError(Exception):
    """One file cannot be used. The message goes to the log, so it holds nothing of the file."""
