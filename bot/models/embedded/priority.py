"""On a processor, two calls at once both take twice as long. So background calls give way to the others."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

IDLE_SECONDS = 1.0
"""Longer than the pause between a turn's reading and its reply."""

Result = TypeVar("Result")


class Priority:
    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._urgent_calls = 0
        self._is_idle = asyncio.Event()
        self._is_idle.set()
        self._background: set[asyncio.Task[object]] = set()

    async def at_once(self, call: Callable[[], Awaitable[Result]]) -> Result:
        self._urgent_calls += 1
        self._is_idle.clear()
        for task in self._background:
            task.cancel()
        try:
            return await call()
        finally:
            self._urgent_calls -= 1
            if not self._urgent_calls:
                self._is_idle.set()

    async def when_idle(self, call: Callable[[], Awaitable[Result]]) -> Result:
        """The call is cancelled, and later made again, each time that an urgent one arrives."""

        async def after_a_pause() -> Result:
            await asyncio.sleep(self._idle_seconds)
            return await call()

        while True:
            while not self._is_idle.is_set():
                await self._is_idle.wait()
            self._background.add(task := asyncio.create_task(after_a_pause()))
            try:
                await asyncio.wait([task])
            finally:
                self._background.discard(task)
                task.cancel()
            if not task.cancelled():
                return task.result()
