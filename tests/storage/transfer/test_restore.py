import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import delete, func, insert, select, update

from bot.app.shared_files import SharedFiles
from personas.library import PersonaLibrary
from personas.lifecycle import bring_back
from storage import turn_log, turns
from storage.database import SQLITE_FILE, open_database
from storage.errors import StorageError
from storage.tables import messages, people, usage
from storage.transfer import backup_file, copying
from storage.transfer.backup import back_up
from storage.transfer.restore import restore
from storage.usage import PURPOSES
from tests.support.installations import FILES, dump, files_in, fill, open_turn, put_files

TODAY = 20_000
NOW = TODAY * 86_400 + 5.0


@pytest.fixture
async def saved(database, data_dir, database_url, tmp_path):
    await fill(database)
    put_files(data_dir)
    await back_up(data_dir, database_url, tmp_path / "saved")
    return tmp_path / "saved"


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql)


async def test_a_running_process_sees_it_and_it_can_be_undone(database, data_dir, database_url, saved):
    then = await dump(database)
    await fill(database, [4])
    put_files(data_dir, {"personas/new.yaml": b"name: New", "rules.yaml": b"", "personas/mira.png": None})
    later = await dump(database), files_in(data_dir)

    restored = await restore(data_dir, database_url, saved, NOW)
    assert (await dump(database), files_in(data_dir)) == (then, FILES)

    await restore(data_dir, database_url, restored.safety_copy, NOW)
    assert (await dump(database), files_in(data_dir)) == later


async def test_a_removed_persona_is_still_removed_and_can_come_back(database, data_dir, database_url, saved):
    await SharedFiles(database, data_dir).sync()
    library = PersonaLibrary(data_dir / "personas")
    library.remove("mira")
    await back_up(data_dir, database_url, saved, overwrite=True)
    shutil.rmtree(library.folder)
    await restore(data_dir, database_url, saved, NOW)
    assert PersonaLibrary(library.folder).get("mira") is None
    bring_back(library, "mira")
    assert files_in(data_dir) == FILES


async def test_others_never_see_it_half_done(database, data_dir, database_url, saved):
    await fill(database, range(4, 40))
    both = select(
        *(select(func.count()).select_from(t).scalar_subquery().label(t.name) for t in (people, messages))
    )
    restoring = asyncio.create_task(restore(data_dir, database_url, saved, NOW))

    async def keep_writing():
        while not restoring.done():
            async with database.write() as db:
                await db.run(update(usage), calls=1)
                await db.run(update(people), coins=1)
            await asyncio.sleep(0.01)

    writing, seen = asyncio.create_task(keep_writing()), set()
    while not restoring.done():
        async with database.read() as db:
            seen.add(tuple((await db.row(both)).values()))
    await asyncio.gather(restoring, writing)
    assert {(39, 39)} <= seen <= {(39, 39), (3, 3)}


async def test_no_id_is_given_out_twice(database, data_dir, database_url, saved):
    await fill(database, [4, 5])
    await restore(data_dir, database_url, saved, NOW)
    async with database.write() as db:
        assert await db.value(insert(people).returning(people.c.id), created_at=0.0) == 6


async def test_an_open_turn_is_neither_finished_nor_repeated(database, data_dir, database_url, tmp_path):
    await fill(database)
    turn_id = await open_turn(database, "in flight")
    async with database.read() as db:
        (in_flight,) = await turns.in_lane(db, (await turn_log.get(db, turn_id))["lane"])
    await back_up(data_dir, database_url, tmp_path / "saved")

    await restore(data_dir, database_url, tmp_path / "saved", NOW)

    async with database.write() as db:
        assert await turns.open_lanes(db) == {}
        assert await turns.seen(db, "in flight")
        with pytest.raises(turns.TurnGoneError):
            await turns.advance(db, in_flight, state="decided")


async def test_todays_tokens_stay_spent(database, data_dir, database_url, saved):
    spent = {"day": TODAY, "place": "dm", "tokens": 900, "calls": 3, "held": 50}
    spent |= dict.fromkeys(PURPOSES, 100)
    async with database.write() as db:
        await db.run(insert(usage), **spent)
    await restore(data_dir, database_url, saved, NOW)
    assert spent in (await dump(database))["usage"]


async def test_a_failure_midway_changes_nothing(database, data_dir, database_url, saved, monkeypatch):
    async def stop_after_copying(source, target):
        await copying.copy_tables(source, target)
        raise StorageError("The disk is full.")

    async with database.write() as db:
        await db.run(delete(people).where(people.c.id == 1))
    put_files(data_dir, {"rules.yaml": b"# edited"})
    before = await dump(database), files_in(data_dir)
    monkeypatch.setattr("storage.transfer.restore.copy_tables", stop_after_copying)
    with pytest.raises(StorageError, match="full"):
        await restore(data_dir, database_url, saved, NOW)
    assert (await dump(database), files_in(data_dir)) == before


SPOILED = {
    "missing": (lambda path: path.unlink(), "Cannot read"),
    "empty": (lambda path: path.write_bytes(b""), "not a Moodring backup"),
    "text": (lambda path: path.write_text("hello " * 99), "not a Moodring backup"),
    "foreign": (lambda path: execute(path, "PRAGMA application_id = 0"), "not a Moodring backup"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
    "one letter": (lambda path: path.write_bytes(path.read_bytes().replace(b": Mira", b": Mara")), "damaged"),
    "lost table": (lambda path: execute(path, "DROP TABLE ledger"), "damaged"),
    "newer": (lambda path: execute(path, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
}


@pytest.mark.parametrize("how", SPOILED)
async def test_a_bad_file_is_refused_before_anything_changes(database, data_dir, database_url, saved, how):
    spoil, cause = SPOILED[how]
    spoil(saved)
    await fill(database, [4])
    before = await dump(database)
    with pytest.raises(StorageError, match=cause):
        await restore(data_dir, database_url, saved, NOW)
    assert await dump(database) == before
    assert not [*data_dir.glob("replaced"), *data_dir.glob(".moodring-*")]


@pytest.mark.parametrize(
    "name",
    ["../out.yaml", "personas/../../out.yaml", "{tmp}/out.yaml", "personas/{tmp}/out.yaml", SQLITE_FILE],
)
async def test_names_never_leave_the_data_folder(data_dir, tmp_path, name):
    await back_up(data_dir, "", tmp_path / "saved")
    backup_file.seal(tmp_path / "saved", {name.format(tmp=tmp_path): b"x"})
    with pytest.raises(StorageError, match="altered"):
        await restore(data_dir, "", tmp_path / "saved", NOW)
    assert not (tmp_path / "out.yaml").exists()


DAMAGE = {
    "overwritten": lambda path: path.write_bytes(b"rubbish" * 999),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:30_000]),
    "last page": lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096),
    "lost table": lambda path: execute(path, "DROP TABLE ledger"),
}


@pytest.mark.parametrize("how", DAMAGE)
async def test_it_works_over_a_damaged_database(data_dir, tmp_path, how):
    async with open_database(data_dir) as database:
        await fill(database)
        before = await dump(database)
    await back_up(data_dir, "", tmp_path / "saved")
    DAMAGE[how](data_dir / SQLITE_FILE)
    wreck = (data_dir / SQLITE_FILE).read_bytes()

    restored = await restore(data_dir, "", tmp_path / "saved", NOW)

    async with open_database(data_dir) as database:
        assert await dump(database) == before
    assert restored.damaged.read_bytes() == wreck


async def test_a_damaged_database_is_not_moved_from_under_a_process(data_dir, tmp_path):
    await back_up(data_dir, "", tmp_path / "saved")
    async with open_database(data_dir):
        execute(data_dir / SQLITE_FILE, "DROP TABLE ledger")
        with pytest.raises(StorageError, match="Stop Moodring"):
            await restore(data_dir, "", tmp_path / "saved", NOW)


async def test_a_newer_database_is_left_alone(data_dir, tmp_path):
    await back_up(data_dir, "", tmp_path / "saved")
    execute(data_dir / SQLITE_FILE, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer Moodring"):
        await restore(data_dir, "", tmp_path / "saved", NOW)
    with pytest.raises(StorageError, match="newer Moodring"):
        await back_up(data_dir, "", tmp_path / "another")
