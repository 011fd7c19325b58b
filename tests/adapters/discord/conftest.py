import pytest

from adapters.pacing import DraftPacer
from tests.support.discord_server import DiscordServer
from tests.support.discord_sim import NotingHarness, simulated


@pytest.fixture
async def sim():
    """No privileged intent."""
    async with simulated(NotingHarness()) as made:
        yield made


@pytest.fixture
async def open_sim():
    """With the Message Content intent."""
    async with simulated(NotingHarness(), reads_messages=True) as made:
        yield made


@pytest.fixture
def unpaced(monkeypatch):
    async def take(_self, _chat):
        pass

    monkeypatch.setattr(DraftPacer, "take", take)


@pytest.fixture
async def server():
    async with DiscordServer() as running:
        yield running
