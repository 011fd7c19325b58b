import asyncio

import pytest

from adapters.telegram.admins import TRUST_NO_SECONDS, TRUST_YES_SECONDS, Admins
from adapters.telegram.client import Client
from adapters.telegram.retrying import ProblemLog
from bot.core.settings import Settings
from tests.support.fakes import FakeClock

GROUP = "-100"


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
async def admins(telegram, clock):
    telegram.admins = {1, 7}
    client = Client(Settings(**telegram.settings()))
    await client.connect()
    yield Admins(client, ProblemLog(), clock)
    await client.disconnect()


async def crowd(admins):
    verdicts = await asyncio.gather(*(admins.includes(GROUP, str(number)) for number in range(200)))
    return [number for number, is_admin in enumerate(verdicts) if is_admin]


async def test_a_crowd_causes_one_call(telegram, admins):
    assert await crowd(admins) == await crowd(admins) == [1, 7]
    assert len(telegram.called("getChatAdministrators")) == 1


async def test_a_failure_costs_one_call_and_is_soon_forgotten(telegram, admins, clock):
    telegram.fail("getChatAdministrators", 502)
    assert await crowd(admins) == []
    clock.advance(TRUST_NO_SECONDS)
    assert await crowd(admins) == [1, 7]
    assert len(telegram.called("getChatAdministrators")) == 2


@pytest.mark.parametrize("is_reachable", [True, False])
async def test_a_demoted_admin_soon_loses_their_power(telegram, admins, clock, is_reachable):
    assert await admins.includes(GROUP, "7")
    telegram.admins = {1}
    telegram.fail("getChatAdministrators", 502, times=0 if is_reachable else 1)
    clock.advance(TRUST_YES_SECONDS)
    assert not await admins.includes(GROUP, "7")


async def test_a_new_admin_soon_gains_it(telegram, admins, clock):
    assert not await admins.includes(GROUP, "8")
    telegram.admins.add(8)
    clock.advance(TRUST_NO_SECONDS)
    assert await admins.includes(GROUP, "8")


async def test_each_group_has_its_own_list_and_old_ones_are_dropped(telegram, admins, clock):
    assert await admins.includes(GROUP, "7")
    telegram.admins = {1}
    assert not await admins.includes("-200", "7")
    clock.advance(2 * TRUST_YES_SECONDS)
    await admins.includes("-300", "7")
    assert list(admins._lists) == ["-300"]
