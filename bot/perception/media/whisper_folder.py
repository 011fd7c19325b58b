"""Keep Whisper's weights in the user's cache: downloaded once, converted once."""

import hashlib
import os
import shutil
from pathlib import Path

from filelock import FileLock

from bot.errors import SetupError
from bot.models import hub
from bot.perception.media.whisper_conversion import SOURCE_FILES, TOKENIZER, WEIGHTS, convert

CONVERTED_WEIGHTS = "model.bin"


def whisper_folder(model: str) -> Path:
    """From a hub name or a folder, in either Transformers' format or CTranslate2's."""
    own = Path(model).expanduser()
    if (own / CONVERTED_WEIGHTS).is_file() and (own / TOKENIZER).is_file():
        return own
    if not (own.is_dir() or own.is_absolute() or model.startswith(".")):
        return _cached(model.replace("/", "--"), model)
    if missing := [name for name in SOURCE_FILES if not (own / name).is_file()]:
        raise SetupError(
            f"{own} has no {missing[0]}. Point MOODRING_WHISPER_MODEL at a Whisper model's folder."
        )
    version = f"{own.resolve()} {(own / WEIGHTS).stat().st_mtime_ns}"
    return _cached(f"local-{hashlib.sha256(os.fsencode(version)).hexdigest()[:12]}", own)


def _cached(name: str, source: str | Path) -> Path:
    folder = hub.cache_dir() / "whisper" / name
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            # Another process may have built it while this one waited.
            if not folder.is_dir():
                _build(source, folder)
    except OSError as error:
        raise SetupError(
            f"Cannot store Whisper: {error.strerror or error}. "
            f"Check the space and permissions of {folder.parent}."
        ) from None
    return folder


def _build(source: str | Path, folder: Path) -> None:
    if isinstance(source, Path):
        _convert_whole(source, folder)
    elif CONVERTED_WEIGHTS in (listed := hub.list_files(source)):
        hub.download(source, [name for name in listed if name.endswith((".bin", ".json", ".txt"))]).rename(
            folder
        )
    else:
        downloaded = hub.download(source, SOURCE_FILES)
        _convert_whole(downloaded, folder)
        # The original is four times the size, and is never read again.
        shutil.rmtree(downloaded, ignore_errors=True)


def _convert_whole(source: Path, folder: Path) -> None:
    hub.announce("Preparing Whisper. This happens once.")
    unfinished = folder.with_name(f"{folder.name}.partial")
    unfinished.mkdir(exist_ok=True)
    try:
        convert(source, unfinished)
        for path in unfinished.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        unfinished.rename(folder)
    except (ValueError, LookupError, TypeError):
        raise SetupError(
            f"{source} is not an undamaged Whisper model. "
            "Check MOODRING_WHISPER_MODEL, or delete a damaged download."
        ) from None
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
