"""Telegram's lifecycle."""

import asyncio
import logging
from typing import TYPE_CHECKING

from adapters.telegram.client import PLATFORM, Client
from adapters.telegram.intake import Intake
from adapters.telegram.menu import publish_menu
from adapters.telegram.outlet import TelegramOutlet
from adapters.telegram.pacing import Pacer
from adapters.telegram.polling import Poller
from adapters.telegram.retrying import ProblemLog
from bot.core.settings import Settings

if TYPE_CHECKING:
    from bot.app.harness import Harness

log = logging.getLogger(__name__)


class TelegramPlatform:
    name = PLATFORM

    def __init__(self, settings: Settings, harness: "Harness") -> None:
        self._settings = settings
        self._harness = harness
        self._client: Client | None = None

    async def listen(self) -> None:
        client = self._client = Client(self._settings)
        problems = ProblemLog()
        await problems.retry(client.connect)
        log.info("Connected to Telegram as @%s.", client.username)
        pacer = Pacer() if self._settings.pace_sends else None
        self._harness.attach(TelegramOutlet(client, self._harness, pacer))
        menu = asyncio.create_task(publish_menu(client, problems))
        try:
            await self._receive(client, Intake(client, self._harness, problems), problems)
        finally:
            menu.cancel()

    async def close(self) -> None:
        if self._client:
            await self._client.disconnect()

    async def _receive(self, client: Client, intake: Intake, problems: ProblemLog) -> None:
        if self._settings.telegram_webhook_url:
            from adapters.telegram.webhook import serve_webhook

            await serve_webhook(self._settings, client, intake, problems)
        else:
            await Poller(client, intake, problems).run()
