"""A voice note's upload through a real proxy, over TLS."""

from types import SimpleNamespace

import pytest
from aiohttp import web

from bot.models.speech.transcribers import ServerTranscriber
from tests.support.model_server import ModelServer
from tests.support.proxies import LOGIN, ProxyServer

SOUND = bytes(range(256)) * 2000


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_the_whole_recording_reaches_the_server(authority, monkeypatch, scheme):
    async def transcribe(request):
        with (await request.post())["file"].file as sent:
            return web.json_response({"text": "whole" if sent.read() == SOUND else "damaged"})

    async with ModelServer() as server, ProxyServer(scheme, LOGIN, authority) as proxy:
        server.pages["/v1/audio/transcriptions"] = transcribe
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        monkeypatch.setenv("SSL_CERT_FILE", authority.file)
        transcriber = ServerTranscriber(
            server.settings(openai_base_url=proxy.publish(server.url), transcription_model="ears")
        )
        recording = SimpleNamespace(content=SOUND, format="ogg", seconds=3)
        assert await transcriber.transcribe(recording, lambda _estimate, call: call()) == "whole"
        await transcriber.close()
