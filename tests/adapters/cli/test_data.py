import pytest
from typer.testing import CliRunner

from adapters.cli.main import app
from bot.core.errors import SetupError
from tests.support.installations import FILES, files_in, put_files


@pytest.fixture
def moodring(data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put_files(data_dir)

    def run(*arguments, folder=data_dir):
        environment = {"MOODRING_DATA_DIR": str(folder), "MOODRING_DATABASE_URL": ""}
        return CliRunner().invoke(app, arguments, env=environment, catch_exceptions=False).output

    return run


def test_a_backup_moves_an_installation(moodring, tmp_path):
    assert "Saved monday" in moodring("backup", "monday")
    assert "saved in" not in moodring("restore", "monday", folder=tmp_path / "new")
    assert files_in(tmp_path / "new") == FILES
    assert f"saved in {tmp_path / 'new' / 'replaced'}" in moodring(
        "restore", "monday", folder=tmp_path / "new"
    )


@pytest.mark.parametrize("given", [(), ("mysql://root:secret@db",)])
def test_the_copy_needs_a_postgres_address(moodring, given):
    with pytest.raises(SetupError, match="MOODRING_DATABASE_URL"):
        moodring("copy-to-postgres", *given)


@pytest.mark.postgres
def test_the_copy_says_what_is_left_to_do(moodring, postgres_url):
    output = moodring("copy-to-postgres", postgres_url)
    assert "Set MOODRING_DATABASE_URL" in output
    assert postgres_url not in output
