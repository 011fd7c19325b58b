"""Real voice notes: espeak-ng speaks, and PyAV packs it as the platforms do."""

import io
import subprocess
import wave

import numpy as np

ESPEAK_RATE = 22_050
OPUS_RATE = 48_000


def speak(text, *, voice="en-us", words_a_minute=150, gain=1.0):
    """Ogg/Opus. A high gain clips, as a shout into a phone does."""
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(words_a_minute), text]
    with wave.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16)
    return encode(samples / 2**15 * gain)


def silence(seconds):
    return encode(np.zeros(int(seconds * ESPEAK_RATE)))


def encode(samples, container="ogg", codec="libopus", **options):
    import av  # only with the voice extra, and tests are collected without it

    output = io.BytesIO()
    frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1).astype(np.float32)[None], "flt", "mono")
    frame.sample_rate = ESPEAK_RATE
    with av.open(output, "w", format=container) as file:
        stream = file.add_stream(codec, rate=OPUS_RATE, layout="mono", options=options)
        file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return output.getvalue()
