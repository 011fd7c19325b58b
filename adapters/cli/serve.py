"""`moodring serve` and `moodring dashboard`."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import AsyncExitStack

from adapters.platform import Platform
from bot.app.harness import Harness
from bot.app.heartbeat import beating
from bot.app.jobs import scheduled_jobs
from bot.app.startup import open_services
from bot.core.errors import SetupError, TokenRefusedError
from bot.core.faults import ConnectionFault
from bot.core.settings import Settings

log = logging.getLogger(__name__)


async def serve(settings: Settings, *, with_platforms: bool = True) -> None:
    if with_platforms and not (settings.discord_token or settings.telegram_token):
        raise SetupError(
            "No bot token is set. Run `moodring setup` (`./run setup` in a clone), or put DISCORD_TOKEN or "
            "TELEGRAM_TOKEN in .env. To talk without one, use `moodring chat`."
        )
    if not (with_platforms or settings.admin_token):
        raise SetupError(
            "The dashboard needs a token. Set MOODRING_ADMIN_TOKEN in .env to a long random one."
        )
    async with AsyncExitStack() as stack:
        # The dashboard alone answers nobody, and has the page that mends the rules.
        opening = open_services(settings, rules_may_be_broken=not with_platforms)
        services = await stack.enter_async_context(opening)
        harness = Harness(services)
        platforms = _platforms(settings, harness) if with_platforms else {}
        # Closed in reverse order: the platforms can still send while turns in flight finish.
        for platform in platforms.values():
            stack.push_async_callback(platform.close)
        stack.push_async_callback(harness.close)
        await stack.enter_async_context(scheduled_jobs(harness))
        extras: list[Awaitable[None]] = []
        if settings.admin_token:
            from adapters.web.server import serve_dashboard

            extras.append(serve_dashboard(services))
        given_up: dict[str, ConnectionFault] = {}
        async with beating(
            services, lambda: {name: each.fault for name, each in platforms.items()} | given_up
        ):
            await _run_concurrently([_listen(*each, given_up) for each in platforms.items()], extras)


def _platforms(settings: Settings, harness: Harness) -> dict[str, Platform]:
    platforms: dict[str, Platform] = {}
    if settings.discord_token:
        from adapters.discord.platform import DiscordPlatform

        platforms["discord"] = DiscordPlatform(settings, harness)
    if settings.telegram_token:
        from adapters.telegram.platform import TelegramPlatform

        platforms["telegram"] = TelegramPlatform(settings, harness)
    return platforms


async def _listen(name: str, platform: Platform, given_up: dict[str, ConnectionFault]) -> None:
    try:
        await platform.listen()
    except SetupError as error:
        given_up[name] = "token_refused" if isinstance(error, TokenRefusedError) else "misconfigured"
        raise


async def _run_concurrently(platforms: list[Awaitable[None]], extras: list[Awaitable[None]]) -> None:
    """A `SetupError` in one task does not stop the others. Ends when no platform is left."""
    tasks = [asyncio.ensure_future(each) for each in (*platforms, *extras)]
    needed, running = set(tasks[: len(platforms)] or tasks), set(tasks)
    try:
        while running:
            done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                needed.discard(task)
                if needed and isinstance(task.exception(), SetupError):
                    log.error("%s", task.exception())
                else:
                    task.result()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
