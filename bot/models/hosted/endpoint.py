"""One reused connection pool to one OpenAI-compatible server."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from bot.models.base import ModelError

if TYPE_CHECKING:
    from openai import AsyncOpenAI

CONNECT_SECONDS = 5
MAX_CONNECTIONS = 1000


@dataclass(frozen=True)
class Server:
    """Where a model is, and what to tell the operator to check when it fails."""

    url: str
    key: str = field(repr=False)
    model: str
    url_setting: str = "OPENAI_BASE_URL"
    key_setting: str = "OPENAI_API_KEY"
    model_setting: str = "MOODRING_MODEL"
    use_proxy: bool = True


@dataclass(frozen=True)
class Answer:
    status: int
    """0 when the connection failed or was cut."""
    body: Any = None
    """Parsed JSON, or else the text."""
    retry_after: float = 0


class Endpoint:
    def __init__(self, server: Server, seconds: float) -> None:
        self.server = server
        self._seconds = seconds
        self._client: AsyncOpenAI | None = None
        self._loading = asyncio.Lock()

    async def load(self) -> "AsyncOpenAI":
        """Importing the SDK is the slowest part of starting, so it happens in a thread and only once."""
        async with self._loading:
            if self._client is None:
                self._client = await asyncio.to_thread(self._make_client)
            return self._client

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def ask(self, path: str, body: dict[str, Any] | None = None) -> Answer:
        """POST a body, or GET without one. Plain JSON both ways skips the SDK's slow typed layer."""
        if body is None:
            return await self._request("get", path)
        return await self._request("post", path, content=json.dumps(body).encode())

    async def upload(self, path: str, fields: dict[str, str], filename: str, content: bytes) -> Answer:
        """POST a form with one file."""
        as_form = {"headers": {"Content-Type": "multipart/form-data"}}
        return await self._request(
            "post", path, body=fields, files=[("file", (filename, content))], options=as_form
        )

    async def _request(self, method: Literal["get", "post"], path: str, **arguments: Any) -> Answer:
        client = self._client or await self.load()
        import aiohttp
        import httpx2
        import openai

        try:
            async with asyncio.timeout(self._seconds):
                response = await getattr(client, method)(path, cast_to=httpx2.Response, **arguments)
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError):
            return Answer(0)
        except TimeoutError:
            raise ModelError(
                f"The model gave no answer in {self._seconds:g} seconds. "
                "Use a faster model, or raise MOODRING_TURN_SECONDS."
            ) from None
        return Answer(response.status_code, _parse(response.content), _seconds(response.headers))

    def _make_client(self) -> "AsyncOpenAI":
        import httpx2
        import openai

        return openai.AsyncOpenAI(
            base_url=self.server.url,
            # Given no key, the SDK would send this server the one in the environment.
            api_key=self.server.key or "none",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            # The default pool scans every connection for every request.
            http_client=openai.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=MAX_CONNECTIONS, keepalive_expiry=30),
                trust_env=self.server.use_proxy,
            ),
        )


def _parse(content: bytes) -> Any:
    text = content.decode(errors="replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _seconds(headers: Any) -> float:
    try:
        return max(0.0, float(headers.get("retry-after", 0)))
    except ValueError:
        return 0
