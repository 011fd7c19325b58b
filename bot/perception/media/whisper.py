"""Whisper through faster-whisper. Everything here blocks."""

import logging
import threading
from itertools import takewhile

from faster_whisper import WhisperModel

from bot.errors import SetupError
from bot.perception.media.limits import MediaError
from bot.perception.media.sound import Samples
from bot.perception.media.whisper_folder import whisper_folder

# Whisper makes words up for noise, so only what sounds like a voice gets to it.
OPTIONS = {"vad_filter": True, "condition_on_previous_text": False, "temperature": (0, 0.4)}
# Left alone, it drifts between the two scripts and drops the punctuation.
CHINESE_HINT = "这是一段语音，请听。"


class Whisper:
    def __init__(self, model: str) -> None:
        # It reports every note at the info level, and words at the debug level.
        logging.getLogger("faster_whisper").setLevel(logging.WARNING)
        folder = whisper_folder(model)
        try:
            self._model = WhisperModel(str(folder), device="cpu", compute_type="int8")
        except Exception:  # CTranslate2 and the tokenizer raise RuntimeError, ValueError and bare Exception
            raise SetupError(
                f"Whisper cannot load {folder}. Check MOODRING_WHISPER_MODEL, or delete a damaged download."
            ) from None

    def transcribe(self, samples: Samples, abandoned: threading.Event) -> str:
        try:
            # Only the language is worked out here. The words come as the segments are read.
            segments, found = self._model.transcribe(samples, **OPTIONS)
            if found.language == "zh":
                segments, _ = self._model.transcribe(samples, language="zh", hotwords=CHINESE_HINT, **OPTIONS)
            return "".join(segment.text for segment in takewhile(lambda _: not abandoned.is_set(), segments))
        except (RuntimeError, ValueError, MemoryError) as error:
            raise MediaError(f"Whisper failed ({type(error).__name__}).") from None
