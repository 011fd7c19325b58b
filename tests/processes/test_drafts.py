"""Drafts from end to end: a real process and client libraries, and a model that streams over HTTP."""

import asyncio
import os
import signal
from contextlib import suppress

import pytest

from tests.support.discord_server import TOKEN, DiscordServer
from tests.support.model_server import ModelServer, answer, appraisal_json, drop, ending, events, hang
from tests.support.processes import MOODRING, PATIENCE, eventually, open_turns

pytestmark = pytest.mark.timeout(3 * PATIENCE)


@pytest.fixture
async def deployment(deployment):
    """With a model that can be scripted."""
    async with ModelServer() as deployment.model:
        deployment.environment["OPENAI_BASE_URL"] = deployment.model.url
        yield deployment


def write(deployment, *steps):
    deployment.model.script.extend([answer(appraisal_json()), events(*steps)])


async def until(condition):
    async def check():
        return condition()

    await eventually(check)


async def test_telegram_shows_a_draft_in_a_dm_and_a_cut_stream_starts_again(deployment):
    telegram, cut, finish = deployment.telegram, asyncio.Event(), asyncio.Event()
    write(deployment, "<think>Secret. Very.</think>", "*One <3. ", "Tw", cut, drop)
    deployment.model.script.append(events("Afresh. ", "And", finish, " done.", *ending()))
    await deployment.serve()
    telegram.says(1, "hello")
    await telegram.until(lambda: telegram.drafts)
    cut.set()
    await telegram.until(lambda: len(telegram.drafts) == 2)
    finish.set()
    assert await deployment.reply(1) == "Afresh. And done."
    assert list(telegram.drafts) == ["One <3.", "Afresh."]
    assert len({fields["draft_id"] for fields in telegram.called("sendMessageDraft")}) == 1

    write(deployment, "Half. ", "Of", hang)
    telegram.says(1, "hello again")
    await telegram.until(lambda: telegram.drafts[-1] == "Half.")
    telegram.says(1, "/reset confirm")
    await telegram.until(lambda: telegram.drafts[-1] == "")


@pytest.mark.parametrize("is_noted", [True, False])
async def test_a_discord_draft_does_not_outlive_a_killed_process(deployment, is_noted):
    async with DiscordServer() as discord, deployment.database() as database:
        settings = discord.settings()
        environment = {
            "TELEGRAM_TOKEN": "",
            "DISCORD_TOKEN": TOKEN,
            "MOODRING_DISCORD_API_URL": settings.discord_api_url,
            "MOODRING_DISCORD_GATEWAY_URL": settings.discord_gateway_url,
        }
        write(deployment, "Half of it. ", "And", hang)
        if not is_noted:
            discord.is_answering.clear()
        first = await deployment.start("serve", **environment)
        await first.logged("Connected to Discord")
        await discord.dm("hello")
        await until(lambda: discord.messages)

        async def has_open(count):
            return len(await open_turns(database)) == count

        await eventually(lambda: has_open(1 + is_noted))
        await first.kill()
        discord.is_answering.set()
        assert list(discord.messages.values()) == ["Half of it. ▌"]

        deployment.model.script.append(answer("The whole of it."))
        await deployment.start("serve", **environment)
        await eventually(lambda: has_open(0))
    (reply,) = discord.messages.values()
    assert reply.startswith("The whole of it.\n\n*I'm an AI")


async def test_a_terminal_erases_its_draft_and_gets_its_echo_back(deployment):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    screen, finish, loop = bytearray(), asyncio.Event(), asyncio.get_running_loop()
    loop.add_reader(ours, lambda: screen.extend(os.read(ours, 4096)))
    write(deployment, "One. ", "Tw", finish, "o.", *ending())
    write(deployment, "Half. ", "Of", hang)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = deployment.environment | {"TERM": "xterm", "NO_COLOR": "1", "PYTHONUTF8": "1"}
    child = await asyncio.create_subprocess_exec(
        MOODRING, "chat", cwd=deployment.data_dir.parent, env=environment, **streams
    )
    try:
        os.write(ours, b"hello\nhello again\n")
        await until(lambda: b"One." in screen)
        finish.set()
        await until(lambda: b"Half." in screen)
        child.send_signal(signal.SIGINT)
        await until(lambda: b"\x1b[2K" in screen.rpartition(b"Half.")[2])
        await until(lambda: termios.tcgetattr(theirs)[3] & termios.ECHO)
        assert screen.count(b"One. Two.") == 1
        assert b"hello again" in screen.partition(b"One. Two.")[2]  # it was typed ahead
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)
