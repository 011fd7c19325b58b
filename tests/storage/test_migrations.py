from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

from storage import migrations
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
