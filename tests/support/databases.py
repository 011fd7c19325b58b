"""A fresh database for each test: SQLite always, and PostgreSQL under the `postgres` marker."""

import os
import secrets
import shutil
from urllib.parse import urlsplit

import pytest

from storage import migrations
from storage.database import SQLITE_FILE, open_database


@pytest.fixture(scope="session")
def blank_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("blank") / SQLITE_FILE
    migrations.upgrade_sqlite(path)
    return path


@pytest.fixture
def data_dir(tmp_path, blank_sqlite):
    folder = tmp_path / "data"
    folder.mkdir()
    shutil.copy(blank_sqlite, folder)
    return folder


@pytest.fixture
def postgres_url():
    """An empty database on the server in MOODRING_TEST_POSTGRES. Without that server the test fails."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import asyncpg

    server, name = os.environ["MOODRING_TEST_POSTGRES"], f"test_{secrets.token_hex(6)}"

    async def execute(sql):
        connection = await asyncpg.connect(server)
        await connection.execute(sql)
        await connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, execute(f"CREATE DATABASE {name}")).result()
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        thread.submit(asyncio.run, execute(f"DROP DATABASE {name} WITH (FORCE)")).result()


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else ""


@pytest.fixture
async def database(data_dir, database_url):
    async with open_database(data_dir, database_url) as opened:
        yield opened
