"""A lane is one person's queue of turns with one persona. It runs in order, and lanes run side by side."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

from bot.core.clock import backoff
from bot.core.messages import Outlet
from bot.state.queue import MAX_REPLY_DELAY
from bot.state.services import Services
from bot.state.steps import TurnContext, load_context
from bot.turn.crowds import Crowds
from bot.turn.flood_gate import Ticket
from bot.turn.runner import MAX_ATTEMPTS, Runner
from bot.turn.send_queue import SendQueue
from bot.turn.sender import Shared
from bot.turn.summariser import Summariser
from bot.turn.typing_indicator import TypingIndicators
from storage import turns
from storage.errors import StorageError
from storage.turns import Turn, TurnGoneError

log = logging.getLogger(__name__)

MAX_LANES = 2000
"""Any more wait in the database, for `resume` to start."""
WAIT_FOR_OTHER_PROCESS = 0.1


class Lanes:
    def __init__(self, services: Services, outlets: Mapping[str, Outlet]) -> None:
        self._services = services
        self._outlets = outlets
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._woken: set[str] = set()
        self._summariser = Summariser()
        send_queue = SendQueue(outlets, is_paced=services.settings.pace_sends)
        self._crowds = Crowds(send_queue, self.wake)
        self._shared = Shared(
            outlets, send_queue, self._crowds, TypingIndicators(), self._summariser, self.wake
        )
        self._is_closing = False

    def wake(self, lane: str) -> None:
        """A turn has been added to it."""
        self._crowds.hurry(lane)
        self._start(lane)

    async def resume(self) -> None:
        """Start every lane of this process, and take over those of processes that have died."""
        database = self._services.database
        async with database.read() as db:
            by_worker = await turns.open_lanes(db)
        lanes = by_worker.pop(database.worker, set())
        if dead := await database.dead_among(by_worker):
            async with database.write() as db:
                now, platforms = self._services.clock(), list(self._outlets)
                await turns.park_drafts(db, dead, platforms, now - MAX_REPLY_DELAY, now)
                lanes |= await turns.adopt(db, database.worker, dead, platforms, now - MAX_REPLY_DELAY)
        for lane in lanes:
            self._start(lane)

    async def idle(self, *, but_for_speech: bool = False) -> None:
        while tasks := [
            task for lane, task in self._tasks.items() if not (but_for_speech and turns.is_speech_lane(lane))
        ]:
            await asyncio.wait(tasks)

    async def settle(self) -> None:
        """As `idle`, and then wait for the work that follows a turn in the background."""
        while tasks := self._all_tasks():
            await asyncio.wait(tasks)

    async def close(self, grace_seconds: float) -> None:
        """Let turns in flight finish. Any that cannot are stored, and resume at the next start."""
        self._is_closing = True
        with suppress(TimeoutError):
            await asyncio.wait_for(self.settle(), grace_seconds)
        for task in (unfinished := self._all_tasks()):
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)

    def _start(self, lane: str) -> None:
        if lane in self._tasks:
            self._woken.add(lane)
        elif len(self._tasks) < MAX_LANES and not self._is_closing:
            self._tasks[lane] = asyncio.create_task(self._run(lane))

    def _all_tasks(self) -> list[asyncio.Task[None]]:
        return [*self._tasks.values(), *self._summariser.tasks.values()]

    async def _run(self, lane: str) -> None:
        delays = backoff()
        try:
            while True:
                self._woken.discard(lane)
                try:
                    if not await self._run_next(lane) and lane not in self._woken:
                        return
                except StorageError as error:
                    log.warning("%s", error)
                    await asyncio.sleep(next(delays))
        finally:
            del self._tasks[lane]

    async def _run_next(self, lane: str) -> bool:
        """False when the lane holds no turn of this process."""
        database = self._services.database
        async with database.read() as db:
            queue = await turns.in_lane(db, lane)
        if all(turn.worker != database.worker for turn in queue):
            return False
        if queue[0].worker != database.worker:
            await asyncio.sleep(WAIT_FOR_OTHER_PROCESS)
            return True
        with suppress(TurnGoneError):
            if queue[0].kind == "alert" and lane != queue[0].key:
                await self._detach(queue[0])
            else:
                await self._attempt(queue)
        return True

    async def _detach(self, alert: Turn) -> None:
        """Once the reply ahead of it is out, an alert gets its own lane, so that its retries delay nobody."""
        async with self._services.database.write() as db:
            await turns.advance(db, alert, lane=alert.key)
        self.wake(alert.key)

    async def _attempt(self, queue: list[Turn]) -> None:
        services, turn = self._services, queue[0]
        if turn.attempts > MAX_ATTEMPTS:  # even its stock line has failed
            async with services.database.write() as db:
                await turns.end(db, turn, "set_aside")
            services.meter.faults.note("set_aside")
            return
        try:
            context = await load_context(services, turn)
            if turn.state == "decided" and turns.has_stepped_aside(turn):
                async with self._crowds.waiting(context) as (folded, ticket):
                    turn = folded[0]  # any failure is now that turn's
                    await self._run_first(await load_context(services, turn), folded, ticket)
            else:
                await self._run_first(context, queue)
        except (TurnGoneError, StorageError):
            raise
        except Exception:
            log.exception("Turn %d failed on attempt %d.", turn.id, turn.attempts + 1)
            async with services.database.write() as db:
                await turns.count_failure(db, turn)

    async def _run_first(self, context: TurnContext, queue: list[Turn], ticket: Ticket | None = None) -> None:
        async with self._services.meter.open(context.place, context.persona) as model:
            await Runner(context, model, self._shared, ticket).run(queue)
