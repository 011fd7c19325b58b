"""The Bot API client, and what its errors mean.

`Bot._post` is the only private name of python-telegram-bot that we use. It is why `pyproject.toml` allows
one minor version of the library.
"""

import asyncio
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from telegram import Bot, LinkPreviewOptions
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
)

from adapters.telegram.transport import StoppedAtProxyError, Transport
from bot.core.errors import SetupError, TokenRefusedError
from bot.core.messages import Address, TryLaterError, UndeliverableError
from bot.core.settings import Settings

PLATFORM = "telegram"
UPDATE_KINDS = ["message", "edited_message", "callback_query", "message_reaction"]
# A preview would have Telegram visit any address that a model was talked into writing.
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)

_POLL_SECONDS = 25
_TOKEN_ADVICE = "Copy the whole token from @BotFather into TELEGRAM_TOKEN."
_TOKEN = re.compile(r"[0-9]+:[A-Za-z0-9_-]+")
_NO_RIGHTS = re.compile(r"(not enough|no|administrator) rights|chat_write_forbidden", re.IGNORECASE)


class ConflictError(TryLaterError):
    """Another poller, or a webhook, is getting the updates."""


class RevokedError(TryLaterError):
    """The token is not accepted. Stored replies can wait for a restart with a new one."""


class BadProxyError(TryLaterError):
    """The message names the proxy, the cause and the fix."""


class MovedError(UndeliverableError):
    """The group has become a supergroup."""

    def __init__(self, chat: str) -> None:
        super().__init__("The group has moved")
        self.chat = chat


class Client(Bot):
    """The library's bot. Make each call inside `outlet_errors`."""

    def __init__(self, settings: Settings) -> None:
        token = settings.telegram_token.get_secret_value()
        if not _TOKEN.fullmatch(token):
            raise TokenRefusedError(
                f"A Telegram token looks like 123456:ABC-def, and this does not. {_TOKEN_ADVICE}"
            )
        # The library logs the token and whole messages, and we report every failure ourselves.
        logging.getLogger("telegram").setLevel(logging.CRITICAL + 1)
        # Without this it prints a deprecation warning at every 429.
        os.environ.setdefault("PTB_TIMEDELTA", "true")
        server = settings.telegram_api_url or "https://api.telegram.org"
        self._calls = Transport(server, connections=100)
        self._polls = Transport(server, connections=1)
        super().__init__(token, f"{server}/bot", f"{server}/file/bot", self._calls, self._polls)

    async def connect(self) -> None:
        """Fetch the bot's own name. Safe to retry."""
        with self.outlet_errors():
            try:
                await self.initialize()
            except (InvalidToken, BadRequest, Forbidden):
                raise self.token_refused() from None

    async def disconnect(self) -> None:
        await self._calls.shutdown()
        await self._polls.shutdown()

    def token_refused(self) -> SetupError:
        is_self_hosted = not self.base_url.startswith("https://api.telegram.org/")
        also = " Check MOODRING_TELEGRAM_API_URL too." if is_self_hosted else ""
        return TokenRefusedError(f"Telegram refused the token. {_TOKEN_ADVICE}{also}")

    async def raw_updates(self, offset: int | None) -> list[dict[str, Any]]:
        """Unparsed, because `get_updates` fails the whole batch for one update that it cannot read."""
        fields = {"offset": offset, "timeout": _POLL_SECONDS, "allowed_updates": UPDATE_KINDS}
        updates = await self._post("getUpdates", fields, read_timeout=_POLL_SECONDS + 10)
        return [update for update in updates if isinstance(update, dict) and "update_id" in update]

    async def send_text(self, chat: str, text: str, **fields: Any) -> str:
        """The new message's id. `send_message` would spend longer parsing the rest than sending it."""
        sent = await self._post("sendMessage", {"chat_id": chat, "text": text, **fields})
        return str(sent["message_id"]) if isinstance(sent, dict) else ""

    async def download(self, file_id: str, max_bytes: int) -> bytes:
        too_large = UndeliverableError(f"The file is larger than {max_bytes} bytes")
        file = await self.get_file(file_id)
        if (file.file_size or 0) > max_bytes:
            raise too_large
        if not file.file_path:
            raise UndeliverableError("Telegram no longer has the file")
        if file.file_path.startswith(self.base_file_url):
            content = await self._calls.download(file.file_path, max_bytes)
        else:
            content = await asyncio.to_thread(_read_local, Path(file.file_path), max_bytes)
        if len(content) > max_bytes:
            raise too_large
        return content

    @contextmanager
    def outlet_errors(self) -> Iterator[None]:
        """Convert the library's errors to `TryLaterError` or `UndeliverableError`, without the token."""
        try:
            yield
        except StoppedAtProxyError as error:
            raise BadProxyError(error.message) from None
        except TelegramError as error:
            cause = error.message.replace(self.token.partition(":")[2], "…")[:200]
            raise _outlet_error(error, cause) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            # How the library fails on JSON of the wrong shape.
            raise TryLaterError("The answer was not what the Bot API specifies") from None


def _outlet_error(error: TelegramError, cause: str) -> Exception:
    match error:
        case RetryAfter():
            return TryLaterError(cause, seconds_of(error.retry_after))
        case ChatMigrated():
            return MovedError(str(error.new_chat_id))
        case BadRequest() | Forbidden():
            return UndeliverableError(cause, "no_permission" if _NO_RIGHTS.search(cause) else "send_refused")
        case Conflict():
            return ConflictError(cause)
        case InvalidToken() if "Unauthorized" in cause:  # A 404 may just be a proxy in trouble.
            return RevokedError("Telegram refused the token", fault="token_refused")
    return TryLaterError(cause)


def _read_local(path: Path, max_bytes: int) -> bytes:
    """A self-hosted server started with `--local` gives paths on its own disk."""
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise UndeliverableError(f"Cannot read the Bot API server's file: {error.strerror}") from None


def topic_of(address: Address) -> int | None:
    return int(address.thread) if address.thread else None


def seconds_of(period: int | timedelta) -> float:
    return period.total_seconds() if isinstance(period, timedelta) else period
