"""Downloads and converts a model's weights into the cache, once."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from bot.core.errors import SetupError
from bot.models.weights import hub
from bot.models.weights.progress import announce

Converter = Callable[[Path, Path], object]
"""Reads the first path, a folder. Writes the second, as a file or a folder."""


def download_and_convert(
    label: str, source: str | Path, files: Sequence[str], convert: Converter, target: Path
) -> Path:
    """`source` is a name on the hub, from which `files` are downloaded, or a local folder. This blocks.

    `target` appears only once it is whole. `label` names the model in messages.
    """
    if target.exists():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if target.exists():  # another process made it while this one waited
                return target
            folder = source if isinstance(source, Path) else hub.download(source, files)
            announce(f"Preparing {label} for this machine. This happens once.")
            _convert_atomically(label, convert, folder, target)
            if folder != source:  # the download is several times larger, and is never read again
                for name in files:
                    (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot store {label}: {error.strerror or error}. "
            f"Check the space and permissions of {target.parent}."
        ) from None
    return target


def _convert_atomically(label: str, convert: Converter, folder: Path, target: Path) -> None:
    scratch = Path(f"{target}.partial")
    shutil.rmtree(scratch, ignore_errors=True)  # left by a crash
    scratch.mkdir()
    try:
        convert(folder, scratch / target.name)
        for path in filter(Path.is_file, scratch.rglob("*")):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        (scratch / target.name).rename(target)
    except (ValueError, LookupError, TypeError):
        raise SetupError(
            f"Cannot convert {label}: the files in {folder} are damaged, or are of another kind of model. "
            "Check the model's name, or delete them to download them again."
        ) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
