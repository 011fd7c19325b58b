import asyncio

import pytest

from bot.models.embedded.priority import Priority


async def test_background_work_gives_way_and_starts_again():
    priority, events, started = Priority(idle_seconds=0), [], asyncio.Event()

    async def background():
        events.append("background")
        if not started.is_set():
            started.set()
            await asyncio.Event().wait()
        return "done"

    async def urgent():
        for _ in range(10):
            await asyncio.sleep(0)
        events.append("urgent")

    waiting = asyncio.create_task(priority.when_idle(background))
    await started.wait()
    await priority.at_once(urgent)
    assert (await waiting, events) == ("done", ["background", "urgent", "background"])


async def test_cancelling_the_caller_stops_the_work():
    started, stopped = asyncio.Event(), asyncio.Event()

    async def background():
        started.set()
        try:
            await asyncio.Event().wait()
        finally:
            stopped.set()

    waiting = asyncio.create_task(Priority(idle_seconds=0).when_idle(background))
    await started.wait()
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting
    await stopped.wait()
