"""Sentences in fifty languages as vectors, close together when they mean much the same."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bot.core.errors import SetupError
from bot.models import packages
from bot.models.weights import hub
from bot.models.weights.conversion import download_and_convert

Purpose = Literal["reading", "search"]
REPOS: dict[Purpose, str] = {
    # Three times slower than the other, but it misses less danger. The local reader's heads need its vectors.
    "reading": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    # The vectors in the database are this model's.
    "search": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_FOLDERS: dict[Purpose, str] = {
    "reading": "multilingual-mpnet-base-v2-int8",
    "search": "multilingual-minilm-l12-v2-int8",
}
TOKENIZER = "sentencepiece.bpe.model"
SOURCE_FILES = ("config.json", TOKENIZER, "model.safetensors")
# The length that the models were trained on.
MAX_TOKENS = 128
MAX_CHARACTERS = 2000
# Long jobs run in small batches, so that a live message can be encoded between two of them.
BATCH = 8
_START, _END, _UNKNOWN = 0, 2, 3


class Encoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        import sentencepiece

        try:
            self._model = ctranslate2.Encoder(str(folder), compute_type="auto", intra_threads=1)
            self._tokenizer = sentencepiece.SentencePieceProcessor()
            self._tokenizer.LoadFromSerializedProto((folder / TOKENIZER).read_bytes())
        except (RuntimeError, ValueError, OSError):
            raise SetupError(f"The encoder in {folder} is damaged. Delete it and start again.") from None
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="encoder")

    async def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text. Only the start of a long text is read."""
        vectors = []
        for start in range(0, len(texts), BATCH):
            vectors += await asyncio.get_running_loop().run_in_executor(
                self._thread, self._vectors, texts[start : start + BATCH]
            )
        return np.array(vectors, dtype=np.float32)

    async def encode_tokens(self, text: str) -> NDArray[np.float32]:
        """One row for each token, in its context. `sentence_vector` turns them into what `encode` gives."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._token_vectors, text)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._model.unload_model()

    def _vectors(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        # One at a time: nothing is padded, and a text's vector never depends on its neighbours.
        return [sentence_vector(self._token_vectors(text)) for text in texts]

    def _token_vectors(self, text: str) -> NDArray[np.float32]:
        output = self._model.forward_batch([self._tokens(text)])
        return np.array(output.last_hidden_state, dtype=np.float32).squeeze(axis=0)

    def _tokens(self, text: str) -> list[int]:
        pieces = self._tokenizer.encode(text[:MAX_CHARACTERS])[: MAX_TOKENS - 2]
        # The model numbers its tokens one higher than the tokenizer, whose unknown piece is 0.
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]


def sentence_vector(token_vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    mean = token_vectors.mean(axis=0, dtype=np.float32)
    return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


async def load_encoder(purpose: Purpose) -> Encoder:
    """Downloads the model on first use. Raises `SetupError` if it cannot be had or run."""
    packages.require(packages.FOR_ENCODER, "The encoder")
    try:
        return await asyncio.to_thread(lambda: Encoder(_model_folder(purpose)))
    except ImportError as error:
        raise SetupError(f"The encoder's packages do not load on this machine ({error}).") from None


def bytes_to_fetch(purpose: Purpose) -> int:
    packages.require(packages.FOR_ENCODER, "The encoder")
    return 0 if _converted(purpose).exists() else hub.bytes_to_fetch(REPOS[purpose], SOURCE_FILES)


def _converted(purpose: Purpose) -> Path:
    return hub.cache_dir() / "encoder" / _FOLDERS[purpose]


def _model_folder(purpose: Purpose) -> Path:
    label = f"the encoder for {purpose}"
    return download_and_convert(label, REPOS[purpose], SOURCE_FILES, _convert, _converted(purpose))


def _convert(source: Path, target: Path) -> None:
    from bot.models.weights.to_ctranslate2 import convert_encoder  # slow to import, and needed once

    convert_encoder(source, target)
