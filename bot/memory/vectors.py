"""Embeddings, stored as int8. Imported only with the encoder, since it needs numpy."""

import numpy as np

from bot.models.encoder import Encoder

# No component of this encoder's unit vectors comes near a half, so the scale can be twice the plain 127.
SCALE = 254


class Vectors:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    async def of(self, text: str) -> bytes:
        (vector,) = await self._encoder.encode([text])
        packed: bytes = np.clip(np.rint(vector * SCALE), -127, 127).astype(np.int8).tobytes()
        return packed

    @staticmethod
    def nearest(vector: bytes, among: bytes | bytearray, limit: int) -> dict[int, float]:
        """The positions of the closest, with their cosines."""
        rows = np.frombuffer(among, dtype=np.int8).reshape(-1, len(vector))
        wanted = np.frombuffer(vector, dtype=np.int8).astype(np.float32) / SCALE**2
        # Unlike `@`, einsum neither copies the rows as floats nor starts threads.
        cosines = np.einsum("ij,j->i", rows, wanted)
        best = np.argpartition(-cosines, limit)[:limit] if len(cosines) > limit else range(len(cosines))
        return {int(position): float(cosines[position]) for position in best}
