"""A channel that listens, and talk in it that is not for the bot."""

from sqlalchemy import select

from storage.tables import overheard


async def listening_at(world, address):
    """The moderator who has switched it on."""
    moderator = world.member("Mo", address, is_moderator=True)
    await moderator.says("/channel listen")
    return moderator


async def chats(member, text, **fields):
    """A second passes before and after it, so that the order of the talk is clear."""
    member.world.clock.advance(1)
    inbound = member.inbound(text, mentioned=False, **fields)
    assert await member.deliver(inbound) == []
    member.world.clock.advance(1)
    return inbound


async def held(world):
    """What is really in the table, whatever its age."""
    rows = await world.rows(select(overheard).order_by(overheard.c.at, overheard.c.position))
    return [row["text"] for row in rows]
