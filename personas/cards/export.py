"""A persona as a V3 card."""

import json
import zlib
from collections.abc import Mapping

from personas.cards.books import EXTENSION
from personas.cards.character import write_character
from personas.cards.expressions import EXPRESSIONS
from personas.cards.extension import write_extension
from personas.cards.png import ASSET_KEYWORD, SIGNATURE, chunk, write_png
from personas.cards.values import as_fields
from personas.portraits import Face
from personas.schema import Persona

_SIDE = 256


def export_card(
    persona: Persona, avatar: bytes | None, portraits: Mapping[Face, bytes] | None = None
) -> bytes:
    """A PNG with the card in `ccv3`, and again in `chara` for readers that know only V2."""
    from personas.avatars import make_avatar

    fields = write_character(persona)
    fields["extensions"] = as_fields(fields["extensions"]) | {EXTENSION: write_extension(persona)}
    portraits = portraits or {}
    assets = [{"type": "icon", "uri": "ccdefault:", "name": "main", "ext": "png"}] + [
        {"type": "emotion", "uri": f"__asset:{number}", "name": EXPRESSIONS[face][0], "ext": "png"}
        for number, face in enumerate(portraits)
    ]
    cards = {
        b"chara": {"spec": "chara_card_v2", "spec_version": "2.0", "data": fields},
        b"ccv3": {"spec": "chara_card_v3", "spec_version": "3.0", "data": fields | {"assets": assets}},
    }
    texts = {keyword: json.dumps(card, ensure_ascii=False).encode() for keyword, card in cards.items()}
    texts |= {ASSET_KEYWORD + b"%d" % number: each for number, each in enumerate(portraits.values())}
    return write_png(make_avatar(avatar) if avatar else blank_picture(), texts)


def blank_picture() -> bytes:
    """A plain indigo square, which carries a persona that has no avatar."""
    header = _SIDE.to_bytes(4) * 2 + bytes([1, 3, 0, 0, 0])
    rows = zlib.compress(bytes((1 + _SIDE // 8) * _SIDE), level=0)
    chunks = {b"IHDR": header, b"PLTE": bytes([67, 56, 120]), b"IDAT": rows, b"IEND": b""}
    return SIGNATURE + b"".join(chunk(kind, body) for kind, body in chunks.items())
