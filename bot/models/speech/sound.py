"""Decode and measure audio. It needs the voice extra, which brings PyAV."""

import io
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from bot.core.errors import MediaError

RATE = 16_000
WINDOW = RATE // 50
SPEECH_RANGE_DB = 25

Samples = NDArray[np.float32]


def decode(content: bytes, kind: str, max_seconds: float) -> Samples:
    """Mono, as Whisper takes it. It stops just past `max_seconds`, since a small file can hold hours."""
    resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
    pieces: list[NDArray[Any]] = [np.zeros(0, np.int16)]
    length = 0
    try:
        with av.open(io.BytesIO(content), "r", format=kind, metadata_errors="ignore") as container:
            for frame in container.decode(audio=0):
                for piece in resampler.resample(frame):
                    pieces.append(piece.to_ndarray()[0])
                    length += piece.samples
                if length > max_seconds * RATE:
                    break
    except (av.FFmpegError, ValueError, LookupError, OSError):
        raise MediaError("Its audio is damaged.") from None
    return np.concatenate(pieces).astype(np.float32) / np.float32(2**15)


def measure(samples: Samples) -> tuple[float, float]:
    """The level of the speech in dBFS, pauses left out, and the seconds from its first sound to its last."""
    windows = np.pad(samples, (0, WINDOW - len(samples) % WINDOW)).reshape(-1, WINDOW)
    power = windows.var(axis=1) + 1e-12
    speech = np.flatnonzero(power >= power.max() / 10 ** (SPEECH_RANGE_DB / 10))
    return float(10 * np.log10(power[speech].mean())), float(speech[-1] - speech[0] + 1) * WINDOW / RATE
