"""What subcommands share: loading the settings, reading lines, and stopping cleanly on a signal."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from typing import Annotated, Any, TypeVar

import typer

from bot.app.logs import start_logging
from bot.core.settings import Settings, load_settings, settings_warnings

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

Result = TypeVar("Result")
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class StoppedError(Exception):
    """A signal asked us to stop, and everything has been closed."""


def start(*, as_service: bool = False, warn: bool = True, **overrides: str) -> Settings:
    """Load the settings, with any variables overridden, start logging, and warn of mistakes."""
    settings = load_settings({**os.environ, **overrides})
    start_logging(settings, as_service=as_service)
    for warning in settings_warnings() if warn else ():
        log.warning("%s", warning)
    return settings


async def input_lines() -> AsyncIterator[bytes]:
    """Each read runs on a daemon thread, since a blocked read cannot be cancelled by Ctrl-C."""
    loop = asyncio.get_running_loop()
    arrived: asyncio.Queue[bytes] = asyncio.Queue()
    # A buffer of our own, because Python aborts at exit if a thread still holds that of `sys.stdin`.
    stream = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)

    def read() -> None:
        line = stream.readline()
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(arrived.put_nowait, line)

    while True:
        threading.Thread(target=read, daemon=True).start()
        if not (line := await arrived.get()):
            return
        yield line


def run(coroutine: Coroutine[Any, Any, Result]) -> Result:
    async def until_stopped() -> Result:
        task = asyncio.ensure_future(coroutine)
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError, ValueError):  # Windows, or not the main thread
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            return runner.run(until_stopped())
    except (asyncio.CancelledError, KeyboardInterrupt):
        raise StoppedError from None
