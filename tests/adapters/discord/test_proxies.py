"""discord.py over real TLS, through real proxies. Only the proxy can resolve the made-up hosts."""

import asyncio
import ssl

import certifi
import pytest
from aiohttp import web

from adapters.discord.doctor import check
from bot.core.connector import trusted_certificates
from bot.core.messages import Attachment, TryLaterError
from tests.adapters.discord.test_platform import no_pauses, running, send  # noqa: F401
from tests.support.discord_server import BOT_ID, RESUME, answer
from tests.support.proxies import LOGIN, ProxyServer

pytestmark = pytest.mark.timeout(60)


@pytest.fixture(params=["http", "socks5"])
async def proxy(request, authority, monkeypatch):
    async with ProxyServer(request.param, LOGIN, authority) as made:
        monkeypatch.setenv("HTTPS_PROXY", made.url)
        monkeypatch.setenv("SSL_CERT_FILE", authority.file)
        yield made


@pytest.fixture
def settings(server, proxy):
    server.resume_url = proxy.publish(server.resume_url, "resume")
    return server.settings(
        discord_api_url=proxy.publish(f"http://{server.host}/api/v10", "api"),
        discord_gateway_url=proxy.publish(f"ws://{server.host}/gateway", "gateway"),
    )


async def test_every_kind_of_request_goes_through_the_proxy(server, proxy, settings):
    server.faults["77"] = [answer({"id": "77", "type": 1, "token": "hook-token"})]
    server.faults["cat.png"] = [web.Response(body=b"a cat")]
    picture = Attachment("picture", proxy.publish(f"http://{server.host}/api/v10/cat.png", "cdn"))
    async with running(settings) as harness:
        await server.greetings.get()
        await server.dm("hello")
        await harness.has_heard.wait()
        assert await send(harness)
        assert await send(harness, handle="press:its-token")
        server.faults["@original"] = [answer({"message": "Unknown Message", "code": 10008}, 404)]
        assert await send(harness, handle="shown:its-token")
        await (await harness.outlet._webhooks.with_id(77, 1)).send("As a persona.")
        assert await harness.outlet.fetch(picture, 100) == b"a cat"
    for path in (f"{BOT_ID}/its-token", f"{BOT_ID}/its-token/messages/@original", "77/hook-token"):
        assert f"/api/v10/webhooks/{path}".encode() in proxy.received
    assert {host.partition(".")[0] for host in proxy.asked} == {"api", "gateway", "cdn"}


@pytest.mark.parametrize("shards", ["", "0/1"])
async def test_an_outage_of_the_proxy_is_named_and_outlasted(server, proxy, settings, caplog, shards):
    async with running(settings.model_copy(update={"discord_shards": shards})) as harness:
        await server.greetings.get()
        proxy.login = ("ann", "changed")
        proxy.hang_up()
        while "Cannot reach Discord" not in caplog.text:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        with pytest.raises(TryLaterError, match="refused the user name and password"):
            await send(harness)
        proxy.login = LOGIN
        assert (await server.greetings.get())["op"] == RESUME or shards
        assert await send(harness)
    assert f"The proxy at {proxy.address} (HTTPS_PROXY) refused" in caplog.text
    assert "w0rd" not in caplog.text


async def test_doctor_names_the_proxy(proxy, settings, monkeypatch):
    assert (await check(settings))[0].verdict == "ok"
    monkeypatch.setenv("HTTPS_PROXY", proxy.url_with(None))
    [finding] = await check(settings)
    assert (finding.verdict, "asks for a login" in finding.text) == ("problem", True)


async def test_certifi_is_trusted_where_the_system_has_no_certificates(server, authority, monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    assert trusted_certificates().cert_store_stats()["x509_ca"] > 50
    async with ProxyServer(authority=authority) as front:
        port = await front.behind_tls(int(server.host.partition(":")[2]))
        settings = server.settings(discord_api_url=f"https://127.0.0.1:{port}/api/v10")
        assert "SSL_CERT_FILE" in (await check(settings))[0].text
        monkeypatch.setattr(certifi, "where", lambda: authority.file)
        assert (await check(settings))[0].verdict == "ok"
