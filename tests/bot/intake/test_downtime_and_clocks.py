import asyncio
from datetime import datetime, timedelta

import apscheduler.schedulers.base
import pytest
from sqlalchemy import select

from bot.app import jobs
from storage.tables import messages, people


@pytest.fixture
async def world(make_world, database_url):
    return await make_world(database_url=database_url, user_messages_per_minute=20)


@pytest.mark.parametrize(("seconds_apart", "kept"), [(16, 30), (1, 20)])
async def test_the_rate_limit_goes_by_when_messages_were_written(world, sam, seconds_apart, kept):
    for number in range(30):
        await sam.says(f"message {number}", sent_at=world.clock() - 490 + number * seconds_apart)
    assert len(await world.rows(select(messages).where(~messages.c.by_persona))) == kept


async def test_two_forgets_written_minutes_apart_both_count(world, sam):
    for seconds_ago, text in ((300, "/forget confirm"), (200, "I keep bees"), (100, "/forget confirm")):
        await sam.says(text, sent_at=world.clock() - seconds_ago)
    assert await world.rows(select(people)) == []


@pytest.mark.parametrize(
    ("command", "answer"),
    [("/gift coffee", "Coins left: 27"), ("/reset confirm", "Done"), ("/forget confirm", "erased")],
)
async def test_a_late_command_says_what_it_did(world, sam, command, answer):
    assert await sam.says("hello", sent_at=world.clock() - 7200) is None
    assert answer in (await sam.says(command, sent_at=world.clock() - 7200)).text


async def test_people_are_answered_after_the_clock_moves_back(world, sam):
    await sam.says("/forget confirm")
    await sam.says("hello")
    world.clock.advance(hours=-1)
    for number in range(25):
        world.clock.advance(10)
        assert (await sam.says(f"message {number}")).speaker
    assert "erased" in (await sam.says("/forget confirm")).text


async def test_a_job_that_has_run_runs_again_after_the_clock_moves_back(world):
    runs = []

    async def job():
        runs.append(world.clock())

    for hours in (0, -1, 0):
        world.clock.advance(hours=hours)
        await jobs.once_a_period(world.services, "job", 600, job)
    assert len(runs) == 2


async def test_files_keep_reloading_after_the_clock_moves_back(world, monkeypatch):
    reloads = asyncio.Queue()

    class AnHourEarlier(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - timedelta(hours=1)

    async def reload_files(*_):
        reloads.put_nowait(None)

    monkeypatch.setattr(jobs, "reload_files", reload_files)
    monkeypatch.setattr(jobs, "CLOCK_CHECK_SECONDS", 0.01)
    async with jobs.scheduled_jobs(world.harness), asyncio.timeout(20):
        for _ in ("at the start", "as first scheduled"):
            await reloads.get()
        for module in (jobs, apscheduler.schedulers.base):
            monkeypatch.setattr(module, "datetime", AnHourEarlier)
        assert await reloads.get() is None
