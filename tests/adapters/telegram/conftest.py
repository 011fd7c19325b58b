import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from adapters.telegram import retrying
from adapters.telegram.platform import TelegramPlatform
from bot.core.settings import Settings
from tests.support.telegram_server import PATIENCE, TelegramServer


class RecordingHarness:
    """Takes everything, after `before_storing`, which a test may make slow or faulty."""

    def __init__(self):
        self.outlet = None
        self.accepted = []
        self.moves = []
        self.verdict = True
        self.editable = ""
        self.arrivals = asyncio.Queue()

    def attach(self, outlet):
        self.outlet = outlet

    async def before_storing(self, inbound):
        pass

    async def accept(self, inbound):
        await self.before_storing(inbound)
        self.accepted.append(inbound)
        self.arrivals.put_nowait(inbound)
        return self.verdict

    async def edit(self, inbound):
        pass

    async def text_to_edit(self, pressed):
        return self.editable

    async def member_left(self, address, member_id):
        pass

    async def move(self, old, new):
        await self.before_storing(None)
        self.moves.append((old, new))

    async def next(self):
        return await asyncio.wait_for(self.arrivals.get(), PATIENCE)

    async def send(self, message, skip=0):
        return [part async for part in self.outlet.send(message, skip)]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 0.005)
    monkeypatch.setattr(retrying, "MAX_PAUSE", 0.02)


@pytest.fixture
async def telegram():
    async with TelegramServer() as server:
        yield server


@pytest.fixture
def recorder():
    return RecordingHarness()


@asynccontextmanager
async def listening(platform):
    task = asyncio.create_task(platform.listen())
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        await platform.close()


@pytest.fixture
async def start(telegram, recorder):
    """Starts a platform, and returns the task that listens."""
    async with AsyncExitStack() as stack:

        async def start(harness=recorder, **settings):
            platform = TelegramPlatform(Settings(**telegram.settings() | settings), harness)
            return await stack.enter_async_context(listening(platform))

        yield start


@pytest.fixture
async def connected(telegram, recorder, start):
    await start()
    await telegram.until(telegram.connected.is_set)
    return recorder


@pytest.fixture
async def world(make_world, start, telegram):
    world = await make_world(connected=False)
    telegram.clock = world.clock
    await start(world.harness)
    return world


@pytest.fixture
def settled(world, telegram):
    """All that the bot has newly sent to a chat, once it has nothing left to do."""

    async def settled(chat):
        await telegram.all_confirmed()
        await world.harness.idle()
        return [await telegram.heard(chat) for _ in range(telegram.outbox[chat].qsize())]

    return settled


@pytest.fixture
def ask(telegram, settled):
    """The bot's last message in answer, or None."""

    async def ask(sender, text, **fields):
        message = telegram.says(sender, text, **fields)
        return next(reversed(await settled(message["chat"]["id"])), None)

    return ask
