"""The command menu, from the command table."""

import logging
from functools import partial

from telegram import BotCommand, BotCommandScope, BotCommandScopeAllChatAdministrators, BotCommandScopeDefault

from adapters.telegram.client import Client
from adapters.telegram.retrying import ProblemLog
from bot.commands.table import COMMANDS
from bot.core.i18n import LANGUAGES, translate
from bot.core.messages import UndeliverableError

log = logging.getLogger(__name__)


async def publish_menu(client: Client, problems: ProblemLog) -> None:
    try:
        for language in LANGUAGES:
            for scope in (BotCommandScopeDefault(), BotCommandScopeAllChatAdministrators()):
                await problems.retry(partial(_publish, client, language, scope))
    except UndeliverableError as error:
        log.warning("Telegram refused the command menu (%s). Typed commands still work.", error)


async def _publish(client: Client, language: str, scope: BotCommandScope) -> None:
    is_for_admins = scope.type == BotCommandScope.ALL_CHAT_ADMINISTRATORS
    commands = [
        BotCommand(command.name, translate(command.help, language))
        for command in COMMANDS.values()
        if command.listed and (is_for_admins or not command.for_moderators)
    ]
    with client.plain_errors():
        # English has no code, which makes it the menu for every language without its own.
        await client.set_my_commands(commands, scope, None if language == "en" else language)
