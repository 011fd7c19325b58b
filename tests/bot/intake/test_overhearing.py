import pytest
from sqlalchemy import select

from bot.core.messages import Address
from storage import overheard, tables
from tests.support.world import CHANNEL


@pytest.fixture
async def mod(world):
    moderator = world.member("Mo", CHANNEL, is_moderator=True)
    await moderator.says("/channel listen")
    return moderator


@pytest.fixture
def alex(world):
    return world.member("Alex", CHANNEL)


async def chats(member, text, **fields):
    """A message that is not for the bot."""
    inbound = member.inbound(text, mentioned=False, **fields)
    assert await member.deliver(inbound) == []
    return inbound


async def held(world):
    """What is really in the table, whatever its age."""
    rows = await world.rows(select(tables.overheard).order_by(tables.overheard.c.position))
    return [row["text"] for row in rows]


async def test_nothing_is_overheard_by_default(world, alex):
    await chats(alex, "we could take the night train")
    assert await held(world) == []


async def test_a_line_is_kept_once_without_an_account_or_a_model_call(world, mod, alex):
    said = await chats(alex, "we could take the night train", mentions=("jo",))
    await alex.deliver(said)
    async with world.services.database.read() as db:
        (line,) = await overheard.recent(db, CHANNEL.conversation, world.clock())
    assert (line.member_id, line.name, line.text, line.mentions) == ("alex", "Alex", said.text, ("jo",))
    assert [row["member_id"] for row in await world.rows(select(tables.accounts))] == ["mo"]
    assert await world.rows(select(tables.usage)) == []


async def test_closing_erases_that_channel_alone(world, mod, alex):
    other = Address("discord", "101", server="10")
    await mod.at(other).says("/channel listen")
    await chats(alex, "here")
    await chats(alex.at(other), "there")
    await mod.says("/channel close")
    await chats(alex, "too late")
    assert await held(world) == ["there"]
