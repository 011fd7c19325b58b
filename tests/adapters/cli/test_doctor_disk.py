import os
import shutil
import sqlite3
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from adapters.cli import doctor
from bot.core.settings import Settings
from storage import data_folder
from storage.database import open_database
from storage.errors import StorageError


@pytest.fixture
def checked(data_dir, database_url, monkeypatch, capsys):
    async def no_model(_settings):
        return []

    async def check():
        settings = Settings(data_dir=data_dir, database_url=database_url, encoder=False)
        return await doctor.doctor(settings), capsys.readouterr().out

    monkeypatch.setattr(doctor.model_doctor, "check", no_model)
    return check


@pytest.mark.parametrize(("free", "mark"), [(0, "FAIL"), (5e6, "FAIL"), (50e6, "warn")])
async def test_a_full_disk_is_a_problem_and_a_filling_one_a_warning(checked, monkeypatch, free, mark):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    is_healthy, output = await checked()
    assert f"{mark}  The disk of" in output
    assert is_healthy == ("ok    Database" in output) == (mark == "warn")


async def test_a_spent_quota_is_a_problem_though_the_disk_has_room(checked, monkeypatch):
    def refuse(_descriptor):
        raise OSError(122, "Disk quota exceeded")

    monkeypatch.setattr(os, "fsync", refuse)
    is_healthy, output = await checked()
    assert (is_healthy, "Disk quota exceeded" in output) == (False, True)


async def test_a_disk_that_fills_during_a_migration_is_explained(tmp_path, monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 5")
        return connection

    for module in (sqlite3, sqlite3.dbapi2):
        monkeypatch.setattr(module, "connect", cramped)
    with pytest.raises(StorageError, match="the disk is full"):
        await open_database(tmp_path).__aenter__()


async def test_a_read_only_disk_is_explained(data_dir, monkeypatch):
    def refuse(*_arguments, **_options):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(FileLock, "acquire", refuse)
    monkeypatch.setattr(Path, "unlink", refuse)
    with pytest.raises(StorageError, match="Read-only"):
        await open_database(data_dir).__aenter__()


async def test_files_that_could_not_be_closed_are_named(checked, data_dir, monkeypatch):
    monkeypatch.setattr(data_folder, "_close", lambda _: None)
    for path in (data_dir, data_dir / "moodring.db"):
        path.chmod(0o755)
    assert "warn  Other users of this machine can read moodring.db" in (await checked())[1]
