"""From a message with attachments to text and pictures. Decoders and Whisper load on first use."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Literal, TypeVar

from bot.errors import SetupError
from bot.messages import Attachment, TryLaterError, UndeliverableError
from bot.models.base import ModelError
from bot.perception.appraisal import Appraisal
from bot.perception.media import limits
from bot.perception.media.limits import MediaError
from bot.perception.media.pictures import shrink
from bot.perception.media.recording import read_recording
from bot.perception.media.transcribers import LocalTranscriber, Meter, ServerTranscriber, Transcriber
from bot.settings import Settings

log = logging.getLogger(__name__)

FILES_AT_ONCE = 8
FETCH_SECONDS = 30
FAILURES = (MediaError, UndeliverableError, TryLaterError, ModelError, SetupError)

Fetch = Callable[[Attachment, int], Awaitable[bytes]]
Missed = Literal["", "cannot_see", "cannot_hear"]
Decoded = TypeVar("Decoded")


@dataclass(frozen=True)
class Perceived:
    text: str
    """What was typed, then what was said."""
    pictures: tuple[bytes, ...] = ()
    """Small JPEG files without metadata."""
    vigorous: bool = False
    """Spoken loudly or fast."""
    missed: Missed = ""
    """Set when any attachment was missed, even if others were taken in."""


def with_voice(appraisal: Appraisal, perceived: Perceived) -> Appraisal:
    """The words decide what a message is. The voice can only make a feeling in them one step stronger."""
    has_feeling = appraisal.trigger != "none" or appraisal.category in ("positive", "negative")
    if not (perceived.vigorous and has_feeling) or appraisal.trigger == "teasing" or appraisal.intensity >= 3:
        return appraisal
    checks = (*appraisal.checks, "voice_raised_intensity")
    return replace(appraisal, intensity=appraisal.intensity + 1, checks=checks)


class Senses:
    def __init__(self, transcriber: Transcriber | None) -> None:
        self._transcriber = transcriber
        # Few files are in memory at once, and only one of them unpacked.
        self._room = asyncio.Semaphore(FILES_AT_ONCE)
        self._decoder = ThreadPoolExecutor(1, thread_name_prefix="media")

    async def perceive(
        self, text: str, attachments: Sequence[Attachment], fetch: Fetch, *, can_see: bool, meter: Meter
    ) -> Perceived:
        """A file that cannot be used is logged and noted in `missed`. It never fails the turn."""
        notes = [each for each in attachments if each.kind == "voice"]
        images = [each for each in attachments if each.kind == "picture"]
        heard, pictures = [], []
        for note in notes[: limits.MAX_VOICE_NOTES]:
            try:
                heard.append(await self._hear(note, fetch, meter))
            except FAILURES as error:
                log.warning("A voice note was not heard: %s", error)
        for image in images[: limits.MAX_PICTURES if can_see else 0]:
            try:
                pictures.append(await self._take_in(image, fetch, limits.MAX_PICTURE_BYTES, shrink))
            except FAILURES as error:
                log.warning("A picture was not seen: %s", error)

        missed: Missed = ""
        if len(heard) < len(notes):
            missed = "cannot_hear"
        elif len(pictures) < len(images):
            missed = "cannot_see"
        said = "\n".join(filter(None, [text, *(words for words, _ in heard)]))
        return Perceived(said, tuple(pictures), any(vigorous for _, vigorous in heard), missed)

    async def close(self) -> None:
        self._decoder.shutdown(wait=False, cancel_futures=True)
        if self._transcriber is not None:
            await self._transcriber.close()

    async def _hear(self, note: Attachment, fetch: Fetch, meter: Meter) -> tuple[str, bool]:
        if self._transcriber is None:
            raise MediaError(
                "Nothing can transcribe it. Set MOODRING_TRANSCRIPTION_MODEL, or install the voice extra."
            )
        if note.seconds > limits.MAX_VOICE_SECONDS:
            raise MediaError(f"It is longer than {limits.MAX_VOICE_SECONDS} seconds.")
        recording = await self._take_in(note, fetch, limits.MAX_VOICE_BYTES, read_recording)
        words = " ".join((await self._transcriber.transcribe(recording, meter)).split())
        if not any(character.isalnum() for character in words):
            raise MediaError("It holds no speech.")
        return words[: limits.MAX_TRANSCRIPT_CHARACTERS], recording.is_vigorous(words)

    async def _take_in(
        self, file: Attachment, fetch: Fetch, max_bytes: int, decode: Callable[[bytes], Decoded]
    ) -> Decoded:
        if file.size > max_bytes:
            raise MediaError(f"It is larger than {max_bytes // 2**20} MiB.")
        async with self._room:
            try:
                content = await asyncio.wait_for(fetch(file, max_bytes), FETCH_SECONDS)
            except TimeoutError:
                raise MediaError(f"The platform did not deliver it in {FETCH_SECONDS} seconds.") from None
            return await asyncio.get_running_loop().run_in_executor(self._decoder, decode, content)


@asynccontextmanager
async def open_senses(settings: Settings) -> AsyncIterator[Senses]:
    """Raises `SetupError`. Nothing is loaded or contacted yet."""
    transcriber: Transcriber | None = None
    if settings.transcription_model:
        transcriber = ServerTranscriber(settings)
    elif find_spec("faster_whisper"):
        transcriber = LocalTranscriber(settings.whisper_model)
    senses = Senses(transcriber)
    try:
        yield senses
    finally:
        await senses.close()
