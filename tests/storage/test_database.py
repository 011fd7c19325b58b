import asyncio
import sqlite3

import pytest
from sqlalchemy import select, text, update

from storage import cooldowns, history, people, servers, turns, usage
from storage.database import SQLITE_FILE, open_database
from storage.engines.sqlite import Flusher, Sqlite
from storage.errors import StorageError
from storage.owner import Owner
from storage.tables import messages
from storage.tables import people as people_table


async def meet(db, member="1", place="dm"):
    return await people.meet(db, "telegram", member, "Sam", place, 0)


async def say(db, visitor, words, place="dm", conversation="here"):
    owner = Owner(visitor.person.id, visitor.account_id, "luna", place)
    await history.add(db, owner, conversation, turn_id=1, by_persona=False, speaker="Sam", text=words, at=0)


async def add_turn(db, person_id, key, worker):
    return await turns.add(
        db, key=key, kind="message", state="accepted", at=5, platform="telegram", person_id=person_id,
        account_id=1, persona_id="luna", place="dm", conversation="here", worker=worker,
        lane=turns.lane_of(person_id, "luna"), inbound={"text": "你好"},
    )  # fmt: skip


async def test_concurrent_changes_to_one_person_all_survive(database):
    async def earn():
        async with database.write() as db:
            person = (await meet(db)).person
            person.coins += 1
            await people.save(db, person)

    await asyncio.gather(*(earn() for _ in range(50)))
    async with database.read() as db:
        assert await db.rows(select(people_table.c.coins)) == [{"coins": 50}]


async def test_a_cancelled_transaction_leaves_nothing(database):
    entered = asyncio.Event()

    async def stall():
        async with database.write() as db:
            await meet(db)
            entered.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(stall())
    await entered.wait()
    task.cancel()
    await asyncio.wait([task])
    async with database.write() as db:
        assert await people.find(db, "telegram", "1", "dm") is None


async def test_text_that_a_driver_refuses_is_still_stored(database):
    async with database.write() as db:
        await say(db, await meet(db), "a\0b '); DROP TABLE people; --")
        assert await db.value(select(messages.c.text)) == "ab '); DROP TABLE people; --"


async def test_a_key_is_accepted_once_and_a_step_counts_once(database):
    async with database.write() as db:
        person = (await meet(db)).person
        turn = await add_turn(db, person.id, "k", database.worker)
        assert await add_turn(db, person.id, "k", database.worker) is None
        assert await turns.undecided_persona(db, person.id, "here") == "luna"
        (twin,) = await turns.in_lane(db, turn.lane)
        decided = await turns.advance(db, turn, state="decided")
    assert (turn.state, decided.state, decided.inbound) == ("accepted", "decided", {"text": "你好"})
    with pytest.raises(turns.TurnGoneError):
        async with database.write() as db:
            await turns.advance(db, twin, state="decided")


async def test_only_a_dead_workers_turns_are_adopted(database, data_dir, database_url):
    async with open_database(data_dir, database_url) as other:
        async with other.write() as db:
            turn = await add_turn(db, (await meet(db)).person.id, "k", other.worker)
        for _ in range(2):
            assert await database.dead_among([other.worker]) == set()
    while not await database.dead_among([other.worker]):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    async with database.write() as db:
        assert await turns.adopt(db, database.worker, [other.worker], ["discord"], 0) == set()
        assert await turns.adopt(db, database.worker, [other.worker], ["telegram"], 0) == {turn.lane}


async def test_the_history_window_starts_in_the_same_place_for_many_turns(database):
    starts = []
    async with database.write() as db:
        visitor = await meet(db)
        for number in range(130):
            await say(db, visitor, str(number))
            rows = await history.recent(db, "here")
            assert rows[-1]["text"] == str(number)
            assert len(rows) >= min(number + 1, history.MIN_WINDOW)
            starts.append(rows[0]["text"])
    assert set(starts) == {"0", "40", "80"}


async def test_a_cooldown_is_claimed_once_until_it_ends(database):
    async with database.write() as db:
        assert [await cooldowns.claim(db, "job", now, now + 10) for now in (0, 9, 10)] == [True, False, True]


async def test_a_server_moves_whole_even_if_the_new_id_spoke_first(database):
    old, new = "telegram:-1", "telegram:-100"
    async with database.write() as db:
        visitor = await meet(db, place=old)
        await say(db, visitor, "before", old, f"{old}:")
        await people.choose_persona(db, visitor.person.id, old, "other")
        await people.mark_talked(db, visitor.person.id, new)
        await servers.save_settings(db, old, {"default_persona": "other"})
        await usage.add(db, 1, old, tokens=5)
        await usage.add(db, 1, new, tokens=2)
        for _ in range(2):
            await servers.move(db, old, new)
        assert [row["text"] for row in await history.recent(db, f"{new}:")] == ["before"]
        assert (await meet(db, place=new)).chosen_persona == "other"
        assert await servers.settings_of(db, new) == {"default_persona": "other"}
        assert await usage.claimed(db, 1, new) == (7, 7)


async def test_a_newer_database_is_refused(data_dir, database_url):
    async with open_database(data_dir, database_url) as database, database.write() as db:
        await db.run(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="newer Moodring"):
        async with open_database(data_dir, database_url):
            pass


async def test_a_locked_database_is_named_and_works_again_afterwards(data_dir):
    database = Sqlite(data_dir / SQLITE_FILE, busy_seconds=0)
    await database.open()
    intruder = sqlite3.connect(database.path, isolation_level=None)
    intruder.execute("BEGIN IMMEDIATE")
    with pytest.raises(StorageError, match="locked by another program"):
        async with database.write():
            pass
    intruder.close()
    async with database.write() as db:
        await db.run(update(people_table), coins=1)
    await database.close()


@pytest.mark.parametrize(
    ("obstacle", "complaint"),
    [("data", "Cannot write to the data folder"), (f"data/{SQLITE_FILE}", "not a SQLite")],
)
async def test_an_unusable_data_folder_is_named(tmp_path, obstacle, complaint):
    (tmp_path / obstacle).parent.mkdir(exist_ok=True)
    (tmp_path / obstacle).write_text("something else entirely " * 50)
    with pytest.raises(StorageError, match=complaint):
        async with open_database(tmp_path / "data"):
            pass


async def test_every_commit_is_flushed_before_it_returns_and_many_share_a_flush(data_dir, monkeypatch):
    committed, flushed = [], []

    def sync(_):
        flushed.append(len(committed))

    async def write():
        async with database.write() as db:
            await meet(db)
            db.after_commit.append(lambda: committed.append(db))
        assert flushed[-1] > committed.index(db)

    monkeypatch.setattr(Flusher, "_sync", sync)
    async with open_database(data_dir) as database:
        await asyncio.gather(*(write() for _ in range(20)))
    flushed.clear()
    flusher = Flusher(data_dir)
    await asyncio.gather(*(flusher.flush() for _ in range(20)))
    assert len(flushed) == 2
