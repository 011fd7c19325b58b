from bot.app.jobs import join_in
from tests.support.discord_sim import simulated


async def test_a_remark_a_reply_to_it_and_a_hush(make_world):
    world = await make_world(connected=False)
    async with simulated(world.harness, reads_messages=True) as sim:
        world.clock.now = sim.env.now().timestamp() - 1

        async def a_little_later():
            world.clock.advance(20)
            with sim.env.time_context():
                await join_in(world.harness)
            await sim.env.settle()
            await world.harness.idle()
            return sim.said()[-1]

        await sim.mo.slash(sim.general, "channel", action="chatty", value="high")
        assert "tell me to hush" in sim.said()[-1].content
        world.model.replies.extend(["It is showing off again.", "Just that it is bright."])
        await sim.sam.send(sim.general, "the moon is enormous over here")
        remark = await a_little_later()
        assert "It is showing off again." in remark.content
        assert "I'm an AI" in remark.content
        assert not sim.pings(remark)
        assert not sim.requests("POST", "/typing")
        kim = sim.join("Kim")
        assert "an interest: moon" in (await kim.slash(sim.general, "why")).response.content
        await kim.send(sim.general, "what do you mean?", reply_to=remark)
        assert "Just that it is bright." in sim.said()[-1].content
        hush = await sim.sam.send(sim.general, "Luna, hush")
        assert "Just that it is bright." in (await a_little_later()).content
        assert [each.emoji for each in sim.env.backend.get_message(hush.channel.id, hush.id).reactions] == [
            "🤐"
        ]
        assert "keeping out" in (await sim.mo.slash(sim.general, "channel")).response.content
