import discord
import pytest

from bot.core.messages import Reaction, UndeliverableError
from storage.tables import turns
from tests.support.discord_sim import simulated

LAUGH = Reaction(("😂", "🤣"), words=("lol",))


def reactions_on(sim, message):
    return [each.emoji for each in sim.env.backend.get_message(message.channel.id, message.id).reactions]


async def react(sim, message, address=None):
    with sim.env.time_context():
        return await sim.outlet.react(address or sim.address(), str(message.id), LAUGH)


@pytest.fixture
async def lounge(make_world):
    world = await make_world(connected=False)
    async with simulated(world.harness, reads_messages=True) as sim:
        world.clock.now, sim.world = sim.env.now().timestamp(), world
        yield sim


async def test_a_laugh_at_a_reply_and_thanks_in_a_thread(lounge):
    sim, thread = lounge, lounge.thread()
    kek = sim.guild.create_emoji("kek")
    await sim.sam.send(sim.general, "luna, tell me a joke")
    calls, typed = len(sim.world.model.requests), len(sim.requests("POST", "/typing"))
    laugh = await sim.sam.send(sim.general, "hahaha", reply_to=sim.said()[-1])
    assert reactions_on(sim, laugh) == [f"kek:{kek.id}"]
    assert (len(sim.world.model.requests), len(sim.requests("POST", "/typing"))) == (calls, typed)
    thanks = await sim.sam.send(thread, f"{sim.bot.mention} thanks")
    assert reactions_on(sim, thanks)[0] in "😊🌙🤗"
    await sim.sam.react(laugh, "👍")
    assert (len(sim.said()), sim.said(thread)) == (1, [])
    assert [(row["state"], row["feedback"]) for row in await sim.world.rows(turns.select())] == [
        ("sent", None)
    ] * 3
    assert len(sim.requests("GET", f"/guilds/{sim.guild.id}/emojis")) == 1


@pytest.mark.parametrize("permission", ["add_reactions", "read_message_history"])
async def test_without_permission_the_emoji_is_a_message(lounge, permission):
    sim, strict = lounge, lounge.channel_denying(permission)
    await sim.sam.send(strict, f"{sim.bot.mention} hello")
    await sim.sam.send(strict, f"{sim.bot.mention} lol")
    assert sim.said(strict)[-1].content[-1] in "😂😆🤣"
    assert sim.requests("PUT", "/@me") == []


async def test_an_emoji_kept_for_a_role_is_not_used(sim):
    lol = sim.guild.create_emoji("lol")
    lol.role_ids.append(sim.mods.id)
    message = await sim.sam.send(sim.general, "lol")
    assert (await react(sim, message), reactions_on(sim, message)) == (True, ["😂"])


async def test_an_emoji_that_discord_no_longer_knows_gives_way_to_a_plain_one(sim):
    sim.guild.create_emoji("lol")
    message = await sim.sam.send(sim.general, "lol")
    sim.env.inject_error("PUT", "*/@me", status=400, code=10014, times=1)
    assert (await react(sim, message), reactions_on(sim, message)) == (True, ["😂"])


async def test_a_member_who_blocks_reactions_is_tried_once(sim):
    message = await sim.sam.send(sim.general, "lol")
    sim.env.inject_error("PUT", "*/@me", status=403, code=90001, times=5)
    assert (await react(sim, message), len(sim.requests("PUT", "/@me"))) == (False, 1)


async def test_a_deleted_message_gets_nothing(sim):
    with pytest.raises(UndeliverableError, match="deleted"):
        await react(sim, discord.Object(1234))
