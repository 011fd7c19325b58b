"""One reused connection pool to one OpenAI-compatible server."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from bot.models.base import ModelError, timeout_for

if TYPE_CHECKING:
    from httpx2 import Response

    from bot.models.hosted.client import Client

TRAILER_SECONDS = 1
"""How long a stream may stay open after its answer is whole. The token count comes in that time."""

_EVENT = re.compile(r"^data: ?(.*?)\r?$", re.MULTILINE)


@dataclass(frozen=True)
class Server:
    """Where a model is, and what to tell the operator to check when it fails."""

    url: str
    key: str = field(repr=False)
    model: str
    url_setting: str = "OPENAI_BASE_URL"
    key_setting: str = "OPENAI_API_KEY"
    model_setting: str = "MOODRING_MODEL"
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The operator's own fields for every chat request."""
    extra_body_setting: str = "MOODRING_EXTRA_BODY"


@dataclass(frozen=True)
class Answer:
    status: int
    """0 when the connection failed or was cut."""
    body: Any = None
    """Parsed JSON, or else the text."""
    retry_after: float = 0
    content: bytes = field(default=b"", repr=False, compare=False)
    """The raw body, for audio."""


class Events(Protocol):
    """Gathers server-sent events into one body."""

    @property
    def is_whole(self) -> bool: ...

    @property
    def body(self) -> Any: ...

    def add(self, chunk: Any) -> bool:
        """Takes parsed JSON, or else the text. True to hang up."""


class Endpoint:
    def __init__(self, server: Server, seconds: float) -> None:
        self.server = server
        self._seconds = seconds
        self._client: Client | None = None
        self._loading = asyncio.Lock()

    async def load(self) -> "Client":
        """Importing the SDK is the slowest part of starting, so it happens in a thread and only once."""
        async with self._loading:
            if self._client is None:
                self._client = await asyncio.to_thread(_make_client, self.server)
            return self._client

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def ask(
        self, path: str, body: dict[str, Any] | None = None, events: Events | None = None, patience: float = 1
    ) -> Answer:
        """POST a body, or GET without one. Plain JSON both ways skips the SDK's slow typed layer.

        `path` follows the server's address, or is a whole address of its own.
        `events` reads the answer if it is a stream, which some relays send unasked.
        """
        if body is None:
            return await self._request(lambda client: client.get(path))
        return await self._request(
            lambda client: client.post(path, json.dumps(body).encode()), events, patience
        )

    async def upload(self, path: str, fields: dict[str, str], filename: str, content: bytes) -> Answer:
        """POST a form with one file."""
        return await self._request(lambda client: client.upload(path, fields, filename, content))

    async def _request(
        self,
        send: Callable[["Client"], Awaitable["Response"]],
        events: Events | None = None,
        patience: float = 1,
    ) -> Answer:
        client, seconds = self._client or await self.load(), timeout_for(self._seconds, patience)
        import httpx2
        import openai

        try:
            async with asyncio.timeout(seconds) as deadline, aclosing(await send(client)) as response:
                is_stream = "text/event-stream" in response.headers.get("content-type", "").lower()
                if events and is_stream and response.is_success:
                    await _read_events(response, events, deadline)
                    return _gathered(events)
                await response.aread()
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            if isinstance(cause := error.__cause__ or error, httpx2.ProxyError):
                raise ModelError(f"Cannot reach the model server. {cause}", "unreachable") from None
            return _gathered(events)
        except TimeoutError:
            if events and events.is_whole:
                return _gathered(events)
            raise ModelError(
                f"The model gave no answer in {seconds:g} seconds. "
                "Use a faster model, or raise MOODRING_TURN_SECONDS.",
                "timeout",
            ) from None
        text = response.content.decode(errors="replace")
        # Some relays always stream, and call it JSON or plain text.
        if events and response.status_code == 200 and (found := _EVENT.findall(text)):
            any(events.add(_parse(data)) for data in found)
            return _gathered(events)
        return Answer(response.status_code, _parse(text), _seconds(response.headers), response.content)


def _make_client(server: Server) -> "Client":
    from bot.models.hosted.client import Client

    return Client(server.url, server.key)


async def _read_events(response: "Response", events: Events, deadline: asyncio.Timeout) -> None:
    """Reads past the answer's end, since only a response that was read whole leaves its connection open."""
    import httpx2

    async for event in httpx2.EventSource(response):
        was_whole = events.is_whole
        if events.add(_parse(event.data)):
            return
        if events.is_whole and not was_whole and not deadline.expired():
            deadline.reschedule(asyncio.get_running_loop().time() + TRAILER_SECONDS)


def _gathered(events: Events | None) -> Answer:
    """A stream can be cut with no error, so only its own last event shows that it is whole."""
    return Answer(200, events.body) if events and events.is_whole else Answer(0)


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _seconds(headers: Any) -> float:
    try:
        return max(0.0, float(headers.get("retry-after", 0)))
    except ValueError:
        return 0
