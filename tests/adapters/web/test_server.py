import signal
import socket

import httpx
import pytest

from adapters.web.server import serve_dashboard
from bot.commands.mood_card.palette import MOOD_COLOURS
from bot.core.errors import SetupError
from tests.support.dashboard import TOKEN, free_port, running_dashboard


async def test_it_serves_until_cancelled_and_leaves_signals_alone(make_world):
    world = await make_world(admin_token=TOKEN, admin_port=free_port())
    handler = signal.getsignal(signal.SIGTERM)
    for _ in range(2):  # the port is free again at once
        async with httpx.AsyncClient(trust_env=False) as client, running_dashboard(world.services) as address:
            assert (await client.get(f"{address}/healthz")).status_code == 200
            assert signal.getsignal(signal.SIGTERM) is handler


@pytest.mark.parametrize(("token", "cause"), [("", "not set"), ("hunter2", "too short")])
async def test_a_weak_token_is_refused(make_world, token, cause):
    world = await make_world(admin_token=token, admin_port=free_port())
    with pytest.raises(SetupError, match=f"MOODRING_ADMIN_TOKEN is {cause}"):
        await serve_dashboard(world.services)


async def test_a_busy_port_is_explained(make_world):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        world = await make_world(admin_token=TOKEN, admin_port=taken.getsockname()[1])
        with pytest.raises(SetupError, match=r"in use.*MOODRING_ADMIN_PORT"):
            await serve_dashboard(world.services)


async def test_the_bands_have_the_colours_of_the_mood_card(stranger):
    style = (await stranger.get("/sign-in/style.css")).text
    assert all(f".{mood} {{ --mood: {colour}; }}" in style for mood, colour in MOOD_COLOURS.items())
