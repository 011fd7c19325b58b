"""The model that runs on this machine when no server is set."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.base import ChatMessage, Completion, ModelError, Profile, Request
from bot.models.embedded.prefixes import Prefixes
from bot.models.embedded.priority import Priority
from bot.models.embedded.warm_up import read_ahead
from bot.models.hosted.context_size import SMALL_TOKENS, ContextSize, ask_context_size, set_by_operator
from bot.models.hosted.endpoint import Endpoint, Server
from bot.models.hosted.model import HostedModel
from bot.models.packages import require_chat_runtime
from bot.models.weights.chat_model import first_to_be_had
from bot.models.weights.progress import progress_bar

DEFAULT_MODEL = "ibm-granite/granite-3.3-2b-instruct"
DEFAULT_SOURCES = (f"{DEFAULT_MODEL}-GGUF:Q4_0", f"{DEFAULT_MODEL}:Q4_0")
"""The same model: the publisher's own GGUF file, and the larger safetensors for a hub that refuses that."""
SMALL_FILE_BYTES = 4.5e9
SETTING = "MOODRING_EMBEDDED_MODEL"
APPRAISAL_SLOT, REPLY_SLOT = 0, 1
START_SECONDS = 180
"""For the process to start, and again for the weights to load. A longer MOODRING_TURN_SECONDS raises it."""


@dataclass(frozen=True)
class _Running:
    endpoint: Endpoint
    model: HostedModel
    prefixes: Prefixes


class EmbeddedModel:
    """Talks to `llama_process` over HTTP. A cancelled call hangs up, which stops the generation."""

    def __init__(self, source: str, context_tokens: int | None, seconds: float) -> None:
        self._source = source
        self._context_tokens = context_tokens
        self._seconds = seconds
        self._process: asyncio.subprocess.Process | None = None
        self._running: _Running | None = None
        self._slots = {APPRAISAL_SLOT: asyncio.Lock(), REPLY_SLOT: asyncio.Lock()}
        self._starting = asyncio.Lock()
        self._priority = Priority()
        self._reader_warm_up: Request | None = None
        self._is_reader_displaced = False
        self._last_replies: set[int] = set()
        self.profile = Profile(
            Path(source).name, context_tokens or SMALL_TOKENS, is_small=True, is_embedded=True
        )

    async def complete(self, request: Request) -> Completion:
        run = self._priority.when_idle if request.is_background else self._priority.at_once
        return await run(partial(self._complete_or_restart, request))

    async def _complete_or_restart(self, request: Request) -> Completion:
        process = self._process
        try:
            return await self._complete(request)
        except ModelError:
            if process is None or process.returncode is None:
                raise
            return await self._complete(request)  # it died under this call, and starts again

    async def _complete(self, request: Request) -> Completion:
        # Background work borrows the reader's slot, whose prefix is quick to restore from the disk.
        slot = APPRAISAL_SLOT if request.schema or request.is_background else REPLY_SLOT
        # Held until a prefix is saved, so that nobody's words can reach the disk with it.
        async with self._slots[slot]:
            try:
                running = await self.start()
            except SetupError as error:
                raise ModelError(str(error), "not_started") from None
            if slot == APPRAISAL_SLOT:
                await self._hand_over_reader_slot(running, request)
            if not request.is_warm_up:
                return await running.model.complete(_begun(request), self._extras(slot, request))
            if not await running.prefixes.restore(slot, request):
                with progress_bar(f"Warming up the {'reader' if request.schema else 'persona'}") as show:
                    await read_ahead(running.endpoint, request, slot, show)
                await running.prefixes.save(slot, request)
            return Completion("")

    def _extras(self, slot: int, request: Request) -> dict[str, int]:
        """Cached tokens reflect what stood before them, so they are moved only within one conversation."""
        if slot == REPLY_SLOT:
            last, self._last_replies = self._last_replies, _replies_in(request)
            if len(last & self._last_replies) > len(self._last_replies) // 2:
                return {"id_slot": slot}
        return {"id_slot": slot, "n_cache_reuse": 0}

    async def _hand_over_reader_slot(self, running: _Running, request: Request) -> None:
        if request.is_warm_up:
            self._reader_warm_up = request
        elif self._is_reader_displaced and self._reader_warm_up and not request.is_background:
            await running.prefixes.restore(APPRAISAL_SLOT, self._reader_warm_up)
        self._is_reader_displaced = request.is_background

    async def start(self) -> _Running:
        """Start the process unless it is running. The system may have killed it to free memory."""
        async with self._starting:
            if not (self._running and self._process and self._process.returncode is None):
                await self.stop()
                self._running = await self._launch()
            return self._running

    async def stop(self) -> None:
        process, running = self._process, self._running
        self._process = self._running = None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            assert process.stdin
            process.stdin.close()
            await process.communicate()
        if running:
            await running.endpoint.close()

    async def _launch(self) -> _Running:
        # A session of its own keeps Ctrl-C from killing it under a turn that is still finishing.
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "bot.models.embedded.llama_process"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        assert process.stdin
        assert process.stdout
        config = {"source": self._source, "context_tokens": self._context_tokens, "parent": os.getpid()}
        process.stdin.write(f"{json.dumps(config)}\n".encode())
        answer = await self._read_answer(process.stdout)
        name, is_small = self.profile.name, answer["bytes"] < SMALL_FILE_BYTES
        server = Server(answer["url"], answer["key"], name, SETTING, SETTING, SETTING)
        size = await self._context_size(server, answer["tokens"])
        self.profile = Profile(name, size.tokens, is_small, is_embedded=True, context_source=size.source)
        endpoint = Endpoint(server, self._seconds)
        return _Running(endpoint, HostedModel(endpoint, self.profile), Prefixes(endpoint, answer["stamp"]))

    async def _read_answer(self, stream: asyncio.StreamReader) -> dict[str, Any]:
        answer: dict[str, Any] = {"stage": "starting"}
        seconds = max(START_SECONDS, self._seconds)
        while stage := answer.get("stage"):
            try:
                # A download takes as long as the line is slow, and has timeouts of its own.
                line = await asyncio.wait_for(stream.readline(), None if stage == "fetching" else seconds)
            except TimeoutError:
                await self.stop()
                raise SetupError(
                    f"{self.profile.name} was still {stage} after {seconds:.0f} seconds. Free some memory, "
                    "raise MOODRING_TURN_SECONDS, or set OPENAI_BASE_URL to use a model server instead."
                ) from None
            if not line:
                raise SetupError(
                    f"{self.profile.name} crashed while loading. It needs a few GB of free memory and, on "
                    "x86, a processor with AVX2. Set OPENAI_BASE_URL to use a model server instead."
                )
            answer = json.loads(line)
        if "error" in answer:
            raise SetupError(answer["error"])
        return answer

    async def _context_size(self, server: Server, started_with: int) -> ContextSize:
        if self._context_tokens:
            return set_by_operator(self._context_tokens)
        # llama.cpp gives a slot no more than the model was trained for.
        reported = await ask_context_size(server, server.model)
        if reported and reported.tokens < started_with:
            return ContextSize(reported.tokens, "the most that the model was trained for")
        return ContextSize(started_with, "the default for this machine's memory")


def _replies_in(request: Request) -> set[int]:
    return {hash(message.text) for message in request.messages if message.role == "assistant"}


def _begun(request: Request) -> Request:
    """llama.cpp carries on from a last message of its own."""
    begun = [ChatMessage("assistant", request.lead_in)] if request.lead_in else []
    return replace(request, messages=[*request.messages, *begun])


def source_of(settings: Settings) -> str:
    """This blocks, on a first run."""
    return settings.embedded_model or first_to_be_had(DEFAULT_SOURCES)


@asynccontextmanager
async def open_embedded(settings: Settings) -> AsyncIterator[EmbeddedModel]:
    require_chat_runtime()
    source = await asyncio.to_thread(source_of, settings)
    model = EmbeddedModel(source, settings.given_context_tokens, settings.model_timeout)
    try:
        await model.start()
        yield model
    finally:
        await model.stop()
