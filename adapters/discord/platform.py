"""Staying connected to Discord."""

import asyncio
import logging

import discord

from adapters.discord.connection import BAD_TOKEN, log_in, what_to_check
from adapters.discord.errors import describe
from adapters.discord.intake import Intake
from adapters.discord.listener import Listener
from bot.app.harness import Harness
from bot.core.errors import SetupError, TokenRefusedError
from bot.core.faults import ConnectionFault
from bot.core.settings import Settings

log = logging.getLogger(__name__)

FIRST_PAUSE = 1.0
# Discord resets the token of a bot that identifies 1,000 times in a day.
MAX_PAUSE = 120.0
AUTHENTICATION_FAILED = 4004
FATAL_CLOSE_CODES = {
    4010: "Discord refused the shards. Correct MOODRING_DISCORD_SHARDS, such as 0-3/8.",
    4011: "Discord needs more shards for this many servers. Set MOODRING_DISCORD_SHARDS, such as 0-3/4.",
}
LIBRARY_LOGS = (logging.getLogger("discord.client"), logging.getLogger("discord.shard"))


class OutageFilter(logging.Filter):
    """Logs one line per outage, in place of discord.py's traceback for every retry."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.is_ongoing = False

    def filter(self, record: logging.LogRecord) -> bool:
        is_retry = str(record.msg).startswith(("Attempting a reconnect", "Failed to connect"))
        if is_retry and record.exc_info and record.exc_info[1]:
            self.begin(record.exc_info[1])
        return not is_retry

    def begin(self, cause: BaseException) -> None:
        if not self.is_ongoing:
            advice = what_to_check(self._settings, cause)
            log.warning("Cannot reach Discord (%s); trying until it answers. %s", describe(cause), advice)
        self.is_ongoing = True

    def end(self) -> None:
        if self.is_ongoing:
            log.info("Discord is back.")
        self.is_ongoing = False


class DiscordPlatform:
    def __init__(self, settings: Settings, harness: Harness) -> None:
        self._settings = settings
        self._harness = harness
        self._intake = Intake(harness)
        self._outage = OutageFilter(settings)
        self._listener: Listener | None = None
        self._gateway: asyncio.Task[None] | None = None
        self._wants_content = True

    @property
    def fault(self) -> ConnectionFault | None:
        return "disconnected" if self._outage.is_ongoing else None

    async def listen(self) -> None:
        for library_log in LIBRARY_LOGS:
            library_log.addFilter(self._outage)
        try:
            await self._stay_connected()
        finally:
            for library_log in LIBRARY_LOGS:
                library_log.removeFilter(self._outage)

    async def close(self) -> None:
        await self._disconnect()
        await self._intake.close()

    async def _stay_connected(self) -> None:
        """discord.py resumes a dropped session itself. This reconnects when it gives up."""
        now, pause = asyncio.get_running_loop().time, FIRST_PAUSE
        while True:
            began = now()
            try:
                await self._connect()
            except SetupError:
                raise
            except discord.PrivilegedIntentsRequired:
                log.warning("Discord has withdrawn the Message Content intent. Going on without it.")
                self._wants_content = False
            except Exception as error:
                code = error.code if isinstance(error, discord.ConnectionClosed) else 0
                if code == AUTHENTICATION_FAILED:
                    raise TokenRefusedError(BAD_TOKEN) from None
                if code in FATAL_CLOSE_CODES:
                    raise SetupError(FATAL_CLOSE_CODES[code]) from None
                self._outage.begin(error)
            if now() - began > MAX_PAUSE:
                pause = FIRST_PAUSE
            await asyncio.sleep(pause)
            pause = min(2 * pause, MAX_PAUSE)

    async def _connect(self) -> None:
        # A client that has given up cannot be reused.
        await self._disconnect()
        self._listener = Listener(
            self._settings, self._harness, self._intake, self._outage.end, wants_content=self._wants_content
        )
        await log_in(self._listener.client, self._settings)
        self._gateway = asyncio.create_task(self._listener.client.connect())
        # Shielded until `close`, so that events arriving during shutdown are stored for the next start.
        await asyncio.shield(self._gateway)

    async def _disconnect(self) -> None:
        if self._listener:
            await self._listener.client.close()
        if self._gateway:
            self._gateway.cancel()
            await asyncio.gather(self._gateway, return_exceptions=True)
