"""The encoder's token vectors for the corpus, kept between runs because they take minutes."""

import asyncio
import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bot.models.encoder import load_encoder
from bot.perception.local.heads import Floats


def token_vectors_of(texts: Sequence[str], cache: Path) -> list[Floats]:
    known: dict[str, Floats] = {}
    if cache.exists():
        with np.load(cache) as file:
            known = dict(zip(file["keys"].tolist(), np.split(file["tokens"], file["starts"]), strict=True))
    if missing := sorted({text for text in texts if _key(text) not in known}):
        print(f"Encoding {len(missing)} texts")
        known.update(zip(map(_key, missing), asyncio.run(_encode(missing)), strict=True))
        cache.parent.mkdir(parents=True, exist_ok=True)
        starts = np.cumsum([len(tokens) for tokens in known.values()])[:-1]
        np.savez(cache, keys=list(known), tokens=np.concatenate(list(known.values())), starts=starts)
    return [known[_key(text)] for text in texts]


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


async def _encode(texts: Sequence[str]) -> list[Floats]:
    encoder = await load_encoder("reading")
    try:
        return [await encoder.encode_tokens(text) for text in texts]
    finally:
        encoder.close()
