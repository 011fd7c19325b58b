"""Size limits for cards. Each is well above what real cards need."""

MIB = 2**20

MAX_CARD_BYTES = 64 * MIB
MAX_TEXT_BYTES = 16 * MIB
"""The card's JSON or YAML, once unpacked."""
MAX_PICTURE_BYTES = 32 * MIB
"""An avatar or an expression picture, once unpacked. No other asset is unpacked."""
MAX_TRIES_PER_FACE = 2
"""How many of a card's expression pictures are opened to find one that works."""
MAX_ARCHIVE_FILES = 20_000
MAX_PNG_CHUNKS = 200_000
MAX_JSON_DEPTH = 40
MAX_JSON_VALUES = 400_000
