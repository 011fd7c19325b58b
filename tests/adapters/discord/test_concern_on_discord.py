"""The private line for slang, through simcord and the real discord.py."""

import pytest

from tests.support.discord_sim import simulated
from tests.support.fakes import appraisal

SLANG = "kms lol I lost my 50/50"


@pytest.fixture
async def sim(make_world):
    world = await make_world(connected=False)
    world.model.appraisals.append(appraisal("frustrated", crisis=False))
    async with simulated(world.harness) as made:
        world.clock.now = made.env.now().timestamp()
        made.world = world
        yield made


async def test_after_a_mention_it_goes_to_their_dm(sim):
    await sim.sam.send(sim.general, f"{sim.bot.mention} {SLANG}")
    await sim.world.harness.lanes.resume()
    await sim.world.harness.idle()
    assert ["988" in each.content for each in sim.said()] == [False]
    assert ["988" in each.content for each in sim.said(sim.sam.user.dm_channel)] == [True]


async def test_after_a_slash_command_only_they_see_it(sim):
    await sim.sam.slash(sim.general, "chat", text=SLANG)
    await sim.world.harness.idle()
    assert ["988" in each.content for each in sim.said(viewer=sim.sam)] == [False, True]
    assert ["988" in each.content for each in sim.said(viewer=sim.join("Lee"))] == [False]
