"""What a turn costs, through a real `moodring serve` with default settings and loopback stand-ins.

    python -m benchmarks.turns [overhead] [crowd] [large]

`overhead` sets Moodring beside a stateless relay. `crowd` has 500 people talk to a model that takes a
second. `large` uses a database of 100,000 bonds and a million messages, first quiet and then being swept.
"""

import asyncio
import itertools
import json
import random
import sqlite3
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

import psutil
from aiohttp import web

from benchmarks.large_database import fill, sentence
from storage import migrations
from storage.database import SQLITE_FILE
from tests.support.model_server import ModelServer, answer, appraisal_json
from tests.support.telegram_server import TelegramServer

MOODRING = (str(Path(sys.executable).with_name("moodring")), "serve")
RELAY = (sys.executable, str(Path(__file__).with_name("relay.py")))
BONDS, MESSAGES = 100_000, 1_000_000
CROWD, ARRIVALS_PER_SECOND = 500, 25

randomness = random.Random(7)


class Model(ModelServer):
    seconds = 0.0

    async def _complete(self, request: web.Request) -> web.Response:
        is_appraisal = b"response_format" in await request.read()
        await asyncio.sleep(self.seconds)
        return answer(appraisal_json("happy", "sharing") if is_appraisal else f"Well, {sentence()}.")


@dataclass
class Running:
    telegram: TelegramServer
    model: Model
    process: psutil.Process
    start_seconds: float

    async def turn(self, person: int) -> float:
        began = time.perf_counter()
        self.telegram.says(person, f"today it was all {sentence()}")
        while not (await self.telegram.heard(person, 60)).text.startswith("Well"):
            pass
        return time.perf_counter() - began

    async def talk(self, person: int, turns: int, pause: float = 0) -> list[float]:
        waits = []
        for _ in range(turns):
            waits.append(await self.turn(person))
            await asyncio.sleep(pause)
        return waits

    async def alone(self) -> list[float]:
        return [wait for person in range(10, 15) for wait in await self.talk(person, 30, 0.03)]

    async def typing_delay(self, person: int) -> float:
        self.telegram.calls.clear()
        began, turn = time.perf_counter(), asyncio.create_task(self.turn(person))
        await self.telegram.until(lambda: self.telegram.called("sendChatAction"))
        delay = time.perf_counter() - began
        await turn
        return delay


@asynccontextmanager
async def running(command: Sequence[str], folder: Path) -> AsyncIterator[Running]:
    async with TelegramServer() as telegram, Model() as model:
        environment = telegram.environment() | {
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": "stand-in",
            "MOODRING_MODEL": "m",
            "MOODRING_DATA_DIR": str(folder),
            "MOODRING_USER_MESSAGES_PER_MINUTE": "0",
            "MOODRING_LOG_LEVEL": "warning",
        }
        began = time.perf_counter()
        child = await asyncio.create_subprocess_exec(*command, cwd=folder, env=environment)
        try:
            await asyncio.wait_for(telegram.connected.wait(), 60)
            bot = Running(telegram, model, psutil.Process(child.pid), time.perf_counter() - began)
            await bot.talk(randomness.randrange(2000, BONDS), 3)  # not the same each time: message ids repeat
            yield bot
        finally:
            child.terminate()
            await child.wait()


def ms(seconds: float) -> float:
    return round(seconds * 1000, 1)


def p95(waits: list[float]) -> float:
    return quantiles(waits, n=20)[-1]


async def overhead(folder: Path) -> dict[str, object]:
    results: dict[str, object] = {}
    for name, command in (("relay", RELAY), ("moodring", MOODRING)):
        async with running(command, folder) as bot:
            waits = await bot.alone()
            began, busy = time.perf_counter(), sum(bot.process.cpu_times()[:2])
            await asyncio.gather(*(bot.talk(person, 25) for person in range(100, 120)))
            seconds, busy = time.perf_counter() - began, sum(bot.process.cpu_times()[:2]) - busy
            bot.model.seconds = 0.05
            results[name] = {
                "start_s": round(bot.start_seconds, 2),
                "median_ms": ms(median(waits)),
                "typing_p95_ms": ms(p95([await bot.typing_delay(person) for person in range(200, 240)])),
                "messages_per_s": round(500 / seconds),
                "cpu_ms_per_turn": ms(busy / 500),
                "memory_mib": round(bot.process.memory_info().rss / 2**20),
            }
    return results


async def crowd(folder: Path) -> dict[str, object]:
    period = CROWD / ARRIVALS_PER_SECOND

    async def keep_talking(person: int) -> list[float]:
        waits: list[float] = []
        for _ in range(3):
            await asyncio.sleep(offset := randomness.uniform(0, period))
            waits.append(await bot.turn(person))
            await asyncio.sleep(period - offset - waits[-1])
        return waits

    async with running(MOODRING, folder) as bot:
        bot.model.seconds = 1
        lone = p95(await bot.talk(2, 10))
        everyone = await asyncio.gather(*(keep_talking(1000 + person) for person in range(CROWD)))
        together = p95([wait for waits in everyone for wait in waits])
    return {"lone_p95_ms": ms(lone), "crowd_p95_ms": ms(together), "ratio": round(together / lone, 2)}


async def large(folder: Path) -> dict[str, object]:
    """Each turn on the large database is paired with one on an empty one, since a machine's speed drifts."""

    async def pairs(person: int) -> list[tuple[float, float]]:
        return [
            (*await on_empty.talk(person, 1, 0.02), *await on_large.talk(person, 1, 0.02)) for _ in range(10)
        ]

    file = fill(filled := folder / "large", BONDS, MESSAGES)
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        async with running(MOODRING, folder) as on_empty:
            async with running(MOODRING, filled) as on_large:
                quiet = [pair for person in range(10, 30) for pair in await pairs(person)]
            database.executescript(
                "UPDATE bonds SET sweep_at = 1; DELETE FROM cooldowns; PRAGMA wal_checkpoint;"
            )
            async with running(MOODRING, filled) as on_large:
                began, swept, people = time.perf_counter(), [], itertools.count(30)
                while database.execute("SELECT 1 FROM bonds WHERE sweep_at = 1 LIMIT 1").fetchall():
                    swept += await pairs(next(people))
    empty, full = map(median, zip(*quiet, strict=True))
    hold_ups = [during - control for control, during in swept]
    return {
        "empty_median_ms": ms(empty),
        "large_median_ms": ms(full),
        "ratio": round(full / empty, 2),
        "sweep_s": round(time.perf_counter() - began),
        "turns_during_sweep": len(swept),
        "median_hold_up_ms": ms(median(hold_ups)),
        "longest_hold_up_ms": ms(max(hold_ups)),
    }


def main() -> None:
    scenarios = {each.__name__: each for each in (overhead, crowd, large)}
    for name in sys.argv[1:] or scenarios:
        with tempfile.TemporaryDirectory() as folder:
            migrations.upgrade_sqlite(Path(folder, SQLITE_FILE))
            print(name, json.dumps(asyncio.run(scenarios[name](Path(folder))), indent=2), flush=True)


if __name__ == "__main__":
    main()
