import asyncio
import os
import pty
import signal
from subprocess import PIPE, STDOUT

import pytest

from adapters.cli.env_editor import EnvEditor
from tests.support import discord_server
from tests.support.discord_server import DiscordServer
from tests.support.model_server import ModelServer, failure
from tests.support.processes import API_KEY, MOODRING
from tests.support.telegram_server import BOT_NAME, TOKEN, TelegramServer

WRONG_TOKEN = "4242:this-is-not-the-token"
SECRETS = (TOKEN, WRONG_TOKEN, API_KEY, discord_server.TOKEN)


@pytest.fixture
async def model():
    async with ModelServer() as server:
        yield server


@pytest.fixture
def env_file(tmp_path):
    return EnvEditor(tmp_path / ".env")


@pytest.fixture
async def start(tmp_path, data_dir):
    async with TelegramServer() as telegram, DiscordServer() as discord:
        settings = {
            "HOME": str(tmp_path),
            "HF_HUB_OFFLINE": "1",
            "MOODRING_DATA_DIR": str(data_dir),
            "MOODRING_TELEGRAM_API_URL": telegram.url,
            "MOODRING_DISCORD_API_URL": discord.settings().discord_api_url,
        }

        children = []

        async def started(command="setup", stdin=PIPE, stdout=PIPE, **environment):
            child = await asyncio.create_subprocess_exec(
                *(MOODRING, command),
                cwd=tmp_path,
                env=settings | environment,
                stdin=stdin,
                stdout=stdout,
                stderr=STDOUT,
                start_new_session=True,
            )
            children.append(child)
            return child

        yield started
        for child in children:
            if child.returncode is None:
                child.kill()


@pytest.fixture
def setup(start):
    async def run(*answers, **environment):
        child = await start(**environment)
        output = (await child.communicate("".join(f"{each}\r\n" for each in answers).encode()))[0].decode()
        assert [text for text in ("Traceback", *SECRETS) if text in output] == []
        return child.returncode, output

    return run


async def test_from_nothing_to_settings_that_doctor_passes(setup, start, model, env_file):
    status, output = await setup(f"\ufeffDISCORD_TOKEN='{discord_server.TOKEN}'", model.url, API_KEY, "")
    assert (status, "https://discord.com/oauth2/authorize" in output.splitlines()[-2]) == (0, True)
    saved = {"DISCORD_TOKEN": discord_server.TOKEN, "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": API_KEY}
    assert (env_file.values(), env_file.path.stat().st_mode & 0o777) == (saved, 0o600)
    doctor = await start("doctor")
    await doctor.communicate()
    assert doctor.returncode == 0


async def test_each_wrong_answer_can_be_given_again(setup, model, env_file):
    model.models = ["big", "little"]
    model.refuse = lambda _: None if API_KEY in model.keys[-1] else failure(401, "Incorrect API key")
    first_try = (f"{model.url}/chat/completions", "sk-wrong", "", "big")
    status, output = await setup(WRONG_TOKEN, TOKEN, API_KEY, *first_try, "", API_KEY, "")
    assert (status, "big, little" in output, f"https://t.me/{BOT_NAME}" in output) == (0, True, True)
    assert list(env_file.values().values()) == [TOKEN, model.url, API_KEY, "big"]


async def test_enter_keeps_everything_and_checks_it(setup, model, env_file):
    before = (
        f"TELEGRAM_TOKEN={TOKEN}\nOPENAI_BASE_URL={model.url}\nOPENAI_API_KEY={API_KEY}\nMOODRING_MODEL=m"
    )
    env_file.path.write_text(before)
    status, output = await setup("", "", "", "")
    assert (status, BOT_NAME in output, env_file.path.read_text()) == (0, True, before)
    assert set(model.keys) == {f"Bearer {API_KEY}"}


async def test_a_key_goes_to_no_other_server_and_a_broken_address_can_be_replaced(setup, model, env_file):
    env_file.path.write_text(f"OPENAI_BASE_URL={TOKEN}\nOPENAI_API_KEY={API_KEY}\n")
    assert (await setup("", model.url, "", ""))[0] == 0
    assert (API_KEY in str(model.keys), env_file.values()) == (False, {"OPENAI_BASE_URL": model.url})
    assert f"#OPENAI_API_KEY={API_KEY}" in env_file.path.read_text()


async def test_the_embedded_model_downloads_nothing_and_an_override_is_named(setup, env_file, tmp_path):
    env_file.path.write_text("MOODRING_MODEL=m\nMOODRING_READER_MODEL=r\nMOODRING_REGION=GB\n")
    status, output = await setup(TOKEN, "Embedded", OPENAI_API_KEY=API_KEY)
    assert (status, env_file.values()) == (0, {"MOODRING_REGION": "GB", "TELEGRAM_TOKEN": TOKEN})
    assert "OPENAI_API_KEY is also set in the environment" in output
    assert not (tmp_path / ".cache").exists()


@pytest.mark.parametrize(("words", "count"), [(("save", "save"), 3), (("", "skip"), 0)])
async def test_what_fails_is_saved_only_on_request(setup, model, env_file, words, count):
    model.refuse = lambda _: failure(401, "Incorrect API key")
    status, _ = await setup(WRONG_TOKEN, words[0], model.url, "", "m", words[1])
    assert (status, len(env_file.values())) == (1, count)


async def test_the_end_of_the_input_loses_nothing(setup, env_file):
    assert ((await setup())[0], env_file.path.exists()) == (1, False)
    assert ((await setup(TOKEN, "ollama"))[0], env_file.values()) == (1, {"TELEGRAM_TOKEN": TOKEN})


@pytest.mark.parametrize(("content", "cause"), [(None, "Is a directory"), ("A=1\nB='", "line 2")])
async def test_a_file_that_it_cannot_use_stops_it_before_any_question(setup, env_file, content, cause):
    env_file.path.write_text(content) if content else env_file.path.mkdir()
    status, output = await setup(TOKEN)
    assert (status, cause in output, output.count("\n")) == (1, True, 1)


async def test_a_terminal_does_not_show_the_token_and_ctrl_c_keeps_it(start, env_file):
    ours, theirs = pty.openpty()
    child, screen = await start(stdin=theirs, stdout=theirs), ""
    os.close(theirs)
    for prompt, typed in (("skips this): ", f"{TOKEN}\n"), ("[embedded]: ", "")):
        while prompt not in screen:
            screen += (await asyncio.to_thread(os.read, ours, 4096)).decode(errors="replace")
        os.write(ours, typed.encode())
    child.send_signal(signal.SIGINT)
    assert (await child.wait(), TOKEN in screen, env_file.values()) == (130, False, {"TELEGRAM_TOKEN": TOKEN})
    os.close(ours)
