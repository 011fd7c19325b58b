"""Real processes that find their proxy, certificate and mirror in `.env` alone."""

import asyncio
import sys

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.discord_server import TOKEN, DiscordServer
from tests.support.processes import deployed
from tests.support.proxies import LOGIN, ProxyServer

WEIGHTS = bytes(range(256)) * 1000
DOWNLOAD = """
import sys
from bot.core.errors import SetupError
from bot.core.settings import load_settings
from bot.models.weights import hub

load_settings()
try:
    print((hub.download("some/model", ["weights"], quietly=True) / "weights").stat().st_size)
except SetupError as error:
    print(error)
"""


def write_env(folder, **variables):
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))


@pytest.mark.parametrize("scheme", ["http", "socks"])
async def test_serve_talks_on_both_platforms_through_the_proxy(tmp_path, authority, scheme):
    async with (
        ProxyServer(scheme, LOGIN, authority) as proxy,
        DiscordServer() as discord,
        deployed(tmp_path) as deployment,
    ):
        write_env(
            tmp_path,
            all_proxy=proxy.url,
            SSL_CERT_FILE=authority.file,
            MOODRING_ALLOWED_USER="111",
            DISCORD_TOKEN=TOKEN,
            MOODRING_DISCORD_API_URL=proxy.publish(f"http://{discord.host}/api/v10", "discord"),
            MOODRING_DISCORD_GATEWAY_URL=proxy.publish(f"ws://{discord.host}/gateway", "gateway"),
        )
        process = await deployment.serve(
            MOODRING_TELEGRAM_API_URL=proxy.publish(deployment.telegram.url, "telegram"),
            OPENAI_BASE_URL=proxy.publish(deployment.model.url, "model"),
            MOODRING_LOG_LEVEL="debug",
        )
        await process.logged("Connected to Discord")
        deployment.telegram.says(1, "hello")
        assert "Heard" in await deployment.reply(1)
        await discord.dm("hello")
        while "Heard" not in (await asyncio.wait_for(discord.posted.get(), 60))["content"]:
            pass
    assert {host.partition(".")[0] for host in proxy.asked} == {"discord", "gateway", "telegram", "model"}
    assert "MOODRING_ALLOWED_USER is not a setting. Did you mean MOODRING_ALLOWED_USERS?" in process.log
    assert (process.log.count("WARNING"), "w0rd" in process.log) == (1, False)


@pytest.fixture
async def mirror():
    """Like the hub, it redirects to another host for the bytes, and offers Xet when `offers_xet` is set."""

    async def describe(request):
        server.tokens.append(request.headers.get("Authorization"))
        headers = {"X-Repo-Commit": "0" * 40, "X-Linked-Etag": "a" * 64, "X-Linked-Size": str(len(WEIGHTS))}
        if server.offers_xet:
            headers |= {"X-Xet-Hash": "b" * 64, "X-Xet-Refresh-Route": str(server.make_url("/no-xet"))}
        raise web.HTTPFound(server.files_url, headers=headers)

    async def send(_request):
        return web.Response(body=WEIGHTS)

    app = web.Application()
    app.add_routes([web.get("/some/model/resolve/main/weights", describe), web.get("/file", send)])
    async with TestServer(app) as server:
        server.url = f"http://127.0.0.1:{server.port}"
        server.files_url, server.offers_xet, server.tokens = f"{server.url}/file", False, []
        yield server


async def download(folder, **variables):
    write_env(folder, **variables)
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", DOWNLOAD),
        cwd=folder,
        env={"HOME": str(folder)},
        stdout=asyncio.subprocess.PIPE,
    )
    return (await child.communicate())[0].decode().strip()


@pytest.mark.parametrize("scheme", ["http", "socks"])
async def test_a_download_uses_the_mirror_token_and_proxy(tmp_path, authority, mirror, scheme):
    async with ProxyServer(scheme, LOGIN, authority) as proxy:
        mirror.files_url, mirror.offers_xet = proxy.publish(mirror.files_url, "files"), True
        hub = {"HF_ENDPOINT": proxy.publish(mirror.url, "hub"), "HF_TOKEN": "hf_secret"}
        size = await download(tmp_path, ALL_PROXY=proxy.url, SSL_CERT_FILE=authority.file, **hub)
    assert size == str(len(WEIGHTS))
    assert set(proxy.asked) == {"hub.moodring.test", "files.moodring.test"}
    assert set(mirror.tokens) == {"Bearer hf_secret"}


async def test_a_mirror_on_loopback_goes_direct(tmp_path, mirror):
    async with ProxyServer() as proxy:
        assert await download(tmp_path, HTTP_PROXY=proxy.url, HF_ENDPOINT=mirror.url) == str(len(WEIGHTS))


@pytest.mark.parametrize(
    "mistake", [{"HF_ENDPOINT": "127.0.0.1"}, {"HF_HUB_OFFLINE": "1"}, {"HF_HUB_ETAG_TIMEOUT": "soon"}]
)
async def test_a_hub_variable_that_stops_a_download_is_named(tmp_path, mirror, mistake):
    assert " HF_" in " " + await download(tmp_path, **{"HF_ENDPOINT": mirror.url} | mistake)
    assert not mirror.tokens
