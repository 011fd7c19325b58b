"""`/top` and `/vouch` through simcord, the real discord.py and the harness."""

import pytest

from tests.support.discord_sim import simulated
from tests.support.fakes import appraisal


@pytest.fixture
async def sim(make_world):
    world = await make_world(connected=False)
    async with simulated(world.harness) as sim:
        world.clock.now = sim.env.now().timestamp()
        sim.world = world
        yield sim


def visitor(sim, member):
    return sim.world.member(member.name, sim.address(), member_id=str(member.id))


async def test_joining_is_unseen_and_the_board_is_public_and_pings_nobody(sim):
    loud = sim.join("loud", nick=f"@everyone <@{sim.mo.id}>")
    await visitor(sim, loud).starts_at(80)
    await loud.slash(sim.general, "top", action="join")
    assert "same score as in your DMs" in sim.said(viewer=loud)[-1].content
    assert (sim.said(viewer=sim.sam), sim.requests("DELETE")) == ([], [])
    await sim.sam.slash(sim.general, "top", persona="luna")
    (board,) = sim.said(viewer=sim.mo)
    assert "everyone" in board.content
    assert "**+80**" in board.content
    assert ([each.filename for each in board.attachments], sim.pings(board)) == (["top.png"], False)


async def test_a_vouch_names_a_member(sim):
    world = sim.world
    world.clock.advance(days=-5)
    for _ in range(5):
        world.clock.advance(days=1)
        await sim.sam.slash(sim.general, "chat", text="good morning")
    world.model.appraisals.append(appraisal("frustrated", "insult", intensity=3))
    await sim.mo.slash(sim.general, "chat", text="you are useless")
    await visitor(sim, sim.sam).starts_at(70)
    await visitor(sim, sim.mo).starts_at(-80)
    await sim.sam.slash(sim.general, "vouch", member=sim.mo)
    answer = sim.said(viewer=sim.mo)[-1]
    assert "Vouched for Mo: the cold war is shorter. Your score -10, now +60." in answer.content
    assert not sim.pings(answer)
    assert "thaws in 6 d 0 h" in (await sim.mo.user.slash("mood")).response.content
