"""Passes events to the harness. Discord never redelivers, so they are queued while storage is down."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.app.harness import Harness
from bot.core.clock import MINUTE, backoff
from bot.core.messages import Address, Inbound
from storage.errors import StorageError

log = logging.getLogger(__name__)

MAX_HELD = 2000
HOLD_SECONDS = 10 * MINUTE
FIRST_PAUSE = 0.25
MAX_PAUSE = 10.0
CLOSING_SECONDS = 2.0

Result = TypeVar("Result")


class NotStoredError(Exception):
    """The event was dropped."""


class Intake:
    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._held: set[asyncio.Task[object]] = set()
        self._is_failing = False
        self._is_closed = False
        self._lost = 0

    async def accept(self, inbound: Inbound) -> bool:
        """Whether an answer will come. Events of one conversation are stored in the order of the calls."""
        return await self._hold(inbound.address, partial(self._harness.accept, inbound))

    async def edit(self, inbound: Inbound) -> None:
        await self._hold(inbound.address, partial(self._harness.edit, inbound))

    async def delete(self, address: Address, message_ids: list[str]) -> None:
        await self._hold(address, partial(self._harness.delete, address, message_ids))

    async def close(self) -> None:
        """Refuse new events, and wait briefly for the queued ones to be stored."""
        self._is_closed = True
        if not self._held:
            return
        _, unstored = await asyncio.wait(self._held, timeout=CLOSING_SECONDS)
        for task in unstored:
            task.cancel()
        if unstored:
            log.error("Stopping with %d Discord events that could not be stored.", len(unstored))

    async def _hold(self, address: Address, store: Callable[[], Awaitable[Result]]) -> Result:
        if self._is_closed or len(self._held) >= MAX_HELD:
            raise self._give_up()
        task = asyncio.create_task(self._store(address, store))
        self._held.add(task)
        task.add_done_callback(self._held.discard)
        return await task

    async def _store(self, address: Address, store: Callable[[], Awaitable[Result]]) -> Result:
        now = asyncio.get_running_loop().time
        deadline, pauses = now() + HOLD_SECONDS, backoff(FIRST_PAUSE, MAX_PAUSE)
        async with self._locks.setdefault(address.conversation, asyncio.Lock()):
            while True:
                try:
                    result = await store()
                except StorageError as error:
                    self._note_failure(error)
                else:
                    self._note_success()
                    return result
                if now() >= deadline:
                    raise self._give_up()
                await asyncio.sleep(next(pauses))

    def _give_up(self) -> NotStoredError:
        self._lost += 1
        return NotStoredError()

    def _note_failure(self, error: StorageError) -> None:
        if not self._is_failing:
            log.warning("Holding Discord messages until they can be stored. %s", error)
        self._is_failing = True

    def _note_success(self) -> None:
        if self._lost:
            log.error("%d Discord events were dropped before they could be stored.", self._lost)
        self._is_failing, self._lost = False, 0
