"""From settings to a chat model."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.base import ChatModel, ModelError, Profile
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
    """Raises `SetupError`. A hosted server is asked only for its model's sizes, and a missing model name."""
    fallback, reader = _fallback_server(settings), _reader_server(settings)
    async with AsyncExitStack() as stack:
        model: ChatModel
        hosted = []
        if settings.uses_embedded_model:
            model = await stack.enter_async_context(open_embedded(settings))
        else:
            opening = open_hosted(primary_server(settings), settings, small=settings.small_model)
            model = await stack.enter_async_context(opening)
            hosted.append(model)
        # The fallback has to answer within the same timeout, so most of that is left for it.
        second, timeout = model, settings.model_timeout / 3
        if fallback:
            second = await stack.enter_async_context(open_hosted(fallback, settings))
            hosted.append(second)
            model = FallbackModel(model, second, timeout)
        if reader:
            hosted.append(await stack.enter_async_context(open_hosted(reader, settings)))
            model = SplitModel(model, FallbackModel(hosted[-1], second, timeout))
        # OpenAI itself never tells.
        await asyncio.gather(*(each.ask_context_size() for each in hosted if each.server.url != OPENAI_URL))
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


def is_small(name: str) -> bool:
    """Going by the size in a name such as `llama3.2:3b`."""
    sizes = _SIZE_IN_NAME.findall(name.lower())
    return bool(sizes) and all(size.endswith("m") or float(size[:-1]) <= SMALL_BILLIONS for size in sizes)


def primary_server(settings: Settings) -> Server:
    url, key = settings.openai_base_url or OPENAI_URL, settings.openai_api_key.get_secret_value()
    return Server(url, key, settings.model, extra_body=settings.extra_body)


def _fallback_server(settings: Settings) -> Server | None:
    url, key = settings.fallback_base_url, settings.fallback_api_key.get_secret_value()
    if url or key:
        names = ("MOODRING_FALLBACK_BASE_URL", "MOODRING_FALLBACK_API_KEY", "MOODRING_FALLBACK_MODEL")
        server = Server(url or OPENAI_URL, key, settings.fallback_model, *names)
        return replace(
            server, extra_body=settings.fallback_extra_body, extra_body_setting="MOODRING_FALLBACK_EXTRA_BODY"
        )
    if not settings.fallback_model:
        return None
    if settings.uses_embedded_model:
        raise SetupError("MOODRING_FALLBACK_MODEL has no server. Set MOODRING_FALLBACK_BASE_URL too.")
    primary = primary_server(settings)
    return replace(primary, model=settings.fallback_model, model_setting="MOODRING_FALLBACK_MODEL")


def _reader_server(settings: Settings) -> Server | None:
    if settings.reader == "local" or settings.reader_model in ("", settings.model):
        return None
    if settings.uses_embedded_model:
        raise SetupError("MOODRING_READER_MODEL has no server. Set OPENAI_BASE_URL too, or remove it.")
    primary = primary_server(settings)
    return replace(primary, model=settings.reader_model, model_setting="MOODRING_READER_MODEL")


@asynccontextmanager
async def open_hosted(
    server: Server, settings: Settings, *, small: bool | None = None
) -> AsyncIterator[HostedModel]:
    if taken := sorted(server.extra_body.keys() & {"model", "messages"}):
        raise SetupError(
            f"{server.extra_body_setting} cannot set `{taken[0]}`, which Moodring fills in. Remove it."
        )
    if not (server.key.isascii() and server.key.isprintable()):
        raise SetupError(f"{server.key_setting} holds a character that no key has. Copy it again.")
    endpoint = Endpoint(server, settings.model_timeout)
    preloading = asyncio.create_task(_preload(endpoint))
    try:
        name = server.model or await _only_model(endpoint)
        size = set_by_operator(tokens) if (tokens := settings.given_context_tokens) else ASSUMED
        can_see = settings.vision is not False
        is_known = small is not None or bool(_SIZE_IN_NAME.search(name.lower()))
        small = is_small(name) if small is None else small
        profile = Profile(name, size.tokens, small, can_see, context_source=size.source)
        yield HostedModel(endpoint, profile, force_vision=settings.vision is True, is_size_known=is_known)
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
