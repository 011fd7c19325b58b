"""Two transcribers: the model server's audio route, and Whisper on this machine."""

import asyncio
import math
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol

from bot.core.errors import MediaError, SetupError
from bot.core.settings import Settings
from bot.models.base import Completion, ModelError
from bot.models.hosted.answers import fault_in
from bot.models.hosted.endpoint import Answer, Endpoint
from bot.models.opening import primary_server
from bot.models.speech.recording import Recording
from personas.text import encodable

if TYPE_CHECKING:
    from bot.models.speech.whisper import Whisper

TOKENS_A_SECOND = 15  # counted when the server reports no tokens, as those that bill by the minute do
RETRY_SECONDS = 0.5
MAX_WAITING = 16
LOCAL_SECONDS = 150

Spend = Callable[[int, Callable[[], Awaitable[Completion]]], Awaitable[Completion]]
"""Runs a call and records its token usage, given an estimate."""


class Transcriber(Protocol):
    async def transcribe(self, recording: Recording, spend: Spend) -> str:
        """Raises `MediaError`, `ModelError` or `SetupError`."""

    async def close(self) -> None: ...


class ServerTranscriber:
    def __init__(self, settings: Settings) -> None:
        if settings.uses_embedded_model:
            raise SetupError(
                "MOODRING_TRANSCRIPTION_MODEL has no server. Set OPENAI_BASE_URL or OPENAI_API_KEY, "
                "or remove it to transcribe on this machine."
            )
        self._server = replace(
            primary_server(settings),
            model=settings.transcription_model,
            model_setting="MOODRING_TRANSCRIPTION_MODEL",
        )
        self._endpoint = Endpoint(self._server, settings.model_timeout)

    async def transcribe(self, recording: Recording, spend: Spend) -> str:
        estimate = math.ceil(recording.seconds * TOKENS_A_SECOND)
        return (await spend(estimate, lambda: self._complete(recording, estimate))).text

    async def close(self) -> None:
        await self._endpoint.close()

    async def _complete(self, recording: Recording, estimate: int) -> Completion:
        answer = await self._upload(recording)
        if answer.status != 200 and fault_in(answer).is_transient:
            await asyncio.sleep(RETRY_SECONDS)
            answer = await self._upload(recording)
        body = answer.body if answer.status == 200 and isinstance(answer.body, dict) else {}
        if isinstance(text := body.get("text"), str):
            return Completion(encodable(text), _tokens_in(body) or estimate)
        if (fault := fault_in(answer)).is_bad_request or fault.status == 413:
            raise ModelError(
                f"The model server rejected the audio (HTTP {fault.status}). "
                "Check that MOODRING_TRANSCRIPTION_MODEL is a speech model.",
                "rejected",
            )
        raise fault.as_error(self._server)

    async def _upload(self, recording: Recording) -> Answer:
        fields = {"model": self._server.model, "response_format": "json"}
        # Servers go by the extension. The sender's own file name is private, so it is not passed on.
        filename = f"voice.{recording.format}"
        return await self._endpoint.upload("/audio/transcriptions", fields, filename, recording.content)


class LocalTranscriber:
    """One note at a time, on a thread of its own. It spends no tokens."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._whisper: Whisper | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="whisper")
        self._waiting = 0

    async def transcribe(self, recording: Recording, spend: Spend) -> str:
        if self._waiting >= MAX_WAITING:
            raise MediaError(
                "Whisper is too far behind. Use a smaller model, or MOODRING_TRANSCRIPTION_MODEL."
            )
        self._waiting += 1
        abandoned = threading.Event()
        try:
            work = asyncio.wrap_future(self._thread.submit(self._listen, recording, abandoned))
            return await asyncio.wait_for(work, LOCAL_SECONDS)
        except TimeoutError:
            raise MediaError(f"Whisper was not done in {LOCAL_SECONDS} seconds.") from None
        finally:
            abandoned.set()
            self._waiting -= 1

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _listen(self, recording: Recording, abandoned: threading.Event) -> str:
        try:
            from bot.models.speech.whisper import Whisper
        except ImportError as error:
            raise SetupError(f"Whisper cannot import {error.name}. Install the voice extra again.") from None

        self._whisper = self._whisper or Whisper(self._model)
        assert recording.samples is not None  # faster-whisper brings the decoder with it
        return self._whisper.transcribe(recording.samples, abandoned)


def _tokens_in(body: dict[str, Any]) -> int:
    usage = body.get("usage")
    total = usage.get("total_tokens") if isinstance(usage, dict) else None
    return total if isinstance(total, int) and total > 0 else 0
