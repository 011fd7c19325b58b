"""The aiohttp connector behind Discord, Telegram and the models. It sends each host through its proxy.

The choice is made here, below the session, so that no call of a library can miss it.
"""

import asyncio
import base64
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from http import HTTPStatus
from typing import Any, Self

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from aiohttp.tracing import Trace
from yarl import URL

from bot.core.errors import SetupError
from bot.core.proxies import Proxy, proxy_for

PROXY_SECONDS = 15
"""For the proxy's handshake and the TLS handshake after it. aiohttp would wait for ever."""


class ProxyError(aiohttp.ClientConnectionError):
    """The request did not get past the proxy. The message names the cause and the fix, and no password."""


def trusted_certificates() -> ssl.SSLContext:
    """The system's, or SSL_CERT_FILE, and certifi's: Python from python.org sees no others on macOS."""
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    context.set_alpn_protocols(["http/1.1"])
    return context


class Connector(aiohttp.TCPConnector):
    def __init__(self, trust: ssl.SSLContext | None, **options: Any) -> None:
        """With no `trust`, it uses aiohttp's own, which costs no memory."""
        super().__init__(ssl=trust or True, **options)
        self._trust = trust
        # aiohttp's `trust_env` would look the proxy up in a thread for every request.
        self._proxy_for = lru_cache(64)(_proxy_for)

    async def connect(
        self,
        req: aiohttp.ClientRequest,
        traces: list[Trace],
        timeout: aiohttp.ClientTimeout,  # noqa: ASYNC109
    ) -> Connection:
        proxy = self._proxy_of(req)
        if proxy and not proxy.is_socks:
            _send_through(proxy, req)
        return await super().connect(req, traces, timeout)

    async def _create_connection(
        self,
        req: aiohttp.ClientRequest,
        traces: list[Trace],
        timeout: aiohttp.ClientTimeout,  # noqa: ASYNC109
    ) -> ResponseHandler:
        if not (proxy := self._proxy_of(req)):
            return await super()._create_connection(req, traces, timeout)
        with _explaining(proxy, req.url.host or ""):
            async with asyncio.timeout(PROXY_SECONDS):
                if proxy.is_socks:
                    return await self._through_socks(proxy, req)
                return await super()._create_connection(req, traces, timeout)

    def _proxy_of(self, request: aiohttp.ClientRequest) -> Proxy | None:
        return self._proxy_for(request.url.scheme, request.url.host_port_subcomponent)

    async def _through_socks(self, proxy: Proxy, request: aiohttp.ClientRequest) -> ResponseHandler:
        import python_socks
        from python_socks.async_.asyncio import Proxy as Socks

        host, loop = request.url.raw_host or "", asyncio.get_running_loop()
        socks = Socks(python_socks.ProxyType.SOCKS5, proxy.host, proxy.port, proxy.user, proxy.password, True)
        try:
            tunnel = await socks.connect(host, request.url.port or 0)
        except python_socks.ProxyConnectionError:
            raise ProxyError(proxy.unreachable()) from None
        except python_socks.ProxyError as error:
            if "authentication" in str(error).lower():
                raise ProxyError(proxy.refused_login()) from None
            if error.error_code:
                raise ProxyError(proxy.refused(host, f"SOCKS error {error.error_code:d}")) from None
            raise ProxyError(proxy.broke_off(host)) from None
        tls: dict[str, Any] = (
            {"ssl": self._trust or True, "server_hostname": host} if request.is_ssl() else {}
        )
        _, protocol = await loop.create_connection(lambda: ResponseHandler(loop), sock=tunnel, **tls)
        return protocol


def _proxy_for(scheme: str, address: str | None) -> Proxy | None:
    try:
        return proxy_for(f"{scheme}://{address}")
    except SetupError as error:
        raise ProxyError(str(error)) from None


def _send_through(proxy: Proxy, request: aiohttp.ClientRequest) -> None:
    login = base64.b64encode(f"{proxy.user}:{proxy.password}".encode()).decode()
    headers = {"Proxy-Authorization": f"Basic {login}"} if proxy.user else {}
    address = URL(f"{proxy.scheme}://{proxy.address}")
    if request.is_ssl():  # The login goes with CONNECT, and must not reach the server.
        request.update_proxy(address, None, headers)
    else:
        request.update_proxy(address, None, None)
        request.headers.update(headers)
        request.response_class = _ForwardedResponse


class _ForwardedResponse(aiohttp.ClientResponse):
    """Without TLS there is no tunnel, so the proxy's refusal comes as if it were the server's answer."""

    async def start(self, connection: Connection) -> Self:
        await super().start(connection)
        if self.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED and (proxy := proxy_for(str(self.url))):
            raise ProxyError(proxy.refused_login())
        return self


@contextmanager
def _explaining(proxy: Proxy, host: str) -> Iterator[None]:
    try:
        yield
    except ProxyError:
        raise
    except ssl.SSLCertVerificationError:  # aiohttp's certificate error is one too
        raise ProxyError(proxy.untrusted(host)) from None
    except aiohttp.ClientProxyConnectionError:
        raise ProxyError(proxy.unreachable()) from None
    except aiohttp.ClientHttpProxyError as error:
        # Tinyproxy answers a wrong password with 401.
        if error.status in (HTTPStatus.PROXY_AUTHENTICATION_REQUIRED, HTTPStatus.UNAUTHORIZED):
            raise ProxyError(proxy.refused_login()) from None
        raise ProxyError(proxy.refused(host, f"HTTP {error.status}")) from None
    except (aiohttp.ClientError, OSError):
        raise ProxyError(proxy.broke_off(host)) from None
