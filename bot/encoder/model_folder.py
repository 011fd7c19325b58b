"""Keep the encoder's weights in the user's cache: downloaded once, converted once."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from bot.errors import SetupError
from bot.models import hub

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZER = "sentencepiece.bpe.model"


def model_folder() -> Path:
    """It blocks, and needs the network only the first time."""
    folder = hub.cache_dir() / "encoder" / "multilingual-minilm-l12-v2-int8"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            # Another process may have built it while this one waited.
            if not folder.is_dir():
                _build(folder)
    except OSError as error:
        raise SetupError(
            f"Cannot store the encoder: {error.strerror or error}. "
            f"Check the space and permissions of {folder.parent}."
        ) from None
    return folder


def _build(folder: Path) -> None:
    from bot.encoder.convert import SOURCE_FILES, convert

    source = hub.download(REPO, SOURCE_FILES)
    hub.announce("Preparing the encoder. This happens once.")
    unfinished = folder.with_suffix(".partial")
    unfinished.mkdir(exist_ok=True)
    try:
        convert(source, unfinished)
        for path in unfinished.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        unfinished.rename(folder)
    except (ValueError, LookupError, TypeError):
        raise SetupError(f"The download in {source} is damaged. Delete it and start again.") from None
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    # The original is four times the size, and is never read again.
    shutil.rmtree(source, ignore_errors=True)
