"""Makes the hub library's requests follow our proxy rules, redirects to its file servers included."""

import ssl
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus

import httpx2
from huggingface_hub import constants, set_client_factory
from socksio import SOCKSError

from bot.core.errors import SetupError
from bot.core.proxies import Proxy, proxy_for


class ProxyError(httpx2.ConnectError):
    """A kind of error after which the library resumes a download. The message is ours."""


def prepare() -> None:
    """Raises `SetupError` if the settings rule out any download."""
    if constants.HF_HUB_OFFLINE:
        raise SetupError("A model has to be downloaded, but HF_HUB_OFFLINE is set. Remove it for one start.")
    if not constants.ENDPOINT.lower().startswith(("http://", "https://")):
        raise SetupError("HF_ENDPOINT should be a full address, starting with https://.")
    if proxy_for(constants.ENDPOINT):
        # Xet, the faster way to download, makes its own connections, by its own proxy rules.
        constants.HF_HUB_DISABLE_XET = True
    _install()


def proxy_problem(error: BaseException) -> str:
    """What went wrong at the proxy, or nothing."""
    return next((str(each) for each in _causes(error) if isinstance(each, ProxyError)), "")


@cache  # Installing closes the library's client, which another download may be using.
def _install() -> None:
    set_client_factory(
        lambda: httpx2.Client(transport=_Transport(), follow_redirects=True, timeout=None, trust_env=False)
    )


class _Transport(httpx2.BaseTransport):
    def __init__(self) -> None:
        self._pools: dict[Proxy | None, httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        proxy = proxy_for(str(request.url))
        if proxy not in self._pools:
            self._pools[proxy] = httpx2.HTTPTransport(proxy=proxy.url if proxy else None)
        if proxy is None:
            return self._pools[proxy].handle_request(request)
        try:
            response = self._pools[proxy].handle_request(request)
        except (httpx2.TransportError, SOCKSError) as error:
            raise ProxyError(_explain(proxy, request.url.host, error)) from None
        if response.status_code == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            response.close()
            raise ProxyError(proxy.refused_login())
        return response

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()


def _explain(proxy: Proxy, host: str, error: Exception) -> str:
    if isinstance(error, httpx2.ProxyError):
        # Only its text tells what the proxy answered.
        answer = str(error)
        if answer.startswith(("401", "407", "Invalid username", "Requested")):
            return proxy.refused_login()
        return proxy.refused(host, f"HTTP {answer[:3]}" if answer[:3].isdecimal() else "a SOCKS error")
    tls_error = next((each for each in _causes(error) if isinstance(each, ssl.SSLError)), None)
    if isinstance(tls_error, ssl.SSLCertVerificationError):
        return proxy.untrusted(host)
    if isinstance(error, httpx2.ConnectError) and not tls_error:
        return proxy.unreachable()
    return proxy.broke_off(host)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
