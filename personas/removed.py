"""A removed persona waits in the folder as `ID.removed.zip`, so backups and other machines get it too."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from personas.errors import PersonaError
from personas.versions import Files
from personas.yaml_files import MAX_YAML_BYTES

SUFFIX = ".removed.zip"
_ABOUT = "removed.json"


class Removed(BaseModel, frozen=True):
    id: str
    name: str
    tagline: str = ""
    server: str = ""
    removed_at: float = 0


def pack(removed: Removed, files: Files) -> bytes:
    """`files` are by the ending of their names. An unedited bundled persona has none."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_ABOUT, removed.model_dump_json())
        for part, content in files.items():
            archive.writestr(f"{removed.id}{part}", content)
    return packed.getvalue()


def describe(path: Path) -> Removed:
    """A damaged archive is still listed, and says what is wrong when it is restored."""
    persona_id = path.name.removesuffix(SUFFIX)
    try:
        with _opened(path) as archive:
            return Removed.model_validate_json(_read(archive, _ABOUT)).model_copy(update={"id": persona_id})
    except PersonaError:
        return Removed(id=persona_id, name=persona_id)


def unpack(path: Path, parts: tuple[str, ...]) -> Files:
    with _opened(path) as archive:
        names = {f".{name.partition('.')[2]}": name for name in archive.namelist()}
        return {part: _read(archive, names[part]) for part in parts if part in names}


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(MAX_YAML_BYTES + 1)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise PersonaError(f"{path} cannot be read. Replace it from a backup, or delete it.") from None
