"""What any release stored opens whole."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from sqlalchemy import text

from tests.support.releases import RELEASES, SOURCES, only_the_backup, sent

MIGRATIONS = {
    "r0001_first_tables.py": "9203da82190ed5d8fcd7c2faf870779f",
    "r0002_memory.py": "54a29cb514f582c8f8f2ce91b8c90432",
    "r0003_message_parts.py": "4ff15234c4370eecbb2df4e9e2956416",
    "r0004_standing_memory.py": "36e40504552595c1940949dab1235db2",
    "r0005_turns_by_conversation.py": "1e1b6feb97656facdb04d522815e4bbf",
    "r0006_unlinked_from.py": "c410821070a04a058a5de9ce36f96ec7",
    "r0007_appeals.py": "7953998e537f14b3440f5e82293287be",
    "r0008_lounge.py": "7548e3e785dc978e5931d7addc23d116",
    "r0009_stories.py": "25e43e0d5f03ab9b745dc49a1d09ca19",
    "r0010_companion.py": "fbfa24e3fed2a883a7688824ccef86a4",
    "r0011_studio.py": "af2e363fab3a4d6f27bf1dc0869ae823",
}
NOT_DATA = ("alembic_version", "backup_seal", "files", "sqlite_sequence")
NOT_BACKED_UP = ("overheard",)
CLOSED = {"state": "cancelled"} | dict.fromkeys(("lane", "worker", "inbound", "plan", "replies", "progress"))


@pytest.fixture(params=RELEASES)
def release(request):
    return RELEASES[request.param]


def released_tables(release, source, tmp_path):
    """Each table's name, key columns and rows, read without any of today's code."""
    with closing(sqlite3.connect(shutil.copy(release / SOURCES[source], tmp_path / "released.db"))) as db:
        db.row_factory = sqlite3.Row
        for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if name not in NOT_DATA:
                keys = [column["name"] for column in db.execute(f"PRAGMA table_info({name})") if column["pk"]]
                yield name, keys, [dict(row) for row in db.execute(f"SELECT * FROM {name}")]


def decoded(value):
    return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value


def without_additions(today, released):
    """Today's value, less the columns and keys that came after the release."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: without_additions(today[key], released[key]) for key in released if key in today}
    if isinstance(today, list | tuple) and isinstance(released, list) and len(today) == len(released):
        return list(map(without_additions, today, released))
    return today


@pytest.mark.parametrize("name", MIGRATIONS)
def test_a_released_migration_is_never_edited(name):
    code = (Path(__file__).parents[2] / "storage/migrations/versions" / name).read_bytes()
    assert hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()[:32] == MIGRATIONS[name]


async def test_every_value_of_every_row_is_still_there(stopped, release, source, tmp_path):
    def by_key(rows, keys):
        return {tuple(map(row.get, keys)): {name: decoded(row[name]) for name in row} for row in rows}

    for table, keys, rows in released_tables(release, source, tmp_path):
        assert rows or (source == "backup" and table in NOT_BACKED_UP), table
        if (source, table) == ("backup", "turns"):  # a restore closes the turns that were open
            rows = [row | CLOSED if row["lane"] else row for row in rows]
        released, today = by_key(rows, keys), by_key(await stopped.rows(text(f"SELECT * FROM {table}")), keys)
        assert without_additions(today, released) == released, table


@only_the_backup
async def test_a_restore_answers_nobody_a_second_time(world):
    assert sent(world) == []


async def test_personas_keep_every_field(stopped, release):
    files = list(release.glob("data/personas/*.yaml"))
    assert files
    for file in files:
        released = yaml.safe_load(file.read_bytes())
        del released["format"]
        today = stopped.services.personas.get(file.stem).model_dump(mode="json")
        assert without_additions(today, released) == released
