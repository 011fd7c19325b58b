"""Telegram's checks for `moodring doctor`. They never poll, so a running bot loses no updates."""

from urllib.parse import urlsplit

from telegram import User, WebhookInfo

from adapters.platform import Finding
from adapters.telegram.client import BadProxyError, Client
from adapters.telegram.webhook import webhook_secret
from bot.core.errors import SetupError
from bot.core.messages import TryLaterError, UndeliverableError
from bot.core.settings import Settings

_MIN_GOOD_SECRET_LENGTH = 16
_NEEDS_EVERY_MESSAGE = "names, follow-ups, and `/channel open`, `listen` and `chatty`"
_LIMITS = (
    "On Telegram, reactions need no right, but only those that a group allows are used. Messages have no "
    "portraits. Deletions are never reported, so a deleted line stays overheard for up to an hour."
)


async def check(settings: Settings) -> list[Finding]:
    try:
        client = Client(settings)
    except SetupError as error:
        return [Finding("problem", str(error))]
    try:
        await client.connect()
        return [*_account(client.bot), *_secret(settings), await _delivery(client, settings)]
    except SetupError as error:
        return [Finding("problem", str(error))]
    except BadProxyError as error:
        return [Finding("problem", f"Cannot reach Telegram. {error}")]
    except TryLaterError as error:
        advice = "Check the network, HTTPS_PROXY and MOODRING_TELEGRAM_API_URL."
        return [Finding("problem", f"Cannot reach Telegram ({error}). {advice}")]
    finally:
        await client.disconnect()


def _account(me: User) -> list[Finding]:
    if me.can_join_groups is False:
        groups = Finding("warning", "The Telegram bot cannot join groups. Send /setjoingroups to @BotFather.")
    elif me.can_read_all_group_messages:
        groups = Finding(
            "ok", f"Telegram privacy mode is off, as needed in groups for {_NEEDS_EVERY_MESSAGE}."
        )
    else:
        groups = Finding(
            "warning",
            "Telegram privacy mode is on, so in groups the bot only gets commands and replies. "
            f"That is not enough for {_NEEDS_EVERY_MESSAGE}. "
            "Make it an admin, or turn the mode off with /setprivacy at @BotFather and add the bot "
            "to each group again.",
        )
    accepted = Finding("ok", f"Telegram accepts the token. Talk to the bot at {me.link}")
    return [accepted, groups, Finding("ok", _LIMITS)]


def _secret(settings: Settings) -> list[Finding]:
    try:
        if settings.telegram_webhook_url and len(webhook_secret(settings)) < _MIN_GOOD_SECRET_LENGTH:
            advice = "Make one with `openssl rand -hex 32`."
            return [
                Finding("warning", f"MOODRING_TELEGRAM_WEBHOOK_SECRET is short enough to guess. {advice}")
            ]
    except SetupError as error:
        return [Finding("problem", str(error))]
    return []


async def _delivery(client: Client, settings: Settings) -> Finding:
    try:
        with client.outlet_errors():
            return _webhook(await client.get_webhook_info(), settings.telegram_webhook_url)
    except (TryLaterError, UndeliverableError) as error:
        return Finding("warning", f"Telegram did not say whether a webhook is set ({error}).")


def _webhook(webhook: WebhookInfo, wanted: str) -> Finding:
    # Only the host is shown: other programs put the token in the path.
    host = urlsplit(webhook.url).hostname
    if webhook.url and webhook.url != wanted:
        fate = "replace" if wanted else "remove"
        return Finding("warning", f"Telegram sends to another webhook, at {host}. `serve` will {fate} it.")
    if not wanted:
        return Finding("ok", "Telegram has no webhook, so `serve` polls for messages.")
    if not webhook.url:
        return Finding("ok", "The Telegram webhook will be registered when `serve` starts.")
    if webhook.last_error_message and webhook.pending_update_count:
        return Finding(
            "problem",
            f"Telegram cannot deliver to {host} ({webhook.last_error_message}), and holds "
            f"{webhook.pending_update_count} updates. Check that the proxy reaches a running `serve`.",
        )
    return Finding("ok", f"Telegram delivers to the webhook at {host}.")
