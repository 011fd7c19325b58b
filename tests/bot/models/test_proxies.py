"""Model calls through real proxies on loopback."""

import base64

import pytest

from bot.models.base import ModelError
from bot.models.hosted.context_size import ask_context_size
from bot.models.hosted.endpoint import Endpoint, Server
from tests.support.model_server import ModelServer
from tests.support.proxies import LOGIN, ProxyServer

KINDS = ["http", "socks5"]


async def ask(url):
    endpoint = Endpoint(Server(url, "key", "m"), 60)
    try:
        return await endpoint.ask("/chat/completions", {"messages": []})
    finally:
        await endpoint.close()


async def failure(url):
    with pytest.raises(ModelError) as caught:
        await ask(url)
    assert "w0rd" not in str(caught.value)
    return str(caught.value)


@pytest.fixture
async def model():
    async with ModelServer() as server:
        yield server


@pytest.mark.parametrize("tls", [True, False])
@pytest.mark.parametrize("login", [None, LOGIN])
@pytest.mark.parametrize("scheme", ["http", "https", "socks", "socks5", "socks5h"])
async def test_a_model_is_reached_through_each_kind(model, authority, monkeypatch, scheme, login, tls):
    model.pages["/props"] = {"default_generation_settings": {"n_ctx": 8192}}
    async with ProxyServer(scheme, login, authority) as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        monkeypatch.setenv("SSL_CERT_FILE", authority.file)
        url = proxy.publish(model.url, tls=tls)
        assert (await ask(url)).status == 200
        assert (await ask_context_size(Server(url, "key", "m"), "m")).tokens == 8192
    assert model.keys == ["Bearer key"]
    assert not tls or base64.b64encode(":".join(LOGIN).encode()) not in proxy.received


@pytest.mark.parametrize("scheme", KINDS)
async def test_calls_share_one_tunnel(model, authority, monkeypatch, scheme):
    async with ProxyServer(scheme, LOGIN, authority) as proxy:
        monkeypatch.setenv("https_proxy", proxy.url)
        monkeypatch.setenv("SSL_CERT_FILE", authority.file)
        endpoint = Endpoint(Server(proxy.publish(model.url), "", "m"), 60)
        answers = [await endpoint.ask("/chat/completions", {"messages": []}) for _ in range(3)]
        await endpoint.close()
    assert [answer.status for answer in answers] == [200] * 3
    assert len(proxy.asked) == 1


@pytest.mark.parametrize("value", ["http://{}", "socks://{}", "ftp://{}"])
async def test_loopback_goes_direct(model, monkeypatch, value):
    model.pages["/props"] = {"default_generation_settings": {"n_ctx": 8192}}
    async with ProxyServer() as proxy:
        for name in ("HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, value.format(proxy.address))
        assert (await ask(model.url)).status == 200
        assert (await ask_context_size(Server(model.url, "", "m"), "m")).tokens == 8192


@pytest.mark.parametrize("tls", [True, False])
@pytest.mark.parametrize("scheme", KINDS)
async def test_a_refused_login_is_named(model, authority, monkeypatch, scheme, tls):
    async with ProxyServer(scheme, LOGIN, authority) as proxy:
        url = proxy.publish(model.url, tls=tls)
        monkeypatch.setenv("ALL_PROXY", proxy.url_with(("ann", "wrong-w0rd")))
        assert f"proxy at {proxy.address} (ALL_PROXY) refused the user name" in await failure(url)
        monkeypatch.setenv("ALL_PROXY", proxy.url_with(None))
        assert "asks for a login" in await failure(url)
        assert await ask_context_size(Server(url, "", "m"), "m") is None


@pytest.mark.parametrize(("scheme", "other"), [KINDS, KINDS[::-1]])
async def test_each_failure_of_a_proxy_is_named(model, authority, monkeypatch, scheme, other):
    async def explained(proxy_url, url):
        monkeypatch.setenv("HTTPS_PROXY", proxy_url)
        assert await ask_context_size(Server(url, "", "m"), "m") is None
        return await failure(url)

    async with ProxyServer(scheme, LOGIN, authority) as proxy:
        url = proxy.publish(model.url)
        assert "set SSL_CERT_FILE" in await explained(proxy.url, url)
        assert "not connect to no.moodring.test" in await explained(proxy.url, "https://no.moodring.test/v1")
        assert f"start with {scheme}://" in await explained(proxy.url.replace(scheme, other), url)
        assert "not supported" in await explained(proxy.url.replace(scheme, "ftp"), url)
    assert "cannot be reached" in await explained(proxy.url, url)
    assert not model.requests
