import pytest

from tests.support.discord_server import DiscordServer
from tests.support.discord_world import NotingHarness, discord_world


@pytest.fixture
async def world():
    """No privileged intent."""
    async with discord_world(NotingHarness()) as made:
        yield made


@pytest.fixture
async def open_world():
    """With the Message Content intent."""
    async with discord_world(NotingHarness(), reads_messages=True) as made:
        yield made


@pytest.fixture
async def server():
    async with DiscordServer() as running:
        yield running
