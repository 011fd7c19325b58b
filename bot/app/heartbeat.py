"""A serving process says that it is alive, and how its platforms are, for a dashboard in any process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Literal

from bot.core.faults import ConnectionFault
from bot.state.services import Services
from storage import health
from storage.errors import StorageError

log = logging.getLogger(__name__)

CHECK_SECONDS = 1
BEAT_SECONDS = 15
SILENT_SECONDS = 4 * BEAT_SECONDS
"""After this long without a beat, a process is taken for dead."""

State = Literal["connected", "stopped", ConnectionFault]
FINAL_STATES: tuple[State, ...] = ("token_refused", "misconfigured")
"""They are why a process gave a platform up, so they are kept when it ends."""

ReadFaults = Callable[[], Mapping[str, ConnectionFault | None]]
"""By platform."""


class Heartbeat:
    def __init__(self, services: Services, read_faults: ReadFaults) -> None:
        self._services, self._read_faults = services, read_faults
        self._states: dict[str, State] = {}
        self._saved_at = float("-inf")

    async def beat(self) -> None:
        """A change is saved at once."""
        states = self._note_changes()
        if abs(self._services.clock() - self._saved_at) >= BEAT_SECONDS:
            await self._save(states)

    async def stop(self) -> None:
        states = self._note_changes()
        await self._save({name: each if each in FINAL_STATES else "stopped" for name, each in states.items()})

    def _note_changes(self) -> dict[str, State]:
        for platform, fault in self._read_faults().items():
            before = self._states.get(platform)
            if before == (fault or "connected"):
                continue
            self._states[platform], self._saved_at = fault or "connected", float("-inf")
            if fault:
                self._services.meter.faults.note(fault, platform)
            else:
                self._services.meter.faults.note_success(platform)
        return self._states

    async def _save(self, states: Mapping[str, State]) -> None:
        if not states:  # only the dashboard is running
            return
        database, now = self._services.database, self._services.clock()
        try:
            async with database.write(durable=False) as db:
                for platform, state in states.items():
                    await health.report_connection(db, database.worker, platform, state, now)
        except StorageError as error:
            log.warning("%s", error)
        self._saved_at = now


@asynccontextmanager
async def beating(services: Services, read_faults: ReadFaults) -> AsyncIterator[None]:
    heartbeat = Heartbeat(services, read_faults)

    async def keep_beating() -> None:
        while True:
            await heartbeat.beat()
            await asyncio.sleep(CHECK_SECONDS)

    task = asyncio.create_task(keep_beating())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
        await heartbeat.stop()
