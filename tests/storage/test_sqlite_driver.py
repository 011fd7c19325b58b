"""What may run on the event loop, and what has to go to SQLite's thread."""

import asyncio
import itertools
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import bindparam, delete, func, insert, literal, or_, select, text, update

from storage import people
from storage.database import SQLITE_FILE, open_database
from storage.engines import sqlite_driver
from storage.engines.sqlite import WRITES_BETWEEN_CHECKPOINTS
from storage.engines.sqlite_driver import Driver
from storage.engines.statement import work_of
from storage.tables import bonds, turns
from storage.tables import people as people_table
from storage.upsert import upsert
from tests.support.statements import watch_sqlite

_NUMBERS = select(literal(1).label("n")).cte(recursive=True)
_NUMBERS = _NUMBERS.union_all(select(_NUMBERS.c.n + 1).where(_NUMBERS.c.n < 5000))
LONG_QUERY = select(func.max(_NUMBERS.c.n))


@pytest.fixture
async def database(data_dir):
    async with open_database(data_dir) as opened:
        yield opened


@pytest.mark.parametrize(
    ("clause", "work"),
    [
        (select(turns), "query"),
        (insert(turns), "short"),
        (upsert(bonds), "short"),
        (update(turns).where(turns.c.id == bindparam("turn")), "short"),
        (update(turns).where(turns.c.state == "accepted", turns.c.id == 1), "short"),
        (update(bonds).where(bonds.c.person_id == 1, bonds.c.persona_id == "luna"), "short"),
        (update(bonds).where(bonds.c.person_id == 1), "any"),
        (update(turns), "any"),
        (update(turns).where(turns.c.id > 1), "any"),
        (update(turns).where(turns.c.id == turns.c.person_id), "any"),
        (update(turns).where(or_(turns.c.id == 1, turns.c.state == "sent")), "any"),
        (insert(bonds).from_select(["person_id"], select(people_table.c.id)), "any"),
        (delete(people_table).where(people_table.c.id == 1), "any"),  # it cascades
        (text("VACUUM"), "any"),
    ],
)
def test_only_a_write_to_one_row_counts_as_short(clause, work):
    assert work_of(clause) == work


async def add_a_person(database):
    async with database.write(durable=False) as db:
        await db.run(insert(people_table), created_at=1)


async def test_a_short_transaction_stays_on_the_loop(database, monkeypatch):
    await add_a_person(database)
    seen = watch_sqlite(monkeypatch)
    async with database.write() as db:
        await people.save(db, (await people.meet(db, "telegram", "1", "Sam", "dm", 0)).person)
    assert (seen.hand_offs, seen.flushes) == (0, 1)


async def test_a_transaction_that_may_be_large_is_committed_on_the_thread(database, monkeypatch):
    await add_a_person(database)
    seen = watch_sqlite(monkeypatch)
    async with database.write() as db:
        await db.run(delete(people_table))
        await db.run(insert(people_table), created_at=2)
        before = seen.hand_offs
    assert seen.hand_offs == before + 1


async def test_the_log_stops_growing(database, data_dir):
    sizes = []
    for _ in range(4):
        for _ in range(WRITES_BETWEEN_CHECKPOINTS):
            await add_a_person(database)
        sizes.append((data_dir / f"{SQLITE_FILE}-wal").stat().st_size)
    assert sizes[-1] < 1.2 * sizes[0]


async def test_a_checkpoint_that_a_reader_held_up_is_tried_again_at_once(database, data_dir, monkeypatch):
    monkeypatch.setattr("storage.engines.sqlite.LONG_LOG_PAGES", 10)
    with closing(sqlite3.connect(data_dir / SQLITE_FILE, isolation_level=None)) as other:
        other.executescript("BEGIN; SELECT * FROM people")
        for _ in range(WRITES_BETWEEN_CHECKPOINTS):
            await add_a_person(database)
        other.execute("ROLLBACK")
        await add_a_person(database)
        _, pages, _ = other.execute("PRAGMA wal_checkpoint").fetchone()
    assert pages < 10


async def test_a_loop_of_short_transactions_lets_other_tasks_run(database):
    await add_a_person(database)
    other = asyncio.create_task(asyncio.sleep(0))
    for _ in range(3):
        await add_a_person(database)
    assert other.done()


async def test_a_long_query_moves_to_the_thread_and_its_transaction_goes_on(database, monkeypatch):
    seen = watch_sqlite(monkeypatch)
    monkeypatch.setattr(sqlite_driver, "perf_counter", itertools.count().__next__)
    async with database.write() as db:
        await db.run(insert(people_table), created_at=1)
        assert await db.value(LONG_QUERY) == 5000
        assert seen.hand_offs
        await db.run(insert(people_table), created_at=2)
    async with database.read() as db:
        assert len(await db.rows(select(people_table))) == 2


async def test_the_loop_runs_on_while_another_process_holds_the_lock(database, data_dir):
    async def write():
        async with database.write() as db:
            return await db.value(insert(people_table).returning(people_table.c.id), created_at=1)

    with closing(sqlite3.connect(data_dir / SQLITE_FILE, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(write())
        await asyncio.sleep(0)
        assert not writing.done()
    assert await writing == 1


async def test_a_read_lets_other_tasks_run(database):
    other = asyncio.create_task(asyncio.Event().wait())
    other.cancel()
    async with database.read():
        assert other.done()


async def test_nothing_overtakes_the_statement_of_a_cancelled_task(tmp_path):
    may_finish = threading.Event()
    async with Driver(tmp_path / "db", busy_seconds=0) as driver:
        driver._connection.create_function("stall", 0, may_finish.wait)
        await driver.run_script("CREATE TABLE t (n)")
        stalled = asyncio.create_task(driver.fetch("INSERT INTO t VALUES (stall())"))
        await asyncio.sleep(0)
        stalled.cancel()
        counting = asyncio.create_task(driver.fetch("SELECT count(*) FROM t", work="query"))
        await asyncio.wait([stalled])
        was_waiting = not counting.done()
        may_finish.set()
        assert was_waiting
        assert [tuple(row) for row in await counting] == [(1,)]


async def test_a_read_sees_only_what_is_committed(database):
    async def count():
        async with database.read() as db:
            return len(await db.rows(select(people_table)))

    async with database.write() as db:
        await db.run(insert(people_table), created_at=1)
        assert await asyncio.create_task(count()) == 0
    assert await count() == 1


async def test_a_long_read_leaves_the_writer_free(database, monkeypatch):
    monkeypatch.setattr(sqlite_driver, "perf_counter", itertools.count().__next__)
    async with database.read() as db:
        reading = asyncio.create_task(db.value(LONG_QUERY))
        await asyncio.sleep(0)
        assert database._writer.is_free
        assert await reading == 5000
