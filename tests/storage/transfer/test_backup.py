import asyncio
import sqlite3
import stat
from contextlib import closing

import pytest
from sqlalchemy import delete, insert, update

from storage import migrations
from storage.database import SQLITE_FILE, open_database
from storage.errors import StorageError
from storage.tables import cooldowns, messages, people, servers
from storage.transfer import backup_file
from storage.transfer.backup import back_up
from storage.transfer.restore import restore
from tests.support.installations import FILES, NOT_RESTORED_AS_SAVED, dump, files_in, fill, put_files


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def target(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "it's a #backup?"


async def test_a_backup_is_one_private_file(database, data_dir, database_url, target):
    await fill(database)
    await back_up(data_dir, database_url, target)
    assert list(target.parent.iterdir()) == [target]
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@pytest.mark.parametrize("into", ["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
async def test_either_engine_restores_into_either(database, data_dir, database_url, target, into, request):
    await fill(database)
    put_files(data_dir)
    before = await dump(database)
    await back_up(data_dir, database_url, target)
    async with database.write() as db:
        await db.run(delete(people))
    url = request.getfixturevalue("postgres_url") if into == "postgres" else ""
    elsewhere = data_dir.with_name("new") / "machine"

    await restore(elsewhere, url, target, now=1e9)

    async with open_database(elsewhere, url) as restored:
        assert await dump(restored) == before
    assert all(rows for table, rows in before.items() if table not in NOT_RESTORED_AS_SAVED)
    assert files_in(elsewhere) == FILES


async def test_a_backup_under_writes_is_one_moment(database, data_dir, database_url, target):
    await fill(database, range(1, 60))

    async def write_pairs():
        for number in range(10**6):
            async with database.write() as db:
                await db.run(insert(cooldowns), key=str(number), until=0.0)
                await db.run(insert(servers), place=str(number), settings={})

    writing = asyncio.create_task(write_pairs())
    await back_up(data_dir, database_url, target)
    assert not writing.done()
    writing.cancel()
    await asyncio.wait([writing])
    assert query(target, "SELECT count(*) FROM cooldowns") == query(target, "SELECT count(*) FROM servers")


async def test_erased_words_are_not_in_a_backup(database, data_dir, database_url, target):
    await fill(database)
    async with database.write() as db:
        await db.run(update(messages), text="my secret")
    async with database.write() as db:
        await db.run(delete(messages))
    await back_up(data_dir, database_url, target)
    assert b"my secret" not in target.read_bytes()


async def test_it_overwrites_only_when_told(data_dir, target):
    target.write_text("precious")
    with pytest.raises(StorageError, match="--overwrite"):
        await back_up(data_dir, "", target)
    assert target.read_text() == "precious"
    await back_up(data_dir, "", target, overwrite=True)
    assert target.read_bytes().startswith(b"SQLite")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (SQLITE_FILE, "installation itself"),
        (f"{SQLITE_FILE}-wal", "installation itself"),
        ("rules.yaml", "installation itself"),
        (".", "is a folder"),
        ("no/such/folder", "Cannot write"),
    ],
)
async def test_a_bad_target_is_refused(data_dir, name, cause):
    with pytest.raises(StorageError, match=cause):
        await back_up(data_dir, "", data_dir / name, overwrite=True)


async def test_a_failure_leaves_the_old_backup_and_no_half_file(data_dir, target, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    target.write_text("yesterday's")
    monkeypatch.setattr(backup_file, "seal", disk_full)
    with pytest.raises(StorageError, match="No space left"):
        await back_up(data_dir, "", target, overwrite=True)
    assert [path.read_text() for path in target.parent.iterdir()] == ["yesterday's"]


async def test_a_wrong_data_folder_is_not_backed_up_as_empty(tmp_path, target):
    with pytest.raises(StorageError, match="MOODRING_DATA_DIR"):
        await back_up(tmp_path / "typo", "", target)
    assert not (tmp_path / "typo").exists()


async def test_an_older_database_is_saved_as_it_is_and_migrated_on_restore(tmp_path, target):
    path = tmp_path / SQLITE_FILE
    migrations.upgrade_sqlite(path, to="0001")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("INSERT INTO people (created_at, coins) VALUES (1, 7)")
    await back_up(tmp_path, "", target)
    saved = target.read_bytes()

    await restore(tmp_path / "new", "", target, now=0)

    assert query(path, "SELECT * FROM alembic_version") == [("0001",)]
    assert query(tmp_path / "new" / SQLITE_FILE, "SELECT coins FROM people") == [(7,)]
    assert target.read_bytes() == saved


async def test_what_a_killed_run_left_is_removed_but_not_a_running_ones(data_dir, target):
    (abandoned := target.with_name(".moodring-killed")).mkdir()
    (abandoned / "unfinished.db").write_text("messages")
    with backup_file.scratch_file(target.parent) as in_use:
        await back_up(data_dir, "", target)
        assert in_use.exists()
    assert list(target.parent.iterdir()) == [target]
