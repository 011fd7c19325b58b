from contextlib import AsyncExitStack

import httpx
import pytest

from adapters.web.app import create_app
from tests.support.dashboard import TOKEN


@pytest.fixture
async def world(database_url, make_world):
    return await make_world(database_url=database_url, admin_token=TOKEN)


@pytest.fixture
async def connect():
    """A client of a world's dashboard, with the token unless told otherwise."""
    async with AsyncExitStack() as stack:

        async def make(world, *, token=TOKEN):
            transport = httpx.ASGITransport(create_app(world.services))
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            client = httpx.AsyncClient(transport=transport, base_url="http://dashboard.test", headers=headers)
            return await stack.enter_async_context(client)

        yield make


@pytest.fixture
async def admin(world, connect):
    return await connect(world)


@pytest.fixture
async def stranger(world, connect):
    return await connect(world, token="")
