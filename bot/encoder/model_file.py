"""Keep the encoder's weights in the user's cache: downloaded once, converted once."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from bot.errors import SetupError
from bot.models import hub

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def model_file() -> Path:
    """It blocks, and needs the network only the first time."""
    path = hub.cache_dir() / "encoder" / "multilingual-minilm-l12-v2.q8_0.gguf"
    if path.is_file():
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            # Another process may have built it while this one waited.
            if not path.is_file():
                _build(path)
    except OSError as error:
        raise SetupError(
            f"Cannot store the encoder: {error.strerror or error}. "
            f"Check the space and permissions of {path.parent}."
        ) from None
    return path


def _build(path: Path) -> None:
    from bot.encoder.convert import SOURCE_FILES, convert

    source = hub.download(REPO, SOURCE_FILES)
    hub.announce("Preparing the encoder. This happens once.")
    unfinished = path.with_suffix(".partial")
    try:
        convert(source, unfinished)
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())
        unfinished.replace(path)
    except (ValueError, LookupError, TypeError):
        raise SetupError(f"The download in {source} is damaged. Delete it and start again.") from None
    finally:
        unfinished.unlink(missing_ok=True)
    # The original is four times the size, and is never read again.
    shutil.rmtree(source, ignore_errors=True)
