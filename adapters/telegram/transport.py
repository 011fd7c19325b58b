"""python-telegram-bot's requests over aiohttp.

Its own httpx pool costs several times the CPU for each call, and slows down as the queue grows.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
from telegram.error import BadRequest, NetworkError
from telegram.request import BaseRequest, RequestData

from bot.core.connector import Connector, ProxyError, trusted_certificates

_CONNECT_SECONDS = 10
_READ_SECONDS = 20
_TOTAL_SECONDS = 120
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class StoppedAtProxyError(NetworkError):
    """A `ProxyError`, in a type that the library lets through."""


class Transport(BaseRequest):
    def __init__(self, server: str, connections: int) -> None:
        self._server = server
        self._connections = connections
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return _READ_SECONDS

    async def initialize(self) -> None:
        trust = await asyncio.to_thread(trusted_certificates) if self._server.startswith("https") else None
        self._session = aiohttp.ClientSession(
            connector=Connector(trust, limit=self._connections), cookie_jar=aiohttp.DummyCookieJar()
        )

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        seconds = read_timeout if isinstance(read_timeout, int | float) else _READ_SECONDS
        async with self._response(method, url, seconds, **_body(request_data)) as response:
            return response.status, await response.read()

    async def download(self, url: str, max_bytes: int) -> bytes:
        """Stops reading soon after `max_bytes`, so the caller can tell that there was more."""
        content = bytearray()
        async with self._response("GET", url, _READ_SECONDS) as response:
            if not response.ok:
                error = BadRequest if response.status in (400, 403, 404) else NetworkError
                raise error(f"The download failed with status {response.status}")
            while len(content) <= max_bytes and (chunk := await response.content.readany()):
                content += chunk
        return bytes(content)

    @asynccontextmanager
    async def _response(
        self, method: str, url: str, seconds: float, **body: Any
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        if not self._session:
            raise NetworkError("Not connected")
        timeout = aiohttp.ClientTimeout(_TOTAL_SECONDS, sock_connect=_CONNECT_SECONDS, sock_read=seconds)
        try:
            async with self._session.request(method, url, timeout=timeout, **body) as response:
                yield response
        except ProxyError as error:
            raise StoppedAtProxyError(str(error)) from None
        except TimeoutError:
            raise NetworkError("No answer in time") from None
        except aiohttp.ClientConnectorError as error:
            raise NetworkError(f"Cannot connect to {error.host}: {type(error.os_error).__name__}") from None
        except aiohttp.ClientError as error:
            # The error's own text may quote the address, which holds the token.
            raise NetworkError(f"The connection failed: {type(error).__name__}") from None


def _body(request: RequestData | None) -> dict[str, Any]:
    if request is None:
        return {}
    if not request.contains_files:
        return {"data": request.url_encoded_parameters().encode(), "headers": _FORM}
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, content, media_type) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=media_type)
    return {"data": form}
