"""What a turn asks of SQLite, by counting."""

import asyncio
from dataclasses import replace

import pytest

from bot.core.appraisal import Appraisal
from storage import history, turns
from storage.database import SQLITE_FILE
from storage.owner import Owner
from tests.support.fakes import appraisal
from tests.support.statements import watch_sqlite
from tests.support.world import CHANNEL


@pytest.fixture
async def world(make_world):
    return await make_world()


async def add_earlier_talk(world, exchanges):
    """For the first person, in another channel of the server."""
    owner = Owner(1, 1, "luna", CHANNEL.place.key)
    async with world.services.database.write() as db:
        for number in range(exchanges):
            turn = await turns.add(
                db, **vars(owner), key=str(number), kind="message", state="sent", at=0, platform="discord",
                conversation="elsewhere", why={},
            )  # fmt: skip
            await history.add(
                db, owner, "elsewhere", turn_id=turn.id, by_persona=False, speaker="Sam", text="hm", at=0
            )


async def test_a_turn_leaves_the_loop_only_to_flush(world, sam, monkeypatch):
    for _ in range(2):
        await sam.says("my sister keeps bees")
    seen = watch_sqlite(monkeypatch)
    await sam.says("thanks, the honey was lovely", appraisal("grateful", "thanks"))
    assert (seen.hand_offs, seen.flushes) == (0, 3)
    assert len(seen.statements) <= 42


async def test_retry_does_not_read_through_a_persons_past(world, sam, data_dir, monkeypatch):
    sam = sam.at(CHANNEL)
    await sam.says("hello")
    await add_earlier_talk(world, 2000)
    for _ in range(6):
        await sam.says("my sister keeps bees")
    seen = watch_sqlite(monkeypatch)
    for text in ("/retry", "/retry", "and my sister sells the honey"):
        assert (await sam.says(text)).text.startswith("Reply")
    # Memory search checks its cache against a sum of ids, which it reads from an index alone.
    seen.statements = [each for each in seen.statements if "sum(messages.id)" not in each[0]]
    assert seen.steps(data_dir / SQLITE_FILE) < 10_000


async def test_the_encoder_reads_past_a_limit_while_others_can_write(make_world):
    world = await make_world(user_messages_per_minute=1)
    sam, read = world.member("Sam"), []
    await sam.says("hello")

    async def read_locally(text):
        await asyncio.wait_for(world.member("Alex").starts_at(10), 5)
        read.append(text)
        return Appraisal("sad", crisis="bridge" in text)

    readers = replace(world.services.readers, read_locally=read_locally)
    world.harness.services = replace(world.services, readers=readers)
    assert "a lot at once" in (await sam.says("and another thing")).text
    assert await sam.says("and another") is None
    assert "988" in (await sam.says("I am on the bridge")).text
    assert read == ["and another thing", "and another", "I am on the bridge"]
