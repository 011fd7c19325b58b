"""Cards inside PNG text chunks. Pillow is no help here: it refuses large chunks and bad checksums."""

import base64
import binascii
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from personas.cards.limits import MAX_PNG_CHUNKS, MAX_TEXT_BYTES, MIB
from personas.cards.values import from_base64, parse_json
from personas.errors import PersonaError

SIGNATURE = b"\x89PNG\r\n\x1a\n"
ASSET_KEYWORD = b"chara-ext-asset_:"
LOST_DATA = (
    "This picture holds no character data. Image hosts and chat apps strip it when they convert or compress "
    "a picture. Download the original PNG, or send it as a file and not as a photo, or use the card's JSON."
)

_KEYWORDS = (b"ccv3", b"chara")
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_PICTURE_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_DAMAGED = "The character data in this PNG is damaged or cut short. Download the card again."


def read_png(data: bytes) -> tuple[Any, bytes]:
    """The card's JSON, and the picture without it. Falls back to `chara` if `ccv3` is damaged."""
    texts: dict[bytes, tuple[bytes, bytes]] = {}
    for kind, body in _chunks(data):
        if kind in _TEXT_CHUNKS:
            keyword, _, rest = body.partition(b"\0")
            texts.setdefault(keyword.lower(), (kind, rest))
    problem = PersonaError(LOST_DATA if b"IEND" in data else "This PNG is cut short. Download it again.")
    for keyword in (keyword for keyword in _KEYWORDS if keyword in texts):
        try:
            return parse_json(_payload(*texts[keyword])), write_png(data, {})
        except PersonaError as error:
            problem = error
    raise problem


def read_png_asset(data: bytes, path: str) -> bytes | None:
    """A file that travels in a chunk of its own. RisuAI writes the keyword with and without the colon."""
    keywords = (ASSET_KEYWORD + path.encode(), ASSET_KEYWORD[:-1] + path.encode())
    for kind, body in _chunks(data):
        if kind == b"tEXt" and body.startswith(tuple(keyword + b"\0" for keyword in keywords)):
            return from_base64(body.partition(b"\0")[2])
    return None


def write_png(picture: bytes, texts: Mapping[bytes, bytes]) -> bytes:
    """The picture with these texts, in base64, as its only metadata."""
    chunks = [chunk(kind, body) for kind, body in _chunks(picture) if kind in _PICTURE_CHUNKS]
    chunks += [chunk(b"tEXt", keyword + b"\0" + base64.b64encode(text)) for keyword, text in texts.items()]
    return b"".join([SIGNATURE, *chunks, chunk(b"IEND", b"")])


def chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Reads on past IEND, where some tools put the card."""
    offset = len(SIGNATURE)
    for _ in range(MAX_PNG_CHUNKS):
        if offset + 8 > len(data):
            return
        end = offset + 8 + int.from_bytes(data[offset : offset + 4])
        yield data[offset + 4 : offset + 8], data[offset + 8 : end]
        offset = end + 4
    raise PersonaError(f"This PNG has more than {MAX_PNG_CHUNKS:,} chunks. Export the card again.")


def _payload(kind: bytes, body: bytes) -> bytes:
    if kind == b"zTXt":
        body = _inflate(body[1:])
    elif kind == b"iTXt":
        text = body[2:].split(b"\0", 2)[-1]
        body = _inflate(text) if body[:1] == b"\1" else text
    if not body.lstrip().startswith(b"{"):
        with suppress(binascii.Error):
            body = base64.urlsafe_b64decode(body + b"==")
    if len(body) > MAX_TEXT_BYTES:
        raise PersonaError(
            f"The card's text unpacks to over {MAX_TEXT_BYTES // MIB} MiB. Split its lorebook."
        )
    if b"{" not in body[:64]:
        raise PersonaError(_DAMAGED)
    return body


def _inflate(body: bytes) -> bytes:
    try:
        # Enough that text which is cut here is still over the limit after base64.
        return zlib.decompressobj().decompress(body, MAX_TEXT_BYTES * 3 // 2)
    except zlib.error:
        raise PersonaError(_DAMAGED) from None
