"""discord.py's failures, as the two errors that an outlet may raise."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord

from bot.core.connector import ProxyError
from bot.core.faults import SendFault
from bot.core.messages import TryLaterError, UndeliverableError

REQUEST_ERRORS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# Includes 401: the message can still be sent after a restart with a new token.
RETRYABLE_STATUSES = (HTTPStatus.UNAUTHORIZED, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
MISSING_ACCESS, MISSING_PERMISSIONS = 50001, 50013


def describe(error: BaseException) -> str:
    """Safe to log. The error's own text may quote a message, or an address with a token in it."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__


def is_refusal(error: BaseException) -> bool:
    """Whether the same request would fail again."""
    return (
        isinstance(error, discord.HTTPException)
        and error.status < HTTPStatus.INTERNAL_SERVER_ERROR
        and error.status not in RETRYABLE_STATUSES
    )


@contextmanager
def unless_refused() -> Iterator[None]:
    """Skip the rest of the block after a refusal. An error that may pass is still raised."""
    try:
        yield
    except discord.HTTPException as error:
        if not is_refusal(error):
            raise


@contextmanager
def outlet_errors(client: discord.Client) -> Iterator[None]:
    try:
        yield
    except discord.RateLimited as error:
        raise TryLaterError("Discord asks for a pause", error.retry_after) from None
    except ProxyError as error:
        raise TryLaterError(f"Discord is out of reach. {error}".removesuffix(".")) from None
    except REQUEST_ERRORS as error:
        if is_refusal(error):
            fault: SendFault = "no_permission" if _lacks_permission(error) else "send_refused"
            raise UndeliverableError(f"Discord refused ({describe(error)})", fault) from None
        if isinstance(error, discord.HTTPException) and error.status == HTTPStatus.UNAUTHORIZED:
            raise TryLaterError(
                f"Discord refused the token ({describe(error)})", 0, "token_refused"
            ) from None
        raise TryLaterError(f"Discord is out of reach ({describe(error)})", _retry_after(error)) from None
    except RuntimeError:
        # This is how aiohttp refuses a closed session.
        if not client.is_closed():
            raise
        raise TryLaterError("Discord is not connected") from None


def _lacks_permission(error: BaseException) -> bool:
    return isinstance(error, discord.HTTPException) and error.code in (MISSING_ACCESS, MISSING_PERMISSIONS)


def _retry_after(error: BaseException) -> float:
    if not isinstance(error, discord.HTTPException):
        return 0
    try:
        return float(error.response.headers.get("Retry-After", 0))
    except ValueError:
        return 0
