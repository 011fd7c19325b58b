import asyncio

import pytest
from sqlalchemy import func, select

from bot.app import jobs
from storage.tables import bonds, ledger, messages, turns


async def test_the_sweep_stores_what_reads_already_show_and_calls_no_model(world):
    members = [world.member(f"P{number}") for number in range(jobs.SWEEP_BATCH + 5)]
    for member in members:
        await member.starts_at(90)
    await members[0].starts_at(-90)
    world.clock.advance(days=10)
    before = [await member.score() for member in members]
    await jobs.sweep(world.services)
    stored = [row["score"] for row in await world.rows(select(bonds).order_by(bonds.c.person_id))]
    sums = (
        select(func.sum(ledger.c.change).label("sum"))
        .group_by(ledger.c.person_id)
        .order_by(ledger.c.person_id)
    )
    assert [round(score) for score in stored] == before == [await member.score() for member in members]
    assert before[:2] == [-10, 36]
    assert [row["sum"] for row in await world.rows(sums)] == pytest.approx(stored)
    assert world.model.requests == []


async def test_a_job_runs_once_in_its_period(world):
    runs = []

    async def job():
        runs.append(world.clock())

    for _ in range(3):
        await asyncio.gather(*(jobs.once_a_period(world.services, "job", 60, job) for _ in range(3)))
        world.clock.advance(30)
    assert len(runs) == 2


async def test_the_retention_period_erases_old_talk_and_keeps_the_bond(make_world):
    world = await make_world(retention_days=7)
    await world.member().insults()
    world.clock.advance(days=8)
    await jobs.prune(world.services)
    assert await world.rows(select(messages)) == await world.rows(select(turns)) == []
    assert await world.member().score() == 27


async def test_edited_files_are_in_use_without_a_restart(make_world, data_dir, caplog):
    world = await make_world()
    (data_dir / "rules.yaml").write_text("overlays:\n  pirate: {instruction: Talk like a pirate.}\n")
    async with jobs.scheduled_jobs(world.harness):
        await world.member().says("hello")
        assert "`pirate`" in (await world.member().says("/why")).text
    (data_dir / "rules.yaml").write_text("overlays: [")
    await jobs.reload_files(world.services)
    await world.member().says("hello")
    assert "like a pirate" in world.model.prompts()[-1]
    assert "rules.yaml, line" in caplog.text
