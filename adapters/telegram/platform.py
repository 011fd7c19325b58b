"""Connecting to Telegram, publishing the command menu, and receiving until stopped."""

import asyncio
import logging
from functools import partial

from telegram import (
    BotCommand,
    BotCommandScope,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeAllPrivateChats,
    BotCommandScopeDefault,
)

from adapters.telegram.client import Client
from adapters.telegram.intake import Intake
from adapters.telegram.outlet import TelegramOutlet
from adapters.telegram.polling import Poller
from adapters.telegram.retrying import ProblemLog
from bot.app.harness import Harness
from bot.commands.table import COMMANDS
from bot.core.faults import ConnectionFault
from bot.core.i18n import translate
from bot.core.languages import ENGLISH, LANGUAGES
from bot.core.messages import UndeliverableError
from bot.core.settings import Settings

log = logging.getLogger(__name__)


class TelegramPlatform:
    def __init__(self, settings: Settings, harness: Harness) -> None:
        self._settings = settings
        self._harness = harness
        self._client: Client | None = None
        self._problems = ProblemLog()

    @property
    def fault(self) -> ConnectionFault | None:
        return self._problems.fault

    async def listen(self) -> None:
        client = self._client = Client(self._settings)
        problems = self._problems
        await problems.retry(client.connect)
        log.info("Connected to Telegram as @%s.", client.username)
        self._harness.attach(TelegramOutlet(client, self._harness, is_paced=self._settings.pace_sends))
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


async def publish_menu(client: Client, problems: ProblemLog) -> None:
    try:
        for language in (code for code in LANGUAGES if len(code) == 2):  # Telegram takes no other codes
            for scope in (
                BotCommandScopeDefault(),
                BotCommandScopeAllChatAdministrators(),
                BotCommandScopeAllPrivateChats(),
            ):
                await problems.retry(partial(_publish, client, language, scope))
    except UndeliverableError as error:
        log.warning("Telegram refused the command menu (%s). Typed commands still work.", error)


async def _publish(client: Client, language: str, scope: BotCommandScope) -> None:
    is_for_admins = scope.type == BotCommandScope.ALL_CHAT_ADMINISTRATORS
    in_group = scope.type != BotCommandScope.ALL_PRIVATE_CHATS
    commands = [
        BotCommand(command.name, translate(command.help, language)[: BotCommand.MAX_DESCRIPTION])
        for command in COMMANDS.values()
        if command.listed and (is_for_admins or command.is_for_anyone(in_group=in_group))
    ]
    with client.outlet_errors():
        # English has no code, which makes it the menu for every language without its own.
        await client.set_my_commands(commands, scope, None if language == ENGLISH else language)
