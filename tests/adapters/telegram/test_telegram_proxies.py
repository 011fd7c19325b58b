"""python-telegram-bot over real TLS, through real proxies."""

import pytest

from adapters.telegram.client import Client
from adapters.telegram.doctor import check
from adapters.telegram.retrying import ProblemLog
from bot.core import connector
from bot.core.messages import TryLaterError
from bot.core.settings import Settings
from tests.support.proxies import LOGIN, ProxyServer
from tests.support.telegram_server import TelegramServer


@pytest.fixture(params=["http", "https", "socks5"])
async def proxy(request, authority, monkeypatch):
    async with TelegramServer() as telegram, ProxyServer(request.param, LOGIN, authority) as made:
        monkeypatch.setenv("https_proxy", made.url)
        monkeypatch.setenv("SSL_CERT_FILE", authority.file)
        made.telegram = telegram
        made.settings = Settings(**telegram.settings() | {"telegram_api_url": made.publish(telegram.url)})
        yield made


async def test_polls_and_downloads_go_through_the_proxy(proxy):
    client, content = Client(proxy.settings), bytes(range(256)) * 4000
    proxy.telegram.says(1, "hello")
    await client.connect()
    [update] = await client.raw_updates(None)
    downloaded = await client.download(proxy.telegram.file(content)["file_id"], len(content))
    await client.disconnect()
    assert (update["message"]["text"], downloaded) == ("hello", content)


@pytest.mark.parametrize("status", ["407 Proxy Authentication Required", "401 Unauthorized"])
async def test_doctor_and_the_log_name_the_proxy(proxy, monkeypatch, caplog, status):
    proxy.login_refusal = status
    monkeypatch.setenv("https_proxy", proxy.url_with(("ann", "wrong-w0rd")))
    [finding] = await check(proxy.settings)
    client = Client(proxy.settings)
    with pytest.raises(TryLaterError) as caught:
        await client.connect()
    await client.disconnect()
    ProblemLog().unreachable(caught.value)
    for text in (finding.text, caplog.text):
        assert f"The proxy at {proxy.address} (https_proxy) refused the user name and password" in text
        assert "w0rd" not in text


async def test_a_proxy_that_never_answers_is_given_up_on(proxy, monkeypatch):
    monkeypatch.setattr(connector, "PROXY_SECONDS", 0.05)
    proxy.is_mute = True
    [finding] = await check(proxy.settings)
    assert "gave no working connection" in finding.text
