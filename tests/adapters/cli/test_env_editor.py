import os

import pytest

from adapters.cli.env_editor import EnvEditor
from bot.core.errors import SetupError
from bot.core.settings import load_settings


@pytest.fixture
def path(tmp_path):
    return tmp_path / ".env"


def updated(path, before, **changes):
    path.write_bytes(before)
    EnvEditor(path).update(changes)
    return path.read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_keeps_its_encoding_line_ends_and_other_lines(path, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    text = 'TELEGRAM_TOKEN={}\n\n# café\n#MOODRING_MODEL=\nOTHER="a\nMOODRING_MODEL=b"\nMOODRING_REGION=GB'
    after = updated(path, saved(text.format("")), TELEGRAM_TOKEN="1:a", MOODRING_MODEL="m")
    assert after == saved(text.format("1:a") + "\nMOODRING_MODEL=m\n")
    settings = load_settings({}, path)
    assert (settings.telegram_token.get_secret_value(), settings.model, settings.region) == ("1:a", "m", "GB")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("export MOODRING_MODEL=old\n", "export MOODRING_MODEL=new\n"),
        ("\n  moodring_model = 'o # ld'  # mine\n", "\n  moodring_model = new  # mine\n"),
        ('MOODRING_MODEL="old"# mine', "MOODRING_MODEL=new # mine"),
        ("MOODRING_MODEL= # mine\n", "MOODRING_MODEL=new # mine\n"),
        ("MOODRING_MODEL=o#ld\n", "MOODRING_MODEL=new\n"),
        ("MOODRING_MODEL=“old”\n", "MOODRING_MODEL=new\n"),
        ('MOODRING_MODEL="o\nld"\nA=1\n', "MOODRING_MODEL=new\nA=1\n"),
        ("MOODRING_MODEL=a\nA=1\n\nMOODRING_MODEL=\n", "MOODRING_MODEL=new\nA=1\n\n#MOODRING_MODEL=\n"),
        ("MOODRING_MODEL=\nMOODRING_MODEL='a\nb'", "MOODRING_MODEL=new\n#MOODRING_MODEL='a\n#b'"),
        ("MOODRING_MODEL_X=1", "MOODRING_MODEL_X=1\nMOODRING_MODEL=new\n"),
    ],
)
def test_only_the_value_changes(path, before, after):
    assert updated(path, before.encode(), MOODRING_MODEL="new").decode() == after
    assert load_settings({}, path).model == "new"


@pytest.mark.parametrize("value", ["a b", "#a", "a #b", "a'b\"c", "a\\nb\\", "${HOME}", "模型"])
def test_any_value_reads_back(path, value):
    EnvEditor(path).update({"MOODRING_MODEL": value})
    assert load_settings({}, path).model == EnvEditor(path).values()["MOODRING_MODEL"] == value


def test_a_setting_that_is_turned_off_stays_as_a_comment(path):
    after = updated(path, b"A=\nOPENAI_API_KEY=k\n", OPENAI_API_KEY="", A="", B="")
    assert after == b"A=\n#OPENAI_API_KEY=k\n"


def test_a_link_stays_a_link_and_the_file_becomes_private(path, tmp_path):
    (real := tmp_path / "real").touch()
    real.chmod(0o644)
    path.symlink_to(real)
    EnvEditor(path).update({"A": "1"})
    assert (path.is_symlink(), real.stat().st_mode & 0o777, EnvEditor(real).values()) == (
        True,
        0o600,
        {"A": "1"},
    )


def test_a_failed_write_changes_nothing(path, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SetupError, match="No space"):
        updated(path, b"A=1\n", A="2")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"A=1\n", [path])


def test_a_file_that_cannot_be_read_whole_is_not_rewritten(path):
    with pytest.raises(SetupError, match="save it as UTF-8"):
        updated(path, cut := "A=1".encode("utf-16")[:-1], A="2")
    assert path.read_bytes() == cut
