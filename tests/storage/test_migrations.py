import sqlite3
from contextlib import closing

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

from storage import bonds, migrations
from storage.database import SQLITE_FILE, open_database
from storage.tables import metadata


def differences(path):
    with create_engine(f"sqlite:///{path}", poolclass=NullPool).connect() as connection:
        return compare_metadata(MigrationContext.configure(connection), metadata)


async def test_every_revision_upgrades_to_todays_schema(tmp_path):
    for revision in migrations.revisions():
        (folder := tmp_path / revision).mkdir()
        migrations.upgrade_sqlite(folder / SQLITE_FILE, to=revision)
        async with open_database(folder):
            assert differences(folder / SQLITE_FILE) == []


async def test_a_last_loss_becomes_a_list_of_one(tmp_path):
    migrations.upgrade_sqlite(tmp_path / SQLITE_FILE, to="0007")
    with closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as old, old:
        old.execute("INSERT INTO people (id, created_at) VALUES (1, 0)")
        old.execute(
            "INSERT INTO bonds (person_id, persona_id, score, scored_at, last_loss) "
            """VALUES (1, 'luna', 12, 0, '{"points": 18}'), (1, 'sage', 30, 0, NULL)"""
        )
    async with open_database(tmp_path) as database, database.read() as db:
        rows = await bonds.of_person(db, 1)
    assert {row["persona_id"]: row["losses"] for row in rows} == {"luna": [{"points": 18}], "sage": None}
