"""Two ways to speak: the model server's speech route, and Piper on this machine."""

import asyncio
import threading
from collections.abc import AsyncIterator, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from bot.core.errors import MediaError, SetupError
from bot.core.messages import VoiceNote
from bot.core.settings import Settings
from bot.models.base import ModelError
from bot.models.hosted.answers import fault_in
from bot.models.hosted.context_size import ask_model_names
from bot.models.hosted.endpoint import Endpoint
from bot.models.opening import OPENAI_URL, primary_server
from bot.models.speech.notes import as_voice_note
from bot.models.speech.voice_files import VoiceFiles
from bot.rules.schema import Voice

if TYPE_CHECKING:
    from bot.models.speech.piper_voice import PiperVoice

RETRY_SECONDS = 0.5
MAX_WAITING = 8
VOICES_KEPT = 4
OFF = ("off", "false", "none")
KNOWN_MODELS = ("tts-1", "gpt-4o-mini-tts", "tts-1-hd")
"""Those that have the bundled voices. The first that a server lists is its default."""


@dataclass(frozen=True)
class Utterance:
    words: str
    voice: Voice
    speed: float = 1
    language: str = ""
    """One of the synthesiser's `languages`, if it has any."""


class Synthesiser(Protocol):
    tokens_a_character: int
    """The speech route reports no usage, so this is what counts toward the daily limits."""

    def languages(self, voice: Voice) -> Collection[str] | None:
        """None if it takes any."""

    async def speak(self, utterance: Utterance) -> VoiceNote:
        """Raises `MediaError`, `ModelError` or `SetupError`."""

    async def aclose(self) -> None: ...


class ServerSynthesiser:
    tokens_a_character = 1

    def __init__(self, settings: Settings, model: str) -> None:
        if settings.uses_embedded_model:
            raise SetupError(
                "MOODRING_SPEECH_MODEL has no server. Set OPENAI_BASE_URL or OPENAI_API_KEY, "
                "or remove it to speak on this machine."
            )
        self._server = replace(primary_server(settings), model=model, model_setting="MOODRING_SPEECH_MODEL")
        self._endpoint = Endpoint(self._server, settings.model_timeout)

    def languages(self, voice: Voice) -> None:
        return None

    async def speak(self, utterance: Utterance) -> VoiceNote:
        request = {
            "model": self._server.model,
            "input": utterance.words,
            "voice": utterance.voice.server,
            "response_format": "opus",
            "speed": utterance.speed,
        }
        answer = await self._endpoint.ask("/audio/speech", request)
        if answer.status != 200 and fault_in(answer).is_transient:
            await asyncio.sleep(RETRY_SECONDS)
            answer = await self._endpoint.ask("/audio/speech", request)
        if answer.status == 200 and not isinstance(answer.body, dict):
            try:
                return await asyncio.to_thread(as_voice_note, answer.content)
            except MediaError as error:
                raise MediaError(f"The model server's speech cannot be used. {error}") from None
        if (fault := fault_in(answer)).is_bad_request:
            raise ModelError(
                f"The model server refused to speak (HTTP {fault.status}). Check that MOODRING_SPEECH_MODEL "
                f"is a speech model with the voice {utterance.voice.server}, or name another in rules.yaml.",
                "rejected",
            )
        raise fault.as_error(self._server)

    async def aclose(self) -> None:
        await self._endpoint.close()


class LocalSynthesiser:
    """One note at a time, on a thread of its own."""

    tokens_a_character = 0

    def __init__(self, source: str) -> None:
        self._source = source
        self._loaded = lru_cache(VOICES_KEPT)(self._load)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="piper")
        self._waiting = 0

    def languages(self, voice: Voice) -> Collection[str]:
        return voice.local.keys()

    async def speak(self, utterance: Utterance) -> VoiceNote:
        if self._waiting >= MAX_WAITING:
            raise MediaError("Piper is too far behind. MOODRING_SPEECH_MODEL would use the model server.")
        self._waiting += 1
        abandoned = threading.Event()
        try:
            return await asyncio.wrap_future(self._thread.submit(self._say, utterance, abandoned))
        finally:
            abandoned.set()
            self._waiting -= 1

    async def aclose(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _say(self, utterance: Utterance, abandoned: threading.Event) -> VoiceNote:
        voice = self._loaded(utterance.voice.local[utterance.language])
        return as_voice_note(voice.say(utterance.words, utterance.speed, abandoned))

    def _load(self, name: str) -> "PiperVoice":
        try:
            from bot.models.speech.piper_voice import PiperVoice
        except ImportError as error:
            raise SetupError(f"Piper cannot import {error.name}. Install the speech extra again.") from None
        return PiperVoice(VoiceFiles(self._source, name).fetch())


@asynccontextmanager
async def open_synthesiser(settings: Settings) -> AsyncIterator[Synthesiser | None]:
    """None if nothing can speak. Raises `SetupError`. Nothing is loaded yet."""
    chosen = await _choose(settings)
    try:
        yield chosen
    finally:
        if chosen:
            await chosen.aclose()


async def _choose(settings: Settings) -> Synthesiser | None:
    if settings.speech_model.lower() in OFF:
        return None
    if not settings.speech_model and has_piper():
        return LocalSynthesiser(settings.local_voices)
    model = settings.speech_model or await _default_model(settings)
    return ServerSynthesiser(settings, model) if model else None


async def _default_model(settings: Settings) -> str:
    if settings.uses_embedded_model:
        return ""
    server = primary_server(settings)
    listed = KNOWN_MODELS if server.url == OPENAI_URL else await ask_model_names(server)
    # A gateway puts the provider first, as in `openai/tts-1`.
    return next((name for known in KNOWN_MODELS for name in listed if name.split("/")[-1] == known), "")


def has_piper() -> bool:
    return find_spec("piper") is not None
