"""The real `serve` against the platforms' stand-ins, as a dashboard that runs apart from it sees it."""

import asyncio
from contextlib import AsyncExitStack, suppress

import pytest

from adapters.cli.serve import serve
from adapters.telegram import retrying
from bot.app import heartbeat, jobs
from bot.app.admin.overview import read_overview
from bot.app.heartbeat import SILENT_SECONDS, Heartbeat
from bot.app.startup import open_services
from bot.core.errors import SetupError
from bot.core.settings import Settings
from tests.support.discord_server import DiscordServer, answer
from tests.support.fakes import FakeModel
from tests.support.health import happening, health_of
from tests.support.model_server import ModelServer
from tests.support.telegram_server import TelegramServer, user

pytestmark = pytest.mark.timeout(120)

SAM = user(7, "Sam")


@pytest.fixture
async def shows(data_dir):
    """Waits until the dashboard lists exactly these titles as happening now."""
    async with open_services(Settings(data_dir=data_dir, encoder=False), model=FakeModel()) as services:

        async def shows(*titles):
            while True:
                health = (await read_overview(services, "day")).health
                now = tuple(each.title for each in health.problems if each.is_now)
                if health.platforms and now == titles:
                    return health
                await asyncio.sleep(0.05)

        yield shows


@pytest.fixture
async def start(data_dir, monkeypatch):
    monkeypatch.setattr(heartbeat, "CHECK_SECONDS", 0.02)
    monkeypatch.setattr(jobs, "SAVE_FAULTS_SECONDS", 0.05)
    monkeypatch.setattr(retrying, "MAX_PAUSE", 0.25)

    async def stop(task):
        task.cancel()
        with suppress(asyncio.CancelledError, SetupError):
            await task

    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(ModelServer())

        async def start(server):
            await stack.enter_async_context(server)
            given = server.settings()
            given = given if isinstance(given, dict) else given.model_dump(exclude_unset=True)
            task = asyncio.create_task(serve(model.settings(data_dir=data_dir, encoder=False, **given)))
            stack.push_async_callback(stop, task)
            return task

        yield start


async def test_telegram(shows, start):
    await start(telegram := TelegramServer())
    assert (await shows()).platforms == {"telegram": "connected"}
    for refusal, title in (
        ("Forbidden: bot was blocked by the user", "Telegram refused a message"),
        ("Forbidden: not enough rights to send text messages", "The bot lacks a permission on Telegram"),
    ):
        telegram.fail("sendMessage", 403, refusal)
        telegram.says(SAM, "/help")
        await shows(title)
        telegram.says(SAM, "/help")
        await shows()

    telegram.fail("getUpdates", 502, times=4)
    telegram.says(SAM, "/help")
    await shows("The bot is cut off from Telegram")
    telegram.says(SAM, "/help")
    await shows()

    telegram.fail("getUpdates", 409, "Conflict: terminated by other getUpdates request", times=4)
    telegram.says(SAM, "/help")
    await shows("Another program receives the bot's Telegram messages")
    telegram.says(SAM, "/help")
    await shows()

    telegram.fail("getUpdates", 401, "Unauthorized")
    telegram.says(SAM, "/help")
    health = await shows("Telegram refuses the bot's token")
    assert (health.status, health.missed_replies) == ("failing", 2)


async def test_discord(shows, start):
    serving = await start(discord := DiscordServer())
    await discord.greetings.get()
    for code, title in (
        (50007, "Discord refused a message"),
        (50013, "The bot lacks a permission on Discord"),
    ):
        discord.faults["messages"] = [answer({"message": "No", "code": code}, 403) for _ in range(5)]
        await discord.dm("hello")
        await shows(title)
        discord.faults["messages"] = []
        await discord.dm("hello again")
        await shows()
    serving.cancel()
    assert (await shows("No bot is running for Discord")).status == "failing"


@pytest.mark.parametrize(
    ("close_code", "title", "state"),
    [
        (4004, "Discord refuses the bot's token", "token_refused"),
        (4011, "A setting keeps the bot off Discord", "misconfigured"),
    ],
)
async def test_why_discord_refused_is_still_told_once_serve_has_ended(shows, start, close_code, title, state):
    discord = DiscordServer()
    discord.refusals = [close_code]
    with pytest.raises(SetupError):
        await (await start(discord))
    assert (await shows(title)).platforms == {"discord": state}


async def test_a_killed_process_is_missed_until_another_takes_its_place(world, make_world, database_url):
    await Heartbeat(world.services, lambda: {"discord": None}).beat()
    assert await happening(world) == []
    world.clock.advance(SILENT_SECONDS)
    assert await happening(world) == ["not_running"]
    other = await make_world(database_url=database_url)
    await Heartbeat(other.services, lambda: {"discord": None}).beat()
    assert await happening(world) == []


async def test_one_shard_that_is_cut_off_is_told(world, make_world, database_url):
    await Heartbeat(world.services, lambda: {"discord": "disconnected"}).beat()
    world.clock.advance(1)
    await Heartbeat((await make_world(database_url=database_url)).services, lambda: {"discord": None}).beat()
    assert (await health_of(world)).platforms == {"discord": "disconnected"}


async def test_a_bot_that_has_a_token_and_was_never_started_is_missed(make_world):
    assert await happening(await make_world(telegram_token="1:a")) == ["not_running"]
