"""Running a subcommand's coroutine, so that Ctrl-C and SIGTERM both stop it cleanly."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


class StoppedError(Exception):
    """A signal asked us to stop, and everything has been closed."""


def run(coroutine: Coroutine[Any, Any, Result]) -> Result:
    async def until_stopped() -> Result:
        task = asyncio.ensure_future(coroutine)
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError, RuntimeError):  # Windows, or not the main thread
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    try:
        return asyncio.run(until_stopped())
    except (asyncio.CancelledError, KeyboardInterrupt):
        raise StoppedError from None
