"""CHARX: a zip that holds `card.json` and its assets. Nothing is ever unpacked to disk."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from typing import Any

from personas.cards.limits import MAX_ARCHIVE_FILES, MAX_PICTURE_BYTES, MAX_TEXT_BYTES, MIB
from personas.cards.values import Fields, as_fields, as_list, as_text, parse_json
from personas.errors import PersonaError

_EMBEDDED = re.compile(r"(?:embedd?ed://|__asset:)/*(.+)", re.IGNORECASE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


def is_archive(data: bytes) -> bool:
    """RisuAI also shares archives appended to a JPEG."""
    return data.startswith(b"PK\3\4") or (data.startswith(b"\xff\xd8") and b"PK\5\6" in data[-66_000:])


def read_charx(data: bytes) -> tuple[Any, bytes | None]:
    """The card's JSON, and its main icon."""
    if data.count(b"PK\1\2") > MAX_ARCHIVE_FILES:
        raise PersonaError(f"The archive holds more than {MAX_ARCHIVE_FILES:,} files. Remove some assets.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Zipping a folder, and not its contents, puts everything one level down.
            names = [name for name in archive.namelist() if name.lower().rpartition("/")[2] == "card.json"]
            if not names:
                raise PersonaError("The archive has no card.json. Unpack it, and import the card inside.")
            name = min(names, key=len)
            card = parse_json(_unpack(archive, name, MAX_TEXT_BYTES))
            icon = main_icon(as_fields(as_fields(card).get("data")))
            if path := _EMBEDDED.fullmatch(as_text(icon.get("uri"))):
                with suppress(KeyError, PersonaError, *_DAMAGE):
                    return card, _unpack(archive, name[: -len("card.json")] + path[1], MAX_PICTURE_BYTES)
            return card, None
    except _DAMAGE:
        raise PersonaError("The archive is damaged or cut short. Download it again.") from None


def main_icon(fields: Fields) -> Fields:
    icons = [asset for asset in map(as_fields, as_list(fields.get("assets"))) if asset.get("type") == "icon"]
    return min(icons, key=lambda icon: icon.get("name") != "main", default={})


def _unpack(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    info = archive.getinfo(name)
    # zipfile bounds its output only for these two methods.
    if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise PersonaError("The archive is encrypted or unusually compressed. Pack it again as a plain zip.")
    if info.file_size > limit:
        raise PersonaError(f"The card's text unpacks to over {limit // MIB} MiB. Split its lorebook.")
    with archive.open(info) as file:
        return file.read(limit)
