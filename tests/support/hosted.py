"""A `HostedModel` on a loopback server."""

from contextlib import asynccontextmanager

from bot.models.base import Profile
from bot.models.hosted.endpoint import Endpoint, Server
from bot.models.hosted.model import HostedModel
from tests.support.model_server import ModelServer

KEY = "sk-very-secret"


@asynccontextmanager
async def hosted(*script, seconds=60, name="m", **options):
    async def note_wait(wait):
        server.waits.append(wait)

    async with ModelServer(*script) as server:
        server.waits = []
        endpoint = Endpoint(Server(server.url, KEY, "m"), seconds)
        yield HostedModel(endpoint, Profile(name, 4096, can_see=True), sleep=note_wait, **options), server
        await endpoint.close()
