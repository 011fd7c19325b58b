import os

import pytest
from typer.testing import CliRunner

from adapters.cli.main import app
from storage.data_folder import exposed, make_private
from storage.database import open_database
from tests.support.installations import put_files


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(folder):
    return [path.name for path in (folder, *sorted(folder.rglob("*"))) if path.stat().st_mode & 0o077]


@pytest.fixture
def old_folder(data_dir):
    """As the first release left it."""
    put_files(data_dir)
    for path in (data_dir, *data_dir.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    return data_dir


async def test_a_new_folder_is_private_with_all_that_is_in_it(tmp_path, database_url):
    async with open_database(tmp_path / "new", database_url):
        assert open_to_others(tmp_path / "new") == []


async def test_an_old_folder_is_closed_at_the_next_start(old_folder, database_url):
    async with open_database(old_folder, database_url):
        assert open_to_others(old_folder) == []


def test_every_command_that_writes_keeps_it_private(old_folder, tmp_path):
    def moodring(folder, *arguments):
        environment = {"MOODRING_DATA_DIR": str(folder), "MOODRING_DATABASE_URL": ""}
        CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert open_to_others(folder) == []

    moodring(old_folder, "backup", backup := tmp_path / "monday")
    moodring(tmp_path / "new", "persona", "new", "Pip")
    moodring(tmp_path / "new", "restore", backup)
    moodring(tmp_path / "new", "persona", "export", "luna", card := tmp_path / "card.png")
    assert [path.stat().st_mode & 0o777 for path in (backup, card)] == [0o600, 0o644]


@pytest.mark.parametrize("use", ["home", "everyone's", "a group's", "other files"])
async def test_a_shared_folder_stays_open_and_only_our_files_are_closed(old_folder, monkeypatch, use):
    if use == "home":
        monkeypatch.setenv("HOME", str(old_folder))
    others = ["notes.txt"] if use == "other files" else []
    for name in others:
        (old_folder / name).touch()
    old_folder.chmod({"everyone's": 0o1777, "a group's": 0o2775}.get(use, 0o755))
    before = old_folder.stat().st_mode
    async with open_database(old_folder):
        assert open_to_others(old_folder) == [old_folder.name, *others]
    assert (old_folder.stat().st_mode, exposed(old_folder)) == (before, [])


def test_what_a_link_leads_to_is_left_alone(data_dir, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    (shared / "pip.yaml").touch()
    (data_dir / "personas").symlink_to(shared)
    make_private(data_dir)
    assert open_to_others(shared) == ["shared", "pip.yaml"]


def test_another_users_files_are_left_alone(old_folder, monkeypatch):
    before = open_to_others(old_folder)
    monkeypatch.setattr(os, "geteuid", lambda: old_folder.stat().st_uid + 1)
    make_private(old_folder)
    assert open_to_others(old_folder) == before
    assert old_folder / "moodring.db" in exposed(old_folder)
