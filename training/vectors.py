"""The encoder's vectors for the corpus, kept between runs because they take minutes."""

import asyncio
import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bot.encoder.encoder import load_encoder
from bot.perception.local.heads import Floats


def vectors_of(texts: Sequence[str], cache: Path) -> Floats:
    known: dict[str, Floats] = {}
    if cache.exists():
        with np.load(cache) as file:
            known = dict(zip(file["keys"].tolist(), file["vectors"], strict=True))
    if missing := sorted({text for text in texts if _key(text) not in known}):
        print(f"Encoding {len(missing)} texts")
        known.update(zip(map(_key, missing), asyncio.run(_encode(missing)), strict=True))
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, keys=list(known), vectors=list(known.values()))
    return np.array([known[_key(text)] for text in texts])


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


async def _encode(texts: Sequence[str]) -> Floats:
    encoder = await load_encoder()
    try:
        return await encoder.encode(texts)
    finally:
        encoder.close()
