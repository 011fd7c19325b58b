"""One task for each lane that has work: a person's turns in order, different people side by side."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

from bot.care.alerts import queue_alert
from bot.care.resources import stock_crisis_reply
from bot.harness.job import LATEST_REPLY, Job, backoff
from bot.harness.records import Reply, dump, load
from bot.harness.turn import run_turn
from bot.i18n import language_of_text
from bot.messages import Inbound, Outlet
from bot.perception.crisis_phrases import sounds_like_crisis
from bot.services import DEFAULT_PERSONA, Services
from personas.stock_lines import stock_line
from storage import turns
from storage.database import Connection
from storage.errors import StorageError
from storage.turns import Turn, TurnGoneError

log = logging.getLogger(__name__)

MOST_LANES = 2000
"""Any more wait in the database, for `rescue` to start."""
MOST_ATTEMPTS = 5
WAIT_FOR_OTHER_PROCESS = 0.1


class Lanes:
    def __init__(self, services: Services, outlets: Mapping[str, Outlet]) -> None:
        self._services = services
        self._outlets = outlets
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._woken: set[str] = set()
        self._is_closing = False

    def wake(self, lane: str) -> None:
        if lane in self._tasks:
            self._woken.add(lane)
        elif len(self._tasks) < MOST_LANES and not self._is_closing:
            self._tasks[lane] = asyncio.create_task(self._run(lane))

    async def rescue(self) -> None:
        """Start every lane that is ours, and take over those of processes that have died."""
        database = self._services.database
        async with database.read() as db:
            by_worker = await turns.open_lanes(db)
        lanes = by_worker.pop(database.worker, set())
        if dead := await database.dead_among(by_worker):
            async with database.write() as db:
                stale = self._services.clock() - LATEST_REPLY
                lanes |= await turns.adopt(db, database.worker, dead, list(self._outlets), stale)
        for lane in lanes:
            self.wake(lane)

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks.values())

    async def close(self, grace_seconds: float) -> None:
        """Let turns in flight finish. Any that cannot are stored, and resume at the next start."""
        self._is_closing = True
        with suppress(TimeoutError):
            await asyncio.wait_for(self.idle(), grace_seconds)
        for task in (unfinished := list(self._tasks.values())):
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)

    async def _run(self, lane: str) -> None:
        delays = backoff()
        try:
            while True:
                self._woken.discard(lane)
                try:
                    if not await self._step(lane) and lane not in self._woken:
                        return
                except StorageError as error:
                    log.warning("%s", error)
                    await asyncio.sleep(next(delays))
        finally:
            del self._tasks[lane]

    async def _step(self, lane: str) -> bool:
        """False when nothing in the lane is ours."""
        database = self._services.database
        async with database.read() as db:
            queue = await turns.in_lane(db, lane)
        if all(turn.worker != database.worker for turn in queue):
            return False
        if queue[0].worker != database.worker:
            await asyncio.sleep(WAIT_FOR_OTHER_PROCESS)
            return True
        with suppress(TurnGoneError):
            await self._attempt(queue)
        return True

    async def _attempt(self, queue: list[Turn]) -> None:
        services, turn = self._services, queue[0]
        if turn.attempts > MOST_ATTEMPTS:
            async with services.database.write() as db:
                return await turns.end(db, turn, "set_aside")
        try:
            async with services.meter.tab(turn.place) as tab:
                persona = services.personas.get(turn.persona_id) or services.personas.find(DEFAULT_PERSONA)
                job = Job(services, self._outlets, turn, load(Inbound, turn.inbound), persona, tab, queue)
                if turn.attempts == MOST_ATTEMPTS and turn.state != "composed":
                    await _give_up(job)
                await run_turn(job)
        except (TurnGoneError, StorageError):
            raise
        except Exception:
            log.exception("Turn %d failed on attempt %d.", turn.id, turn.attempts + 1)
            async with services.database.write() as db:
                await turns.advance(db, turn, attempts=turn.attempts + 1)
        return None


async def _give_up(job: Job) -> None:
    """Answer a turn that keeps failing with a stock line, so that it blocks nobody."""
    log.error("Turn %d keeps failing, and is set aside.", job.turn.id)
    language = language_of_text(job.inbound.text) or "en"
    is_crisis = job.turn.route == "crisis" or sounds_like_crisis(job.inbound.text)
    text = stock_line(job.persona, "fallback", language)
    if is_crisis:
        text = stock_crisis_reply(job.services.settings, job.persona, language)
    replies = [dump(Reply(text, speaker=job.persona.id, ending="set_aside"))]

    async def store(db: Connection) -> None:
        route = "crisis" if is_crisis else job.turn.route
        await turns.advance(db, job.turn, state="composed", replies=replies, route=route)
        if is_crisis:
            await queue_alert(job.services, db, job.inbound, job.owner, job.turn.lane, language)

    await job.write(store)
