import logging
import os
import re
import sys
from pathlib import Path

import pytest

from bot.app.logs import RedactingFormatter, RepeatFilter
from bot.core.env_file import is_passed_on
from bot.core.errors import SetupError
from bot.core.proxies import proxy_for
from bot.core.settings import Settings, load_settings, settings_warnings, variable_name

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


@pytest.mark.parametrize("typed", [rb'"C:\new\a.gguf"', rb'"C:\\new\\a.gguf"', rb"C:\new\a.gguf"])
def test_a_windows_path_keeps_its_backslashes(tmp_path, typed):
    assert loaded(tmp_path, b"MOODRING_EMBEDDED_MODEL=" + typed).embedded_model == r"C:\new\a.gguf"


def test_the_environment_wins_and_empty_means_the_default(tmp_path):
    settings = loaded(tmp_path, b"MOODRING_MODEL=a\nMOODRING_ADMIN_PORT=\n", MOODRING_MODEL="b")
    assert (settings.model, settings.admin_port) == ("b", 8001)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"MOODRING_ADMIN_PORT=hunter2", "MOODRING_ADMIN_PORT"),
        (b"OPENAI_BASE_URL=hunter2:11434", "OPENAI_BASE_URL.*full address"),
        (b"OPENAI_BASE_URL=http://me:hunter2@127.0.0.1/v1", "OPENAI_BASE_URL.*password"),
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
    listed = {name for name in re.findall(r"(?m)^(\w+)=", uncommented.decode()) if not is_passed_on(name)}
    assert listed == set(map(variable_name, Settings.model_fields))
    assert settings_warnings({}, tmp_path / ".env") == []


def warned(tmp_path, content="", **environment):
    (tmp_path / ".env").write_text(content)
    return settings_warnings(environment, tmp_path / ".env")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("MOODRING_ALLOWED_USER", "MOODRING_ALLOWED_USERS"),
        ("ALLOWED_USERS", "MOODRING_ALLOWED_USERS"),
        ("MODRING_ALLOWED_SERVERS", "MOODRING_ALLOWED_SERVERS"),
        ("MOODRING_MODLE", "MOODRING_MODEL"),
        ("MOODRING_DISCORD_TOKEN", "DISCORD_TOKEN"),
        ("TELEGRAM_BOT_TOKEN", "TELEGRAM_TOKEN"),
        ("OPENAI_API_BASE", "OPENAI_BASE_URL"),
        ("OPENAI_MODEL", "MOODRING_MODEL"),
    ],
)
def test_a_misspelt_name_is_matched_in_the_file_and_in_the_environment(tmp_path, typed, meant):
    expected = [f"{typed} is not a setting. Did you mean {meant}?"]
    assert warned(tmp_path, f"{typed}=111") == expected
    assert warned(tmp_path, **{typed: "111"}) == expected


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("HTTPS_PROXI=a", "HTTPS_PROXI is not a setting. Did you mean HTTPS_PROXY?"),
        ("HF_ENDPIONT=a", "HF_ENDPIONT is not a setting. Did you mean HF_ENDPOINT?"),
        ("MOODRING_COLOUR=a", "MOODRING_COLOUR is not a setting."),
        ("\naHVudGVyMg==", "Line 2 of .env is not a setting."),
        ("ALL_PROXY=ftp://a:hunter2@b", "The proxy in ALL_PROXY is of a kind that is not supported."),
    ],
)
def test_other_mistakes_are_warned_of(tmp_path, content, warning):
    [found] = warned(tmp_path, content)
    assert found == warning or found.startswith(f"{warning} Start its address")


def test_what_the_docs_advise_and_what_other_programs_set_draws_no_warning(tmp_path):
    names = "HF_ENDPOINT HF_TOKEN HF_HOME no_proxy SSL_CERT_DIR COMPOSE_FILE POSTGRES_PASSWORD WEBHOOK_DOMAIN"
    others = "HOME MODEL LOG_LEVEL DATABASE_URL OPENAI_ORG_ID MOODRING_VENV DISCORD_TOKEN DISCORD_TOKEN_2"
    content = "".join(f"{name}=a\n" for name in names.split())
    assert warned(tmp_path, content, **dict.fromkeys(others.split(), "a")) == []


def test_a_lower_case_name_in_the_environment_is_not_ignored_in_silence(tmp_path):
    [warning] = warned(tmp_path, moodring_allowed_users="1")
    assert warning.endswith("Did you mean MOODRING_ALLOWED_USERS?")


@pytest.mark.parametrize("lines", [("mine", ""), ("", "mine"), ("mine", '" "'), ("mine", "mine")])
def test_an_empty_or_repeated_line_does_not_undo_a_value(tmp_path, lines):
    assert warned(tmp_path, "".join(f"DISCORD_TOKEN={value}\n" for value in lines)) == []
    assert load_settings({}, tmp_path / ".env").discord_token.get_secret_value() == "mine"


def test_two_values_for_one_name_are_both_pointed_out(tmp_path):
    assert warned(tmp_path, "MOODRING_MODEL=a\n\n# again\nmoodring_model=b\nMOODRING_MODEL=\n") == [
        "MOODRING_MODEL has different values on lines 1 and 4 of .env. Line 1 is ignored."
    ]
    assert load_settings({}, tmp_path / ".env").model == "b"


NUMBERS = [name for name, value in Settings(turn_seconds=1) if type(value) in (int, float)]


@pytest.mark.parametrize("typed", ["200.000", "8,000", "1.500", "2000.000", "８．０００"])
@pytest.mark.parametrize("field", NUMBERS)
def test_an_ambiguous_number_is_refused_in_every_setting(tmp_path, field, typed):
    with pytest.raises(SetupError, match=f"{variable_name(field)}: is ambiguous"):
        loaded(tmp_path, f"{variable_name(field)}={typed}".encode())


@pytest.mark.parametrize("typed", ["2,000,000", "2.000.000", "2 000 000", "2_000_000", "２００００００"])
def test_a_number_with_one_meaning_is_read(tmp_path, typed):
    content = f"MOODRING_DAILY_TOKEN_LIMIT={typed}\nMOODRING_TURN_SECONDS=0.500\nMOODRING_ALLOWED_USERS=１，2"
    settings = loaded(tmp_path, content.encode())
    assert (settings.daily_token_limit, settings.turn_seconds) == (2_000_000, 0.5)
    assert settings.allowed_users == {"1", "2"}


def test_libraries_get_their_variables_from_the_file_and_nothing_else(tmp_path):
    content = b"hf_endpoint=https://mirror.test\nhttps_proxy=proxy.test:1\nTELEGRAM_TOKEN=1:never-exported\n"
    loaded(tmp_path, content)
    assert (os.environ["HF_ENDPOINT"], proxy_for("https://a.test").port) == ("https://mirror.test", 1)
    assert "1:never-exported" not in os.environ.values()


@pytest.mark.parametrize("name", ["HTTPS_PROXY", "https_proxy"])
def test_the_environments_proxy_wins_in_either_case(tmp_path, name):
    loaded(tmp_path, b"https_proxy=proxy.test:1\nHTTPS_PROXY=proxy.test:1", **{name: "proxy.test:2"})
    assert proxy_for("https://a.test").port == 2


@pytest.mark.parametrize("name", ["missing.pem", ".env"])
def test_a_certificate_file_that_is_none_is_named(tmp_path, name):
    with pytest.raises(SetupError, match="SSL_CERT_FILE"):
        loaded(tmp_path, f"SSL_CERT_FILE={tmp_path / name}".encode())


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


def in_file(tmp_path, text):
    (path := tmp_path / ".env").write_text(text)
    return path


@pytest.mark.parametrize("typed", ['{"a": false}', """'{"a": false}'""", '{"a": False}', "{'a': False,}"])
def test_extra_fields_are_read_as_json_or_as_python(tmp_path, typed):
    assert load_settings({}, in_file(tmp_path, f"MOODRING_EXTRA_BODY={typed}")).extra_body == {"a": False}


@pytest.mark.parametrize("typed", ['"{"a": 1}"', '{\n"a": 1\n}', "{a: 1}", '{"a": NaN}', "{'a': {1}}"])
def test_extra_fields_that_cannot_be_read_get_advice(tmp_path, typed):
    with pytest.raises(SetupError, match=r"JSON.* in single quotes"):
        load_settings({}, in_file(tmp_path, f"MOODRING_EXTRA_BODY={typed}"))


@pytest.mark.parametrize(
    ("typed", "warns"), [("Ask in #help", True), ("'Ask in #help'", False), ("a@example.org # mine", False)]
)
def test_a_contact_that_a_comment_cuts_short_is_warned_of(tmp_path, typed, warns):
    assert bool(settings_warnings({}, in_file(tmp_path, f"MOODRING_CONTACT={typed}"))) == warns


@pytest.mark.parametrize("name", ["TOKEN", "BOT_TOKEN"])
def test_a_bot_token_is_not_pointed_at_the_model_hub(tmp_path, name):
    (warning,) = settings_warnings({}, in_file(tmp_path, f"{name}=abc"))
    assert warning.endswith("Did you mean DISCORD_TOKEN or TELEGRAM_TOKEN?")


def test_the_privacy_policy_keeps_its_last_slash():
    assert Settings(privacy_policy_url="https://example.org/p/").privacy_policy_url.endswith("/p/")
