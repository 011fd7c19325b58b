import asyncio

import pytest

from adapters.telegram.admins import Admins
from adapters.telegram.client import Client
from adapters.telegram.retrying import ProblemLog
from bot.core.settings import Settings

GROUP = "-100"


@pytest.fixture
async def admins(telegram):
    telegram.admins = {1, 7}
    client = Client(Settings(**telegram.settings()))
    await client.connect()
    yield Admins(client, ProblemLog())
    await client.disconnect()


async def crowd(admins):
    verdicts = await asyncio.gather(*(admins.includes(GROUP, str(number)) for number in range(200)))
    return [number for number, is_admin in enumerate(verdicts) if is_admin]


async def test_a_crowd_shares_its_calls(telegram, admins):
    assert await crowd(admins) == [1, 7]
    assert len(telegram.called("getChatAdministrators")) == 2


async def test_a_failure_means_no_and_is_not_remembered(telegram, admins):
    telegram.fail("getChatAdministrators", 502)
    assert [await admins.includes(GROUP, "7") for _ in range(2)] == [False, True]


async def test_a_change_of_rank_counts_at_once(telegram, admins):
    assert await crowd(admins) == [1, 7]
    telegram.admins = {1, 8}
    assert await crowd(admins) == [1, 8]
