"""Real `moodring` processes, with loopback stand-ins for Telegram and the model."""

import asyncio
import signal
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from sqlalchemy import select

from storage import tables
from storage.database import open_database
from tests.support.echo_model import EchoModel, tags_in
from tests.support.telegram_server import TelegramServer, free_port

MOODRING = Path(sys.executable).with_name("moodring")
API_KEY = "sk-a-key-that-nobody-may-see"
PATIENCE = 60


async def eventually(check):
    """For what only the database can tell."""
    async with asyncio.timeout(PATIENCE):
        while not await check():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


class Process:
    def __init__(self, child):
        self.pid = child.pid
        self.log = ""
        """Standard output and standard error."""
        self._child = child
        self._changed = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @property
    def is_running(self):
        return self._child.returncode is None

    async def logged(self, text):
        async with asyncio.timeout(PATIENCE):
            while text not in self.log:
                assert not self._reading.done(), f"It ended without logging {text!r}:\n{self.log}"
                self._changed.clear()
                await self._changed.wait()

    def signal(self, number):
        with suppress(ProcessLookupError):
            self._child.send_signal(number)

    async def ended(self):
        """The exit status."""
        async with asyncio.timeout(PATIENCE):
            await self._reading
            return await self._child.wait()

    async def kill(self):
        self.signal(signal.SIGKILL)
        await self.ended()

    async def _read(self):
        async for line in self._child.stdout:
            self.log += line.decode()
            self._changed.set()
        self._changed.set()


class Deployment:
    def __init__(self, folder, telegram, model, database_url):
        self.telegram = telegram
        self.model = model
        self.data_dir = folder / "data"
        self.processes = []
        self.environment = telegram.environment() | {
            "HOME": str(folder),
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": API_KEY,
            "MOODRING_MODEL": "test-model",
            "MOODRING_DATA_DIR": str(self.data_dir),
            "MOODRING_DATABASE_URL": database_url,
        }
        """All that a process sees, so that no setting of the developer's reaches it."""
        self._folder = folder
        self._database_url = database_url

    async def start(self, *arguments, **environment):
        child = await asyncio.create_subprocess_exec(
            MOODRING,
            *arguments,
            cwd=self._folder,
            env=self.environment | environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.processes.append(Process(child))
        return self.processes[-1]

    async def serve(self, **environment):
        process = await self.start("serve", **environment)
        await process.logged("Connected to Telegram")
        return process

    def machines(self, count):
        """Settings for processes that share only the database. Telegram's pushes go to each in turn."""
        ports = [free_port() for _ in range(count)]
        self.telegram.webhook_targets = [f"http://127.0.0.1:{port}/" for port in ports]
        return [
            {
                "MOODRING_DATA_DIR": str(self._folder / f"machine-{port}"),
                "MOODRING_TELEGRAM_WEBHOOK_URL": self.telegram.webhook_targets[0],
                "MOODRING_TELEGRAM_WEBHOOK_SECRET": "a-webhook-secret",
                "MOODRING_TELEGRAM_WEBHOOK_PORT": str(port),
            }
            for port in ports
        ]

    async def reply(self, chat):
        """The next message in a chat, without the notice that it is an AI."""
        return (await self.telegram.heard(chat, PATIENCE)).text.partition("\n\nI'm an AI")[0]

    def unread(self, chat):
        outbox = self.telegram.outbox[chat]
        return [outbox.get_nowait() for _ in range(outbox.qsize())]

    def database(self):
        return open_database(self.data_dir, self._database_url)

    async def rows(self, table):
        async with self.database() as database, database.read() as db:
            return await db.rows(select(table).order_by(*table.primary_key))

    async def settled(self):
        """Wait until Telegram has nothing left to deliver, and every turn has ended."""
        await self.telegram.all_confirmed(PATIENCE)
        async with self.database() as database:

            async def has_none_open():
                return not await open_turns(database)

            await eventually(has_none_open)

    async def scored(self):
        """The tags that have been decided on, in order. Each is stored along with its score."""
        lines = await self.rows(tables.messages)
        return [tag for line in lines if not line["by_persona"] for tag in tags_in(line["text"])]

    async def changes(self):
        """The rule behind each ledger row that somebody caused."""
        return [
            row["rule"] for row in await self.rows(tables.ledger) if row["rule"] not in ("start", "decay")
        ]


async def open_turns(database):
    turns = tables.turns.c
    async with database.read() as db:
        return await db.rows(select(turns.state, turns.worker).where(turns.lane.is_not(None)))


@asynccontextmanager
async def deployed(folder, database_url=""):
    async with TelegramServer() as telegram, EchoModel() as model:
        deployment = Deployment(folder, telegram, model, database_url)
        try:
            yield deployment
        finally:
            for process in deployment.processes:
                await process.kill()
