import pytest

from storage import people
from storage.engines.in_memory import InMemory
from storage.tables import files


async def test_it_opens_again_with_what_was_committed():
    first = InMemory()
    await first.open()
    row = {"name": "é.png", "digest": "", "content": b"\0\xff"}
    async with first.write() as db:
        await db.run(files.insert(), **row)

    async def fail_halfway():
        async with first.write() as db:
            await people.meet(db, "discord", "1", "Sam", "dm", 0)
            raise LookupError

    with pytest.raises(LookupError):
        await fail_halfway()
    second = InMemory(await first.save())
    await second.open()
    async with second.read() as db:
        assert await db.rows(files.select()) == [row]
        assert await people.find(db, "discord", "1", "dm") is None
    for database in (first, second):
        await database.close()
