"""From a message to text, pictures and enclosures. Decoders and Whisper load on first use."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Literal, TypeVar

from bot.core.appraisal import Appraisal
from bot.core.errors import MediaError, SetupError, TooLargeError
from bot.core.messages import Attachment, Quotation, TryLaterError, UndeliverableError
from bot.core.scene import Enclosure
from bot.core.settings import Settings
from bot.models.base import ModelError
from bot.models.speech.recording import MAX_VOICE_SECONDS, read_recording
from bot.models.speech.transcribers import LocalTranscriber, ServerTranscriber, Spend, Transcriber
from bot.perception.files import read_text, shrink

log = logging.getLogger(__name__)

MAX_IN_A_MESSAGE = {"voice": 2, "audio": 2, "picture": 4, "file": 4}
MAX_VOICE_BYTES = 12 * 2**20
MAX_TRANSCRIPT_CHARACTERS = 4000
MAX_PICTURE_BYTES = 10 * 2**20
MAX_TEXT_BYTES = 100 * 2**10
FILES_AT_ONCE = 8
FETCH_SECONDS = 30
FAILURES = (MediaError, UndeliverableError, TryLaterError, ModelError, SetupError)
PASTED_TEXT = "message.txt"
"""Discord turns a message that is too long into a file of this name."""
CANNOT_OPEN = "You cannot open it."
_NOT_READ = {
    "voice": "A voice note was not heard",
    "audio": "An audio file was not heard",
    "picture": "A picture was not seen",
    "file": "A file was not read",
}

Fetch = Callable[[Attachment, int], Awaitable[bytes]]
Missed = Literal["", "cannot_see", "cannot_hear", "picture_too_large", "voice_too_long"]
Decoded = TypeVar("Decoded")


@dataclass(frozen=True)
class Perceived:
    """A message, with its attachments read."""

    text: str = ""
    """The sender's own words: what was typed, then what was said."""
    pictures: tuple[bytes, ...] = ()
    """Small JPEG files without metadata."""
    vigorous: bool = False
    """Spoken loudly or fast."""
    missed: Missed = ""
    """The stock line for a picture or a voice note that was missed, even if others were read."""
    enclosures: tuple[Enclosure, ...] = ()
    quoted_pictures: tuple[bytes, ...] = ()
    """From a forward or a quote. The reply may use them, but no reader sees them."""
    picture_files: tuple[Attachment, ...] = ()
    """Where both kinds of picture came from, to fetch them again after a restart."""


def joined(parts: Sequence[Perceived]) -> Perceived:
    return Perceived(
        "\n".join(part.text.strip() for part in parts if part.text.strip()),
        tuple(picture for part in parts for picture in part.pictures),
        any(part.vigorous for part in parts),
        next((part.missed for part in parts if part.missed), ""),
        tuple(dict.fromkeys(each for part in parts for each in part.enclosures)),
        tuple(picture for part in parts for picture in part.quoted_pictures),
        tuple(file for part in parts for file in part.picture_files),
    )


def as_enclosure(kind: Literal["quote", "forward"], quotation: Quotation, read: Perceived) -> Perceived:
    """All that was `read` in a quotation, transcripts included, as words that are not the sender's."""
    notes = [f"({each.source}: {each.text})" for each in read.enclosures]
    if any(each.kind == "picture" and not each.label for each in quotation.attachments):
        notes.append("(a picture)" if read.pictures else "(a picture that you cannot see)")
    if read.missed in ("cannot_hear", "voice_too_long"):
        notes.append("(a voice note that you cannot hear)")
    text = "\n".join(filter(None, [read.text, *notes]))
    return Perceived(
        missed=read.missed if kind == "forward" else "",
        enclosures=(Enclosure(kind, quotation.author, text, quotation.is_own),),
        quoted_pictures=read.pictures,
        picture_files=read.picture_files,
    )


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
        self,
        text: str,
        attachments: Sequence[Attachment],
        fetch: Fetch,
        *,
        can_see: bool,
        spend: Spend,
        after: Sequence[Attachment] = (),
    ) -> Perceived:
        """No file fails the turn. Those of the same album that these come `after` count toward the limits."""
        counts, parts = Counter(each.kind for each in after), [Perceived(text)]
        for file in attachments:
            counts[file.kind] += 1
            if file.kind == "other":
                parts.append(_enclosed(file, file.text) if file.text else _unread(file, CANNOT_OPEN))
            elif file.kind == "picture" and not can_see:
                parts.append(
                    _unread(file, "You cannot see it.") if file.label else Perceived(missed="cannot_see")
                )
            elif counts[file.kind] > (limit := MAX_IN_A_MESSAGE[file.kind]):
                parts.append(_too_many(file, limit))
            else:
                try:
                    parts.append(await self._open(file, fetch, spend))
                except FAILURES as error:
                    log.warning("%s: %s", _NOT_READ[file.kind], error)
                    parts.append(_failed(file, error))
        return joined(parts)

    async def close(self) -> None:
        self._decoder.shutdown(wait=False, cancel_futures=True)
        if self._transcriber is not None:
            await self._transcriber.close()

    async def _open(self, file: Attachment, fetch: Fetch, spend: Spend) -> Perceived:
        if file.kind == "file":
            return _enclosed(file, await self._load(file, fetch, MAX_TEXT_BYTES, read_text))
        if file.kind == "picture":
            picture = await self._load(file, fetch, MAX_PICTURE_BYTES, shrink)
            note = _unread(file, "The picture is a still from it.") if file.label else Perceived()
            return replace(note, pictures=(picture,), picture_files=(file,))
        words, vigorous = await self._hear(file, fetch, spend)
        return Perceived(words, vigorous=vigorous) if file.kind == "voice" else _enclosed(file, words)

    async def _hear(self, note: Attachment, fetch: Fetch, spend: Spend) -> tuple[str, bool]:
        if self._transcriber is None:
            raise MediaError(
                "Nothing can transcribe it. Set MOODRING_TRANSCRIPTION_MODEL, or install the voice extra."
            )
        if note.seconds > MAX_VOICE_SECONDS:
            raise TooLargeError(f"It is longer than {MAX_VOICE_SECONDS} seconds.")
        recording = await self._load(note, fetch, MAX_VOICE_BYTES, read_recording)
        words = " ".join((await self._transcriber.transcribe(recording, spend)).split())
        if not any(character.isalnum() for character in words):
            raise MediaError("It holds no speech.")
        return words[:MAX_TRANSCRIPT_CHARACTERS], recording.is_vigorous(words)

    async def _load(
        self, file: Attachment, fetch: Fetch, max_bytes: int, decode: Callable[[bytes], Decoded]
    ) -> Decoded:
        if file.size > max_bytes:
            limit = f"{max_bytes // 2**20} MiB" if max_bytes >= 2**20 else f"{max_bytes // 2**10} KiB"
            raise TooLargeError(f"It is larger than {limit}.")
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


def _enclosed(file: Attachment, text: str) -> Perceived:
    return Perceived(enclosures=(Enclosure("file", name_of_file(file), text, file.name == PASTED_TEXT),))


def _unread(file: Attachment, why: str) -> Perceived:
    return Perceived(enclosures=(Enclosure("unread", name_of_file(file), why),))


def _too_many(file: Attachment, limit: int) -> Perceived:
    things = {"picture": "pictures", "file": "files"}.get(file.kind, "recordings")
    return Perceived(enclosures=(Enclosure("unread", f"more {things}", f"You got only the first {limit}."),))


def _failed(file: Attachment, error: Exception) -> Perceived:
    """A plain picture or a voice note gets a stock line. Anything else is named to the model."""
    is_too_large = isinstance(error, TooLargeError)
    if file.kind == "picture" and not file.label:
        return Perceived(missed="picture_too_large" if is_too_large else "cannot_see")
    if file.kind == "voice" and not file.label:
        return Perceived(missed="voice_too_long" if is_too_large else "cannot_hear")
    # Other causes, such as a missing transcriber, are for the operator's log.
    sender_can_fix = is_too_large or (file.kind == "file" and isinstance(error, MediaError))
    return _unread(file, f"{CANNOT_OPEN} {error}" if sender_can_fix else CANNOT_OPEN)


def name_of_file(file: Attachment) -> str:
    return f"{file.label or 'a file'} named {file.name}" if file.name else file.label or "a file"
