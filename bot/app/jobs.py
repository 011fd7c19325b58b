"""Scheduled jobs: the decay sweep, check-ins, pruning, reloading files and resuming dead processes' turns."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.app.harness import Harness
from bot.app.shared_files import SharedFiles
from bot.care.checkins import queue_checkins
from bot.core.clock import DAY, HOUR, MINUTE, date_at
from bot.intake.buttons import OFFER_SECONDS
from bot.intake.joining import queue_remarks
from bot.rules.events import ASKED_WITHIN_DAYS
from bot.rules.reminders import QUESTION_SECONDS
from bot.state.bonds import bond_from_row, save_bond
from bot.state.own_characters import persona_for
from bot.state.queue import MAX_REPLY_DELAY
from bot.state.services import Services
from storage import (
    bonds,
    chatter,
    cooldowns,
    follow_ups,
    health,
    overheard,
    reminders,
    scenes,
    turn_log,
    turns,
)
from storage.errors import StorageError
from storage.memory import events

log = logging.getLogger(__name__)

SWEEP_BATCH = 8
"""Small, since a turn may have to wait for one batch."""
SWEEP_PAUSE = 0.01
"""Seconds between batches. Without it, each of a turn's four transactions would wait for one."""
RESWEEP_DAYS = 365
PRUNE_BATCH = 200
KEEP_TURNS_DAYS = 90
CLOCK_CHECK_SECONDS = 2
OVERHEARD_CHECK_SECONDS = 30
JOIN_IN_SECONDS = 2
REMINDER_SECONDS = 2
SAVE_FAULTS_SECONDS = 2

Job = Callable[[], Awaitable[object]]


async def sweep(services: Services) -> None:
    """Write decayed scores to the database. Reads compute the same decay on the fly."""
    if services.rulebook.is_makeshift:  # or cold wars would thaw for good by rules that nobody chose
        return
    now, tables = services.clock(), services.tables
    await _notice_new_resting_points(services)
    rows = None
    while rows is None or len(rows) == SWEEP_BATCH:
        async with services.database.write(durable=False) as db:
            rows = await bonds.due_for_sweep(db, now, SWEEP_BATCH)
            for row in rows:
                if persona := await persona_for(services, db, row["person_id"], row["persona_id"]):
                    await save_bond(
                        db, row["person_id"], persona, tables, bond_from_row(row, persona, tables, now)
                    )
                else:
                    await bonds.save(db, **(row | {"sweep_at": now + DAY}))  # its file may come back
        await asyncio.sleep(SWEEP_PAUSE)


async def _notice_new_resting_points(services: Services) -> None:
    """After an upgrade or an edit of the rules, a friend's score that had settled has further to drift."""
    scoring, now = services.tables.scoring, services.clock()
    key = f"resting points {scoring.intimacy_days} {scoring.intimacy_rest}"
    async with services.database.write(durable=False) as db:
        if await cooldowns.claim(db, key, now, now + RESWEEP_DAYS * DAY):
            await bonds.sweep_again(db, min(scoring.intimacy_days), now)


async def prune(services: Services) -> None:
    now, retention = services.clock(), services.settings.retention_days
    if retention:
        await services.memories.expire(now - retention * DAY)
        async with services.database.write() as db:
            await scenes.expire(db, now - retention * DAY)
            await events.expire(db, now - retention * DAY)
            await reminders.expire(db, now - retention * DAY)
    before = now - max(turns.REDELIVERY_SECONDS, min(retention or KEEP_TURNS_DAYS, KEEP_TURNS_DAYS) * DAY)
    pruned = PRUNE_BATCH
    while pruned == PRUNE_BATCH:
        async with services.database.write() as db:
            pruned = await turn_log.prune(db, before, PRUNE_BATCH)
    async with services.database.write() as db:
        await cooldowns.prune(db, now)
        await health.prune(db, before)
        await events.prune(db, date_at(now - (ASKED_WITHIN_DAYS + 2) * DAY).isoformat())
        await chatter.prune(db, now - DAY)
        await follow_ups.prune(db, before=now - MAX_REPLY_DELAY)
        await reminders.prune_questions(db, before=now - QUESTION_SECONDS)
        await turn_log.withdraw_offers(db, before=now - OFFER_SECONDS)


async def expire_overheard(services: Services) -> None:
    """A little early, so that no line passes its hour before the next run. Most runs only read."""
    before = services.clock() - overheard.KEEP_SECONDS + 2 * OVERHEARD_CHECK_SECONDS
    async with services.database.read() as db:
        if not await overheard.any_before(db, before):
            return
    async with services.database.write() as db:
        await overheard.expire(db, before)


async def send_checkins(harness: Harness) -> None:
    async for turn in queue_checkins(harness.services, harness.platforms):
        harness.lanes.wake(turn.lane)


async def join_in(harness: Harness) -> None:
    async for turn in queue_remarks(harness.services, harness.platforms):
        harness.lanes.wake(turn.lane)


async def reload_files(services: Services, shared: SharedFiles | None = None) -> None:
    if shared:
        await shared.sync()
    for problem in await asyncio.to_thread(lambda: services.personas.refresh() + services.rulebook.refresh()):
        log.error("%s", problem)


async def once_a_period(services: Services, name: str, seconds: float, job: Job) -> None:
    """With several processes, only the first to claim each period runs the job."""
    now = services.clock()
    async with services.database.write() as db:
        is_ours = await cooldowns.claim(db, f"job {name}", now, (now // seconds + 1) * seconds)
    if is_ours:
        await job()


@asynccontextmanager
async def scheduled_jobs(harness: Harness) -> AsyncIterator[None]:
    services = harness.services
    shared = (
        SharedFiles(services.database, services.settings.data_dir) if services.database.is_postgres else None
    )
    await reload_files(services, shared)
    jobs: list[tuple[float, Job]] = [
        (2, harness.lanes.resume),
        (SAVE_FAULTS_SECONDS, services.meter.faults.save),
        (2, partial(reload_files, services, shared)),
        (REMINDER_SECONDS, harness.send_reminders),
        (JOIN_IN_SECONDS, partial(join_in, harness)),
        (5, services.memories.catch_up),
        (OVERHEARD_CHECK_SECONDS, partial(expire_overheard, services)),
        (10 * MINUTE, partial(send_checkins, harness)),
        (MINUTE, partial(once_a_period, services, "sweep", 10 * MINUTE, partial(sweep, services))),
        (MINUTE, partial(once_a_period, services, "clear out", HOUR, partial(prune, services))),
    ]
    running: dict[Job, asyncio.Task[None]] = {}

    async def begin(job: Job) -> None:
        # We keep the tasks, so that a slow job never runs twice at once, and all can be awaited at the end.
        if job not in running or running[job].done():
            running[job] = asyncio.create_task(_logged(job))

    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    for seconds, job in jobs:
        scheduler.add_job(begin, "interval", [job], seconds=seconds, next_run_time=datetime.now(UTC))
    scheduler.start()
    watching = asyncio.create_task(_follow_clock(scheduler))
    try:
        yield
    finally:
        watching.cancel()
        scheduler.pause()
        await asyncio.sleep(0)  # lets a job that is already due begin, so that it is cancelled below
        scheduler.shutdown()
        for task in running.values():
            task.cancel()
        await asyncio.gather(*running.values(), return_exceptions=True)


async def _follow_clock(scheduler: AsyncIOScheduler) -> None:
    """The scheduler waits for a time of day, so every job would pause for as long as the clock moved back."""
    while True:
        await asyncio.sleep(CLOCK_CHECK_SECONDS)
        now = datetime.now(UTC)
        for job in scheduler.get_jobs():
            if job.next_run_time - now > 2 * job.trigger.interval:
                job.modify(next_run_time=now)


async def _logged(job: Job) -> None:
    try:
        await job()
    except StorageError as error:
        log.warning("%s", error)
    except Exception:
        log.exception("A scheduled job failed.")
