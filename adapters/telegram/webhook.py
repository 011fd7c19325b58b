"""Updates pushed by Telegram. It retries until we answer 200, which we do once the update is stored."""

import asyncio
import hmac
import re
from functools import partial

from aiohttp import web

from adapters.telegram.client import UPDATE_KINDS, Client, RevokedError
from adapters.telegram.intake import Intake
from adapters.telegram.retrying import ProblemLog
from bot.core.errors import SetupError
from bot.core.messages import UndeliverableError
from bot.core.settings import Settings

_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


def webhook_secret(settings: Settings) -> str:
    secret = settings.telegram_webhook_secret.get_secret_value()
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret):
        raise SetupError(
            "A Telegram webhook needs MOODRING_TELEGRAM_WEBHOOK_SECRET: up to 256 letters, digits, _ and -. "
            "Make one with `openssl rand -hex 32`."
        )
    return secret


async def serve_webhook(settings: Settings, client: Client, intake: Intake, problems: ProblemLog) -> None:
    """Runs until cancelled. The webhook stays registered, since other processes may be serving it."""
    app = web.Application()
    app.router.add_get("/healthz", _health)
    # Any path, so that a proxy may keep or strip the one in the public address.
    app.router.add_post("/{path:.*}", partial(_receive, intake, webhook_secret(settings).encode()))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        await _bind(runner, settings.telegram_webhook_host, settings.telegram_webhook_port)
        await problems.retry(partial(_register, settings, client))
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


async def _bind(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SetupError(
            f"Cannot listen for Telegram on {host}:{port}: {error.strerror}. "
            "Change MOODRING_TELEGRAM_WEBHOOK_HOST or MOODRING_TELEGRAM_WEBHOOK_PORT."
        ) from None


async def _register(settings: Settings, client: Client) -> None:
    try:
        with client.outlet_errors():
            await client.set_webhook(
                settings.telegram_webhook_url,
                max_connections=100,
                allowed_updates=UPDATE_KINDS,
                secret_token=webhook_secret(settings),
            )
    except RevokedError:
        raise client.token_refused() from None
    except UndeliverableError as error:
        raise SetupError(
            f"Telegram refused the webhook ({error}). MOODRING_TELEGRAM_WEBHOOK_URL must be a public "
            "HTTPS address on port 443, 80, 88 or 8443."
        ) from None


async def _health(_: web.Request) -> web.Response:
    return web.Response(text="ok")


async def _receive(intake: Intake, secret: bytes, request: web.Request) -> web.Response:
    given = request.headers.get(_SECRET_HEADER, "").encode(errors="replace")
    if not hmac.compare_digest(given, secret):
        return web.Response(status=403, text="Wrong secret token.")
    try:
        update = await request.json()
    except (ValueError, LookupError, RecursionError):
        update = None
    if not isinstance(update, dict):
        return web.Response(status=400, text="Expected an update as a JSON object.")
    if await intake.take(update, wait_for_storage=False):
        return web.Response()
    return web.Response(status=503, text="Cannot store the update yet.")
