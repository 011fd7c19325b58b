"""Sentences in fifty languages as vectors, close together when they mean much the same."""

import asyncio
import secrets
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.encoder.model_file import model_file
from bot.errors import SetupError

DIMENSIONS = 384
MAX_TOKENS = 512
# About the 128 tokens that the model was trained on, in English or Chinese, and never over MAX_TOKENS.
MAX_BYTES = 500
# A long job gives way between batches, so that a live message never waits for all of it.
BATCH = 8


class Encoder:
    def __init__(self, server: Any) -> None:
        self._server = server
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="encoder")

    async def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text. Only the start of a long text is read."""
        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        for start in range(0, len(texts), BATCH):
            vectors[start : start + BATCH] = await asyncio.get_running_loop().run_in_executor(
                self._thread, self._encode_batch, texts[start : start + BATCH]
            )
        return vectors

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        # llama.cpp stops its threads and frees the model when the last reference goes.
        self._server = None

    def _encode_batch(self, texts: Sequence[str]) -> list[list[float]]:
        answer = self._server.handle_embeddings({"input": [_fitted(text) for text in texts]})
        if "error" in answer:
            raise RuntimeError(f"The encoder failed with {answer['error'].get('type')}.")
        return [row["embedding"] for row in answer["data"]]


async def load_encoder() -> Encoder:
    """Downloads the model on first use. Raises `SetupError` if it cannot be had or run."""
    return Encoder(await asyncio.to_thread(lambda: _start(model_file())))


def _fitted(text: str) -> str:
    # Normalised before it is cut, since one ligature can grow into eighteen letters.
    words = unicodedata.normalize("NFKC", text[: 4 * MAX_BYTES]).replace("\0", " ").split()
    return " ".join(words).encode(errors="ignore")[:MAX_BYTES].decode(errors="ignore") or " "


def _start(path: Path) -> Any:
    try:
        import xllamacpp
    except ImportError as error:
        raise SetupError(
            f"The encoder's runtime cannot load ({error}). On Debian or Ubuntu, install libgomp1."
        ) from None

    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.embedding = True
    params.n_ctx = params.n_batch = params.n_ubatch = MAX_TOKENS
    params.n_parallel = 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
    params.n_gpu_layers = 0
    params.fit_params = False
    params.cache_ram_mib = 0
    params.verbosity = -1
    # The runtime always opens a loopback port. Nobody is given its key.
    params.api_keys = [secrets.token_urlsafe()]
    params.ui = False
    params.n_threads_http = 1
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        raise SetupError(f"The encoder in {path} would not load. Delete that file and start again.") from None
