"""Embeddings, stored as int8. Imported only with the encoder, since it needs numpy."""

import numpy as np

from bot.models.encoder import Encoder

# No component of this encoder's unit vectors comes near a half, so the scale can be twice the plain 127.
SCALE = 254
# Some messages are vague enough to be near every query. They lose this share of their cosine to the average.
VAGUENESS_PENALTY = 0.3
# The average is of this many of the latest vectors. Fewer than that have none worth using.
AVERAGE_OF = 200


class Vectors:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    async def of(self, text: str) -> bytes:
        (vector,) = await self._encoder.encode([text])
        packed: bytes = np.clip(np.rint(vector * SCALE), -127, 127).astype(np.int8).tobytes()
        return packed

    @staticmethod
    def nearest(vector: bytes, among: bytes | bytearray, limit: int) -> dict[int, float]:
        """The positions of the closest, with their cosines.

        Vague ones are ranked lower, but the highest cosine is kept, so that it can be held to a threshold.
        """
        rows = np.frombuffer(among, dtype=np.int8).reshape(-1, len(vector))
        wanted = np.frombuffer(vector, dtype=np.int8).astype(np.float32) / SCALE**2
        # Unlike `@`, einsum neither copies the rows as floats nor starts threads.
        cosines = np.einsum("ij,j->i", rows, wanted)
        best = np.argpartition(-cosines, limit)[:limit] if len(rows) > limit else np.arange(len(rows))
        scores = cosines[best]
        if len(rows) >= AVERAGE_OF:
            average = rows[-AVERAGE_OF:].mean(axis=0, dtype=np.float32)
            vagueness = np.einsum("ij,j->i", rows[best], average) / (SCALE * np.linalg.norm(average))
            scores = scores - VAGUENESS_PENALTY * vagueness
            scores += cosines.max() - scores.max()
        return dict(zip(best.tolist(), scores.tolist(), strict=True))
