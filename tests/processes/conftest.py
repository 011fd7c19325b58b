import sqlite3
from contextlib import closing

import pytest

from storage.database import SQLITE_FILE
from tests.support.processes import deployed


@pytest.fixture
def database_url():
    return ""


@pytest.fixture
async def deployment(data_dir, database_url):
    async with deployed(data_dir.parent, database_url) as deployment:
        yield deployment
    for process in deployment.processes:
        print(process.log)  # pytest shows it beside a failure
        assert "Traceback" not in process.log
        assert 'File "' not in process.log


@pytest.fixture
def other_program(data_dir):
    """A connection to lock the database with."""
    with closing(sqlite3.connect(data_dir / SQLITE_FILE, isolation_level=None)) as connection:
        yield connection
