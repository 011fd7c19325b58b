import logging
import re
import sys
from pathlib import Path

import pytest

from bot.app.logs import RedactingFormatter, RepeatFilter
from bot.core.errors import SetupError
from bot.core.settings import Settings, load_settings, unknown_variables, variable_name

EXAMPLE = Path(__file__).parents[3] / ".env.example"


def loaded(tmp_path, content, **environment):
    (tmp_path / ".env").write_bytes(content)
    return load_settings(environment, tmp_path / ".env")


@pytest.mark.parametrize(
    "content",
    [
        b"TELEGRAM_TOKEN=1:abc\nMOODRING_READER=local\n",
        b"\xef\xbb\xbfTELEGRAM_TOKEN = \" 1:abc\"  \r\n\r\n  moodring_reader='Local' # mine\r\n",
        "export TELEGRAM_TOKEN=“1:abc”\r\nMOODRING_READER=LOCAL".encode("utf-16"),
    ],
)
def test_a_file_saved_anywhere_reads_like_a_clean_one(tmp_path, content):
    settings = loaded(tmp_path, content)
    assert (settings.telegram_token.get_secret_value(), settings.reader) == ("1:abc", "local")


def test_the_environment_wins_and_empty_means_the_default(tmp_path):
    settings = loaded(tmp_path, b"MOODRING_MODEL=a\nMOODRING_ADMIN_PORT=\n", MOODRING_MODEL="b")
    assert (settings.model, settings.admin_port) == ("b", 8001)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"MOODRING_ADMIN_PORT=hunter2", "MOODRING_ADMIN_PORT"),
        (b"OPENAI_BASE_URL=hunter2:11434", "OPENAI_BASE_URL.*full address"),
        (b"MOODRING_ALLOWED_USERS=@hunter2", "MOODRING_ALLOWED_USERS.*numeric ids"),
        (b"# fine\n\nTELEGRAM_TOKEN hunter2\n", "line 3"),
        (b'TELEGRAM_TOKEN="hunter2\n', "line 1"),
    ],
)
def test_a_bad_line_is_named_but_never_quoted(tmp_path, content, complaint):
    with pytest.raises(SetupError, match=complaint) as error:
        loaded(tmp_path, content)
    assert "hunter2" not in str(error.value)


def test_the_example_lists_every_setting_with_its_default(tmp_path):
    uncommented = re.sub(rb"(?m)^#(?=[A-Z])", b"", EXAMPLE.read_bytes())
    assert loaded(tmp_path, uncommented).model_dump() == Settings().model_dump()
    assert set(re.findall(r"(?m)^(\w+)=", uncommented.decode())) == set(
        map(variable_name, Settings.model_fields)
    )
    assert unknown_variables({"MOODRING_MODLE": "x", "HOME": "/"}, tmp_path / ".env") == ["MOODRING_MODLE"]


def test_logs_hold_neither_a_secret_nor_an_errors_own_text():
    words = "my diary"
    try:
        raise ValueError(words)
    except ValueError:
        record = logging.LogRecord("bot", logging.ERROR, "", 0, "key %s", ("sk-hunter2",), sys.exc_info())
    line = RedactingFormatter(["sk-hunter2"]).format(record)
    assert ("hunter2" in line, words in line, "ValueError" in line) == (False, False, True)


def test_a_repeated_warning_is_logged_once_a_minute():
    repeats, warnings = RepeatFilter(), ((0, "down"), (30, "down"), (31, "full"), (60, "down"))
    records = (
        logging.makeLogRecord({"levelno": logging.WARNING, "created": at, "msg": text})
        for at, text in warnings
    )
    assert [repeats.filter(record) for record in records] == [True, False, True, True]
