"""`/channel listen` and `/server note` through simcord and the real adapter."""

from contextlib import asynccontextmanager

from tests.support.discord_sim import simulated
from tests.support.listening import held


@asynccontextmanager
async def started(make_world, reads_messages=True):
    world = await make_world(connected=False)
    async with simulated(world.harness, reads_messages) as sim:
        world.clock.now = sim.env.now().timestamp()
        yield world, sim


async def test_the_room_is_told_heard_and_erased(make_world):
    async with started(make_world) as (world, sim):
        alex, jo = sim.join("Alex"), sim.join("Jo")
        answer = (await sim.mo.slash(sim.general, "channel", action="listen")).response
        assert (answer.ephemeral, "hides most messages" in answer.content) == (True, False)
        (notice,) = sim.said(viewer=alex)
        assert "/overhear off" in notice.content

        await jo.slash(sim.general, "overhear", setting="off")
        secret = await jo.send(sim.general, "my secret")
        plan = await alex.send(sim.general, "take the day train", reply_to=secret)
        slip = await alex.send(sim.general, "wrong channel")
        await alex.send(sim.thread(), "in a thread")
        await alex.edit(plan, "take the night train")
        await alex.delete(slip)
        await sim.sam.send(sim.general, f"{sim.bot.mention} what do you think of Alex's plan?")
        assert await held(world) == ["take the night train"]
        assert "Alex [overheard]: take the night train" in world.model.prompts()[0]
        assert "my secret" not in world.model.prompts()[0]

        await sim.mo.slash(sim.general, "channel", action="close")
        assert "stopped listening" in sim.said(viewer=alex)[-1].content
        assert await held(world) == []


async def test_a_moderator_learns_that_the_intent_is_missing(make_world):
    async with started(make_world, reads_messages=False) as (_, sim):
        result = await sim.mo.slash(sim.general, "channel", action="listen")
        assert "Message Content intent" in result.response.content


async def test_it_does_not_listen_where_it_may_not_post(make_world):
    async with started(make_world) as (world, sim):
        strict = sim.channel_denying("send_messages")
        await sim.mo.slash(strict, "channel", action="listen")
        await sim.sam.send(strict, "nobody told me")
        assert await held(world) == []


async def test_a_note_has_lines_and_names_its_channels(make_world):
    async with started(make_world) as (world, sim):
        note = f"Films in <#{sim.general.id}>\\nNo spoilers"
        result = await sim.mo.slash(sim.general, "server", action="note", value=note)
        assert "general\nNo spoilers" in result.response.content
        await sim.sam.send(sim.general, f"{sim.bot.mention} where are the films?")
        assert '"Films in #general / No spoilers"' in world.model.prompts()[0]


async def test_a_member_who_is_called_luna_is_spoken_to_in_peace(make_world):
    async with started(make_world) as (_, sim):
        luna = sim.join("Luna")
        hers = await luna.send(sim.general, "I can drive")
        await sim.sam.send(sim.general, "thanks luna", reply_to=hers)
        await sim.sam.send(sim.general, f"{luna.mention} when do you leave?")
        assert sim.said() == []
        await sim.sam.send(sim.general, "*hugs Luna*")
        assert len(sim.said()) == 1
