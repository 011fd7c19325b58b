"""From settings to a chat model."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.base import ChatMessage, ChatModel, ModelError, Profile, Request
from bot.models.embedded.model import open_embedded
from bot.models.hosted.answers import fault_in
from bot.models.hosted.context_size import ASSUMED, ask_context_size, set_by_operator
from bot.models.hosted.endpoint import Endpoint, Server
from bot.models.hosted.fallback import FallbackModel
from bot.models.hosted.model import HostedModel
from bot.models.split import SplitModel

OPENAI_URL = "https://api.openai.com/v1"
SMALL_BILLIONS = 4
PRELOAD_AFTER_SECONDS = 1

_SIZE_IN_NAME = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?b|\d{3}m)(?![a-z\d])")
_NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|tts|moderation|dall-e")


@asynccontextmanager
async def open_model(settings: Settings) -> AsyncIterator[ChatModel]:
    """Raises `SetupError`. A hosted server is asked only for its context size, and a missing model name."""
    fallback, reader = _fallback_server(settings), _reader_server(settings)
    async with AsyncExitStack() as stack:
        model: ChatModel
        hosted = []
        if settings.uses_embedded_model:
            model = await stack.enter_async_context(open_embedded(settings))
        else:
            model = await stack.enter_async_context(_open_hosted(primary_server(settings), settings))
            hosted.append(model)
        # The fallback has to answer within the same timeout, so most of that is left for it.
        second, timeout = model, settings.model_timeout / 3
        if fallback:
            second = await stack.enter_async_context(_open_hosted(fallback, settings))
            hosted.append(second)
            model = FallbackModel(model, second, timeout)
        if reader:
            hosted.append(await stack.enter_async_context(_open_hosted(reader, settings)))
            model = SplitModel(model, FallbackModel(hosted[-1], second, timeout))
        if not settings.given_context_tokens:
            # OpenAI itself never tells.
            await asyncio.gather(
                *(each.ask_context_size() for each in hosted if each.server.url != OPENAI_URL)
            )
        yield model


async def expected_context_tokens(settings: Settings) -> int:
    """The size that `open_model` would find, without loading or calling a model."""
    if tokens := settings.given_context_tokens:
        return tokens
    if settings.uses_embedded_model:
        from bot.models.embedded.llama_process import allowed_memory, default_context_tokens

        return default_context_tokens(allowed_memory())
    server = primary_server(settings)
    reported = None if server.url == OPENAI_URL else await ask_context_size(server, server.model)
    return (reported or ASSUMED).tokens


async def check_model(model: ChatModel, on_spent: Callable[[int], None] = lambda tokens: None) -> str:
    """Make one small call to each server, and say who answered. Raises `ModelError`."""
    if isinstance(model, SplitModel):
        # The reader's fallback is one of the writer's models.
        reader = model.reader.primary if isinstance(model.reader, FallbackModel) else model.reader
        writes, reads = [await check_model(each, on_spent) for each in (model.writer, reader)]
        return f"{writes}; as the reader, {reads}"
    if isinstance(model, FallbackModel):
        primary, fallback = [await check_model(each, on_spent) for each in (model.primary, model.fallback)]
        return f"{primary}; as the fallback, {fallback}"
    completion = await model.complete(Request([ChatMessage("user", "Say OK.")], max_tokens=16, temperature=0))
    on_spent(completion.tokens)
    profile = model.profile
    context = f"{profile.context_tokens:,} tokens ({profile.context_source})"
    return f"{profile.name} answers, with a context of {context}"


def is_small(name: str) -> bool:
    """Going by the size in a name such as `llama3.2:3b`."""
    sizes = _SIZE_IN_NAME.findall(name.lower())
    return bool(sizes) and all(size.endswith("m") or float(size[:-1]) <= SMALL_BILLIONS for size in sizes)


def primary_server(settings: Settings) -> Server:
    return Server(
        settings.openai_base_url or OPENAI_URL, settings.openai_api_key.get_secret_value(), settings.model
    )


def _fallback_server(settings: Settings) -> Server | None:
    url, key = settings.fallback_base_url, settings.fallback_api_key.get_secret_value()
    if url or key:
        names = ("MOODRING_FALLBACK_BASE_URL", "MOODRING_FALLBACK_API_KEY", "MOODRING_FALLBACK_MODEL")
        return Server(url or OPENAI_URL, key, settings.fallback_model, *names)
    if not settings.fallback_model:
        return None
    if settings.uses_embedded_model:
        raise SetupError("MOODRING_FALLBACK_MODEL has no server. Set MOODRING_FALLBACK_BASE_URL too.")
    primary = primary_server(settings)
    return Server(primary.url, primary.key, settings.fallback_model, model_setting="MOODRING_FALLBACK_MODEL")


def _reader_server(settings: Settings) -> Server | None:
    if settings.reader == "local" or settings.reader_model in ("", settings.model):
        return None
    if settings.uses_embedded_model:
        raise SetupError("MOODRING_READER_MODEL has no server. Set OPENAI_BASE_URL too, or remove it.")
    primary = primary_server(settings)
    return Server(primary.url, primary.key, settings.reader_model, model_setting="MOODRING_READER_MODEL")


@asynccontextmanager
async def _open_hosted(server: Server, settings: Settings) -> AsyncIterator[HostedModel]:
    if not (server.key.isascii() and server.key.isprintable()):
        raise SetupError(f"{server.key_setting} holds a character that no key has. Copy it again.")
    endpoint = Endpoint(server, settings.model_timeout)
    preloading = asyncio.create_task(_preload(endpoint))
    try:
        name = server.model or await _only_model(endpoint)
        size = set_by_operator(tokens) if (tokens := settings.given_context_tokens) else ASSUMED
        can_see = settings.vision is not False
        profile = Profile(name, size.tokens, is_small(name), can_see, context_source=size.source)
        yield HostedModel(endpoint, profile, force_vision=settings.vision is True)
    finally:
        preloading.cancel()
        await endpoint.close()


async def _preload(endpoint: Endpoint) -> None:
    """Let the platforms connect first, then load the SDK before the first message."""
    await asyncio.sleep(PRELOAD_AFTER_SECONDS)
    await endpoint.load()


async def _only_model(endpoint: Endpoint) -> str:
    server = endpoint.server
    try:
        answer = await endpoint.ask("/models")
    except ModelError as error:
        raise SetupError(str(error)) from None
    listed = answer.body.get("data") if isinstance(answer.body, dict) else answer.body
    if answer.status != 200 or not isinstance(listed, list):
        raise SetupError(fault_in(answer).explain(server))
    names = sorted({str(each["id"]) for each in listed if isinstance(each, dict) and each.get("id")})
    names = [name for name in names if not _NOT_FOR_CHAT.search(name.lower())]
    if len(names) == 1:
        return names[0]
    if not names:
        raise SetupError(f"The model server lists no chat model. Load one, or set {server.model_setting}.")
    shown = ", ".join([name for name in names if re.fullmatch(r"[\w./:@-]{1,80}", name)][:8])
    raise SetupError(
        f"The model server has {len(names)} models. Set {server.model_setting} to one, such as {shown}."
    )
