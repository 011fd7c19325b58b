"""From a message with attachments to text and pictures. Decoders and Whisper load on first use."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Literal, TypeVar

from bot.core.appraisal import Appraisal
from bot.core.errors import MediaError, SetupError
from bot.core.messages import Attachment, TryLaterError, UndeliverableError
from bot.core.settings import Settings
from bot.models.base import ModelError
from bot.models.speech.recording import MAX_VOICE_SECONDS, read_recording
from bot.models.speech.transcribers import LocalTranscriber, ServerTranscriber, Spend, Transcriber

log = logging.getLogger(__name__)

MAX_VOICE_NOTES = 2
MAX_VOICE_BYTES = 5 * 2**20
MAX_TRANSCRIPT_CHARACTERS = 4000
MAX_PICTURES = 4
MAX_PICTURE_BYTES = 10 * 2**20
MAX_PICTURE_PIXELS = 25_000_000
PICTURE_SIDE = 1024
PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
FILES_AT_ONCE = 8
FETCH_SECONDS = 30
FAILURES = (MediaError, UndeliverableError, TryLaterError, ModelError, SetupError)

Fetch = Callable[[Attachment, int], Awaitable[bytes]]
Missed = Literal["", "cannot_see", "cannot_hear"]
Decoded = TypeVar("Decoded")


@dataclass(frozen=True)
class Perceived:
    """A message, with its attachments read."""

    text: str
    """What was typed, then what was said."""
    pictures: tuple[bytes, ...] = ()
    """Small JPEG files without metadata."""
    vigorous: bool = False
    """Spoken loudly or fast."""
    missed: Missed = ""
    """Set when any attachment was missed, even if others were read."""


def with_voice(appraisal: Appraisal, perceived: Perceived) -> Appraisal:
    """The words decide what a message is. The voice can only make a feeling in them one step stronger."""
    has_feeling = appraisal.trigger != "none" or appraisal.category in ("positive", "negative")
    if not (perceived.vigorous and has_feeling) or appraisal.trigger == "teasing" or appraisal.intensity >= 3:
        return appraisal
    checks = (*appraisal.checks, "voice_raised_intensity")
    return replace(appraisal, intensity=appraisal.intensity + 1, checks=checks)


class MediaReader:
    def __init__(self, transcriber: Transcriber | None) -> None:
        self._transcriber = transcriber
        # These bound memory: few files are held at once, and one is decoded at a time.
        self._downloads = asyncio.Semaphore(FILES_AT_ONCE)
        self._decoder = ThreadPoolExecutor(1, thread_name_prefix="media")

    async def read(
        self, text: str, attachments: Sequence[Attachment], fetch: Fetch, *, can_see: bool, spend: Spend
    ) -> Perceived:
        """A file that cannot be used is logged and noted in `missed`. It never fails the turn."""
        notes = [each for each in attachments if each.kind == "voice"]
        images = [each for each in attachments if each.kind == "picture"]
        heard, pictures = [], []
        for note in notes[:MAX_VOICE_NOTES]:
            try:
                heard.append(await self._hear(note, fetch, spend))
            except FAILURES as error:
                log.warning("A voice note was not heard: %s", error)
        for image in images[: MAX_PICTURES if can_see else 0]:
            try:
                pictures.append(await self._load(image, fetch, MAX_PICTURE_BYTES, shrink))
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

    async def _hear(self, note: Attachment, fetch: Fetch, spend: Spend) -> tuple[str, bool]:
        if self._transcriber is None:
            raise MediaError(
                "Nothing can transcribe it. Set MOODRING_TRANSCRIPTION_MODEL, or install the voice extra."
            )
        if note.seconds > MAX_VOICE_SECONDS:
            raise MediaError(f"It is longer than {MAX_VOICE_SECONDS} seconds.")
        recording = await self._load(note, fetch, MAX_VOICE_BYTES, read_recording)
        words = " ".join((await self._transcriber.transcribe(recording, spend)).split())
        if not any(character.isalnum() for character in words):
            raise MediaError("It holds no speech.")
        return words[:MAX_TRANSCRIPT_CHARACTERS], recording.is_vigorous(words)

    async def _load(
        self, file: Attachment, fetch: Fetch, max_bytes: int, decode: Callable[[bytes], Decoded]
    ) -> Decoded:
        if file.size > max_bytes:
            raise MediaError(f"It is larger than {max_bytes // 2**20} MiB.")
        async with self._downloads:
            try:
                content = await asyncio.wait_for(fetch(file, max_bytes), FETCH_SECONDS)
            except TimeoutError:
                raise MediaError(f"The platform did not deliver it in {FETCH_SECONDS} seconds.") from None
            return await asyncio.get_running_loop().run_in_executor(self._decoder, decode, content)


@asynccontextmanager
async def open_media_reader(settings: Settings) -> AsyncIterator[MediaReader]:
    """Raises `SetupError`. Nothing is loaded or contacted yet."""
    transcriber: Transcriber | None = None
    if settings.transcription_model:
        transcriber = ServerTranscriber(settings)
    elif find_spec("faster_whisper"):
        transcriber = LocalTranscriber(settings.whisper_model)
    reader = MediaReader(transcriber)
    try:
        yield reader
    finally:
        await reader.close()


def shrink(content: bytes) -> bytes:
    """A small JPEG without metadata, such as where it was taken. An animation gives its first frame."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=PICTURE_FORMATS) as image:
            # A JPEG can be decoded at an eighth of its size, so a phone's largest photo still fits.
            is_progressive = bool(image.info.get("progressive"))
            if not is_progressive:
                image.draft("RGB", (PICTURE_SIDE, PICTURE_SIDE))
            if image.width * image.height > MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            small = (image.point(lambda value: value / 257) if image.mode == "I;16" else image).convert(
                "RGBA"
            )
        small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    except Image.DecompressionBombError:
        raise MediaError(f"It has more than {MAX_PICTURE_PIXELS // 10**6} million pixels.") from None
    except Exception:  # Pillow's decoders raise many kinds of error for damaged files
        raise MediaError("It is not an undamaged JPEG, PNG, WebP or GIF.") from None
    page = Image.new("RGB", small.size, "white")
    page.paste(small, mask=small)
    output = io.BytesIO()
    page.save(output, "JPEG", quality=85)
    return output.getvalue()
