"""Asks a server how many tokens its model can hold. Each kind of server tells in its own way."""

import asyncio
import json
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from bot.core.errors import SetupError
from bot.core.proxies import proxy_for
from bot.models.hosted.answers import dig
from bot.models.hosted.endpoint import Server

if TYPE_CHECKING:
    from httpx2 import AsyncClient

REQUEST_SECONDS = 1.5
MAX_ANSWER_BYTES = 8_000_000
PLAUSIBLE_TOKENS = range(256, 100_000_000)
SMALL_TOKENS = 4096
"""What Ollama and LM Studio give a model unless they are told otherwise."""


@dataclass(frozen=True)
class ContextSize:
    tokens: int
    source: str
    is_final: bool = False
    """False when asking again, once the model has answered a call, may give a better figure."""
    parameters: int | None = None
    """Of the model itself. Only Ollama tells, whose tags such as `llama3.2:latest` hide it."""


ASSUMED = ContextSize(16_000, "assumed")
NOT_LOADED = ContextSize(SMALL_TOKENS, "assumed until the server loads the model")
REPORTED = "reported by the server"
SET_BY_OPERATOR = "set by MOODRING_CONTEXT_TOKENS"


def set_by_operator(tokens: int) -> ContextSize:
    return ContextSize(tokens, SET_BY_OPERATOR, is_final=True)


async def ask_context_size(server: Server, model: str) -> ContextSize | None:
    """None if the server is down or does not tell. It never raises."""
    try:
        client = await asyncio.to_thread(_make_client, server)
    except (SetupError, OSError, ValueError):  # a bad proxy or certificate, which a model call reports
        return None
    root = server.url.removesuffix("/v1")
    urls = (f"{root}/props", f"{root}/api/ps", f"{root}/api/v0/models", f"{server.url}/models")
    async with client:
        llama_cpp, ollama, lm_studio, listing = await asyncio.gather(*(_fetch(client, url) for url in urls))
        # The size of one slot. `n_ctx_train`, in the listing, is only the most that the model could hold.
        if tokens := _smallest(dig(llama_cpp, "default_generation_settings", "n_ctx")):
            return ContextSize(tokens, REPORTED, is_final=True)
        if isinstance(dig(ollama, "models"), list):
            shown = await _fetch(client, f"{root}/api/show", {"model": model})
            return replace(_from_ollama(ollama["models"], shown, model), parameters=_parameters_in(shown))
    return _from_lm_studio(dig(lm_studio, "data"), model) or _from_listing(dig(listing, "data"), model)


async def ask_model_names(server: Server) -> list[str]:
    """Empty if the server is down or lists none. It never raises."""
    try:
        client = await asyncio.to_thread(_make_client, server)
    except (SetupError, OSError, ValueError):
        return []
    async with client:
        listed = dig(await _fetch(client, f"{server.url}/models"), "data")
    return [str(dig(each, "id")) for each in listed] if isinstance(listed, list) else []


def _from_ollama(running: list[Any], shown: Any, model: str) -> ContextSize:
    """Never final: another program may have loaded the model with a size that our first call undoes."""
    loaded = _find(running, "name", model, f"{model}:latest")
    if tokens := _smallest(dig(loaded, "context_length")):
        return ContextSize(tokens, REPORTED)
    if dig(shown, "remote_host"):  # a cloud model, which is never loaded here
        return ASSUMED
    # The trained length is only a ceiling. Ollama cuts a prompt at `num_ctx`, without an error.
    trained = dig(shown, "model_info", f"{dig(shown, 'model_info', 'general.architecture')}.context_length")
    setting = re.search(r"^num_ctx\s+(\d{1,9})$", str(dig(shown, "parameters")), re.MULTILINE)
    if setting and (tokens := _smallest(int(setting[1]))):
        return ContextSize(_smallest(tokens, trained) or tokens, REPORTED)
    return ContextSize(SMALL_TOKENS, "assumed from Ollama's default") if loaded else NOT_LOADED


def _parameters_in(shown: Any) -> int | None:
    if isinstance(count := dig(shown, "model_info", "general.parameter_count"), int) and count > 0:
        return count
    size = re.fullmatch(r"(\d{1,6}(?:\.\d+)?)([MBT])", str(dig(shown, "details", "parameter_size")))
    return int(float(size[1]) * {"M": 1e6, "B": 1e9, "T": 1e12}[size[2]]) if size else None


def _from_lm_studio(models: Any, model: str) -> ContextSize | None:
    entry = _find(models, "id", model)
    if tokens := _smallest(dig(entry, "loaded_context_length")):
        return ContextSize(tokens, REPORTED, is_final=True)
    return NOT_LOADED if dig(entry, "state") == "not-loaded" else None


def _from_listing(models: Any, model: str) -> ContextSize | None:
    # OpenRouter does not list a routing suffix such as `:nitro`.
    entry = _find(models, "id", model, model.rpartition(":")[0])
    tokens = _smallest(
        dig(entry, "max_model_len"),  # vLLM
        dig(entry, "context_length"),  # OpenRouter
        dig(entry, "top_provider", "context_length"),
        dig(entry, "meta", "n_ctx"),  # llama.cpp, when it serves several models
    )
    return ContextSize(tokens, REPORTED, is_final=True) if tokens else None


def _find(entries: Any, key: str, *names: str) -> Any:
    """The entry with the first of these names that is listed."""
    by_name = {str(dig(each, key)).lower(): each for each in entries} if isinstance(entries, list) else {}
    return next((by_name[name.lower()] for name in names if name.lower() in by_name), None)


def _smallest(*values: Any) -> int | None:
    return min((each for each in values if isinstance(each, int) and each in PLAUSIBLE_TOKENS), default=None)


def _make_client(server: Server) -> "AsyncClient":
    """Not the SDK's client, which takes a second to import, and follows redirects."""
    import httpx2

    headers = {"Authorization": f"Bearer {server.key}"} if server.key else {}
    proxy = proxy_for(server.url)
    transport = httpx2.AsyncHTTPTransport(proxy=proxy.url if proxy else None)
    return httpx2.AsyncClient(headers=headers, follow_redirects=False, transport=transport, trust_env=False)


async def _fetch(client: "AsyncClient", url: str, body: dict[str, str] | None = None) -> Any:
    """The JSON at this address, or None for any failure."""
    import httpx2
    from socksio import SOCKSError

    content = bytearray()
    try:
        async with (
            asyncio.timeout(REQUEST_SECONDS),
            client.stream("POST" if body else "GET", url, json=body) as response,
        ):
            async for chunk in response.raise_for_status().aiter_bytes():
                content += chunk
                if len(content) > MAX_ANSWER_BYTES:
                    return None
        return json.loads(content)
    except (httpx2.HTTPError, httpx2.InvalidURL, SOCKSError, OSError, ValueError, RecursionError):
        return None
