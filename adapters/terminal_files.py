"""What the terminal does with a file that it is sent, such as an export."""

import io
import itertools
import zipfile
from pathlib import Path

from bot.core.messages import Upload

MAX_PRINTED_BYTES = 32 * 1024


def is_zipped(upload: Upload) -> bool:
    return upload.name.endswith(".zip")


def is_printable(upload: Upload) -> bool:
    return not is_zipped(upload) and len(upload.content) <= MAX_PRINTED_BYTES


def unzipped(upload: Upload) -> bytes:
    if not is_zipped(upload):
        return upload.content
    with zipfile.ZipFile(io.BytesIO(upload.content)) as archive:
        return archive.read(archive.namelist()[0])


def save(upload: Upload) -> Path:
    """Into the current folder, for its owner alone, and never over another file. Raises `OSError`."""
    first = Path.cwd() / upload.name
    path, numbers = first, itertools.count(2)
    while True:
        try:
            path.touch(mode=0o600, exist_ok=False)
            break
        except FileExistsError:
            path = first.with_stem(f"{first.stem}-{next(numbers)}")
    try:
        path.write_bytes(upload.content)
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path
