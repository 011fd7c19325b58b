import pytest
from sqlalchemy import delete, insert, update

from bot.app.shared_files import SharedFiles
from storage.database import open_database
from storage.errors import StorageError
from storage.tables import people
from storage.transfer.to_postgres import copy_to_postgres
from tests.support.installations import FILES, dump, files_in, fill, open_turn, put_files

pytestmark = pytest.mark.postgres


@pytest.fixture
async def original(data_dir):
    put_files(data_dir)
    async with open_database(data_dir) as database:
        await fill(database, range(1, 7))
        await open_turn(database, "unanswered")
        async with database.write() as db:
            await db.run(delete(people).where(people.c.id == 6))
        return await dump(database)


async def assert_empty(data_dir, url):
    async with open_database(data_dir, url) as database:
        assert not any((await dump(database)).values())


async def test_everything_arrives(original, data_dir, postgres_url, tmp_path, monkeypatch):
    monkeypatch.setattr("storage.transfer.copying.PAGE_ROWS", 2)
    counts = await copy_to_postgres(data_dir, postgres_url)

    assert counts == {name: len(rows) for name, rows in original.items()} | {"files": len(FILES)}
    async with open_database(tmp_path / "second", postgres_url) as database:
        assert await dump(database) == original
        async with database.write() as db:
            assert await db.value(insert(people).returning(people.c.id), created_at=0.0) == 7
        await SharedFiles(database, tmp_path / "second").sync()
    assert files_in(tmp_path / "second") == FILES


async def test_a_database_in_use_is_refused(original, data_dir, postgres_url):
    await copy_to_postgres(data_dir, postgres_url)
    with pytest.raises(StorageError, match="already holds"):
        await copy_to_postgres(data_dir, postgres_url)


async def test_a_running_bot_is_refused(data_dir, postgres_url):
    async with open_database(data_dir):
        with pytest.raises(StorageError, match="Stop it first"):
            await copy_to_postgres(data_dir, postgres_url)


async def test_a_changed_value_fails_the_check(original, data_dir, postgres_url):
    import asyncpg  # an extra, which the default run does not have

    await assert_empty(data_dir, postgres_url)
    connection = await asyncpg.connect(postgres_url)
    await connection.execute("ALTER TABLE ledger ALTER score TYPE real")
    await connection.close()
    with pytest.raises(StorageError, match="ledger differs"):
        await copy_to_postgres(data_dir, postgres_url)
    await assert_empty(data_dir, postgres_url)


async def test_a_value_that_only_sqlite_takes_is_explained(original, data_dir, postgres_url):
    async with open_database(data_dir) as database, database.write() as db:
        await db.run(update(people), coins="private words")
    with pytest.raises(StorageError, match="table people") as raised:
        await copy_to_postgres(data_dir, postgres_url)
    assert "private words" not in str(raised.value)
    await assert_empty(data_dir, postgres_url)
