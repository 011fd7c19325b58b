"""CHARX: a zip that holds `card.json` and its assets, or only sprites. Nothing is ever unpacked to disk."""

import io
import zipfile
import zlib
from contextlib import suppress
from typing import Any

from personas.cards.limits import MAX_ARCHIVE_FILES, MAX_PICTURE_BYTES, MAX_TEXT_BYTES, MIB
from personas.cards.values import Fields, as_fields, as_list, parse_json
from personas.errors import PersonaError

_DAMAGED = "The archive is damaged or cut short. Download it again."
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


def is_archive(data: bytes) -> bool:
    """RisuAI also shares archives appended to a JPEG."""
    return data.startswith(b"PK\3\4") or (data.startswith(b"\xff\xd8") and b"PK\5\6" in data[-66_000:])


class Archive:
    def __init__(self, data: bytes) -> None:
        if data.count(b"PK\1\2") > MAX_ARCHIVE_FILES:
            raise PersonaError(
                f"The archive holds more than {MAX_ARCHIVE_FILES:,} files. Remove some assets."
            )
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise PersonaError(_DAMAGED) from None
        self.names = self._zip.namelist()
        # Zipping a folder, and not its contents, puts everything one level down.
        cards = [name for name in self.names if name.lower().rpartition("/")[2] == "card.json"]
        self._card_name = min(cards, key=len, default="")

    @property
    def has_card(self) -> bool:
        return bool(self._card_name)

    def card(self) -> Any:
        try:
            return parse_json(_unpack(self._zip, self._card_name, MAX_TEXT_BYTES))
        except _DAMAGE:
            raise PersonaError(_DAMAGED) from None

    def asset(self, path: str) -> bytes | None:
        """By its path from the card. None if it is missing, damaged or too large."""
        with suppress(KeyError, PersonaError, *_DAMAGE):
            return _unpack(self._zip, self._card_name[: -len("card.json")] + path, MAX_PICTURE_BYTES)
        return None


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
