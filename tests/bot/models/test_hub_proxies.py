"""How a download explains a proxy's failure. `tests/processes` has the downloads that succeed."""

import asyncio

import pytest
from huggingface_hub import close_session, constants

from bot.core.errors import SetupError
from bot.models.weights import hub
from tests.support.model_server import ModelServer
from tests.support.proxies import LOGIN, ProxyServer


@pytest.mark.parametrize(("scheme", "other"), [("http", "socks5"), ("socks5", "http")])
async def test_each_failure_of_a_proxy_is_named(authority, monkeypatch, scheme, other):
    async def explained(proxy_url, endpoint):
        monkeypatch.setenv("ALL_PROXY", proxy_url)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        with pytest.raises(SetupError) as caught:
            await asyncio.to_thread(hub.list_files, "some/model")
        assert "w0rd" not in str(caught.value)
        return str(caught.value)

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    async with ModelServer() as server, ProxyServer(scheme, LOGIN, authority) as proxy:
        secure, plain = proxy.publish(server.url), proxy.publish(server.url, tls=False)
        for url in (secure, plain):
            assert "refused the user name" in await explained(proxy.url_with(("ann", "wrong-w0rd")), url)
            assert "asks for a login" in await explained(proxy.url_with(None), url)
        assert "set SSL_CERT_FILE" in await explained(proxy.url, secure)
        assert "not connect to no.moodring.test" in await explained(proxy.url, "https://no.moodring.test")
        assert f"start with {scheme}://" in await explained(proxy.url.replace(scheme, other), secure)
        assert "not supported" in await explained(proxy.url.replace(scheme, "ftp"), secure)
        proxy.is_mute = True
        monkeypatch.setattr(hub, "LOOKUP_SECONDS", 0.05)
        assert "gave no working connection" in await explained(proxy.url, secure)
        monkeypatch.setattr(hub, "LOOKUP_SECONDS", 10)
    assert "cannot be reached" in await explained(proxy.url, secure)
    close_session()
