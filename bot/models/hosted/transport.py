"""The OpenAI SDK's requests over our aiohttp connector.

The SDK's default pool scans every connection for every request, and its aiohttp client has no SOCKS.
"""

import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

import aiohttp
import httpx2
from yarl import URL

from bot.core.connector import Connector, ProxyError

MAX_CONNECTIONS = 1000
KEEP_ALIVE_SECONDS = 30
TIMEOUT = aiohttp.ClientTimeout(sock_connect=5)


class Transport(httpx2.AsyncBaseTransport):
    def __init__(self, trust: ssl.SSLContext) -> None:
        self._trust = trust
        self._session: aiohttp.ClientSession | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        with _as_httpx_errors():
            with suppress(ProxyError):  # The server got nothing, so a second try cannot be billed twice.
                return await self._send(request)
            return await self._send(request)

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        if self._session is None:  # It needs the running loop, and the client is made in a thread.
            pool = Connector(self._trust, limit=MAX_CONNECTIONS, keepalive_timeout=KEEP_ALIVE_SECONDS)
            self._session = aiohttp.ClientSession(
                connector=pool, cookie_jar=aiohttp.DummyCookieJar(), timeout=TIMEOUT, auto_decompress=False
            )
        response = await self._session.request(
            request.method,
            URL(str(request.url), encoded=True),
            headers=request.headers.multi_items(),
            data=await request.aread() or None,
            allow_redirects=False,
        )
        return httpx2.Response(response.status, headers=response.raw_headers, stream=_Body(response))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            async for chunk in self._response.content.iter_any():
                yield chunk

    async def aclose(self) -> None:
        self._response.release()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    try:
        yield
    except ProxyError as error:
        raise httpx2.ProxyError(str(error)) from None
    except aiohttp.ClientError as error:
        raise httpx2.NetworkError(type(error).__name__) from error
