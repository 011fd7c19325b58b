"""200 people send 10,000 messages to a real `moodring serve`, through faults and kills. Is any turn lost?

    python -m benchmarks.soak [--messages N] [--seed N] [--postgres]

Telegram and the model are loopback stand-ins. The seed fixes who says what, and when the kills and outages
come; which call meets a fault depends on timing. `--postgres` runs three processes behind a webhook, on a
server of its own. A busy group, with pacing on, follows in a new installation.
It exits with 1 if a check fails.
"""

import argparse
import asyncio
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from aiohttp import web

from adapters.cli.running import StoppedError
from adapters.cli.running import run as until_signal
from benchmarks.soak_audit import Transcript, audit
from benchmarks.soak_crowd import busy_group
from storage.database import SQLITE_FILE, Database
from tests.support.model_server import answer, cut_short, failure, hang
from tests.support.postgres_cluster import Cluster
from tests.support.processes import Deployment, Process, deployed, eventually, open_turns
from tests.support.telegram_server import BOT_NAME, user

PEOPLE = 200
GROUPS = 10
MAX_IN_FLIGHT = 40
KILLS = 12
OUTAGES = 2
OUTAGE_SECONDS = 6
STORMY_SHARE = 0.4
"""Kills and outages come in this first part of the run, so that memory has the rest to grow in."""
FAULT_RATE = 0.03
MIN_FOR_MEMORY = 5000
MAX_GROWTH = 0.05
MAX_SECONDS = 3600

TALK = ("thanks for that", "you are lovely", "you idiot", "sorry about before", "it rained", "今天下雨了")
COMMANDS = (
    *("/gift coffee", "/gift rose", "/gift apology_letter", "/gift diamond_necklace", "/gift", "/retry"),
    *("/persona sage", "/persona luna", "/mood", "/why", "/memory", "/help"),
)
MODEL_FAULTS = (
    partial(failure, 429, headers={"Retry-After": "1"}),
    partial(failure, 500),
    partial(failure, 401),
    partial(answer, None),
    partial(answer, "{not json"),
)
SETTINGS = {
    "MOODRING_USER_MESSAGES_PER_MINUTE": "0",
    "MOODRING_DAILY_TOKEN_LIMIT": str(10**12),
    "MOODRING_TURN_SECONDS": "10",
}


class Soak:
    def __init__(self, deployment: Deployment, cluster: Cluster | None, seed: int) -> None:
        self.deployment = deployment
        self.transcript = Transcript()
        self.injected: Counter[str] = Counter()
        self.memory: list[float] = []
        """MiB of the largest process, sampled once the kills are over."""
        self._cluster = cluster
        self._machines = deployment.machines(3) if cluster else [{}]
        self._processes: list[Process] = []
        self._script, self._chance = random.Random(seed), random.Random(seed + 1)
        deployment.environment |= SETTINGS
        deployment.model.fault = self._model_fault
        deployment.model.words = lambda: f"This is call {deployment.model.calls}."

    async def run(self, messages: int) -> None:
        self._processes = await asyncio.gather(*(self.deployment.serve(**each) for each in self._machines))
        calm_from = int(messages * STORMY_SHARE)
        blows = [self._kill] * min(KILLS, max(1, messages // 250)) + [self._outage] * OUTAGES
        schedule = dict(zip(self._script.sample(range(calm_from), len(blows)), blows, strict=True))
        person = 1
        async with self.deployment.database() as database:
            for number in range(messages):
                if self._script.random() < 0.85:  # otherwise a quick fragment
                    person = self._script.randint(1, PEOPLE)
                self._speak(person, number)
                self._platform_fault()
                if number in schedule:
                    await schedule[number]()
                if number % 10 == 0:
                    await eventually(partial(self._has_room, database))
                if number % (messages // 10) == 0:
                    print(f"{time.strftime('%X')} {number:,} sent", file=sys.stderr)
                if number % 50 == 0 and number >= calm_from:
                    sizes = (psutil.Process(each.pid).memory_info().rss for each in self._processes)
                    self.memory.append(max(sizes) / 2**20)
        await self.deployment.settled()
        self._collect()

    def _speak(self, person: int, number: int) -> None:
        script, telegram = self._script, self.deployment.telegram
        chat = person if script.random() < 0.6 else -(1 + person % GROUPS)
        if script.random() < 0.12:
            text = script.choice(COMMANDS)
        else:
            text = f"{f'@{BOT_NAME} ' if chat < 0 else ''}{script.choice(TALK)} tag{number}"
        message = telegram.says(user(person, f"Person {person}"), text, chat=chat)
        self.transcript.said.append(message)
        if script.random() < FAULT_RATE:
            self.injected["repeated updates"] += 1
            telegram.deliver(message=message)

    async def _has_room(self, database: Database) -> bool:
        if not all(process.is_running for process in self._processes):
            sys.exit(
                "FAILED: a process stopped by itself.\n" + "".join(p.log[-2000:] for p in self._processes)
            )
        return len(self.deployment.telegram.unconfirmed) + len(await open_turns(database)) < MAX_IN_FLIGHT

    def _model_fault(self) -> Callable[[web.Request], Awaitable[web.StreamResponse]] | None:
        if self._chance.random() >= FAULT_RATE:
            return None
        self.injected["model faults"] += 1

        async def misanswer(_: web.Request) -> web.Response:
            return self._chance.choice(MODEL_FAULTS)()

        return self._chance.choices([misanswer, cut_short, hang], [16, 3, 1])[0]

    def _platform_fault(self) -> None:
        telegram = self.deployment.telegram
        faults = (
            partial(telegram.fail, "sendMessage", 429, retry_after=1),
            partial(telegram.fail, "sendMessage", 502),
            partial(telegram.drop, "sendMessage"),
            partial(telegram.drop, "sendChatAction"),
            partial(telegram.fail, "getChatAdministrators" if self._cluster else "getUpdates", 502),
        )
        if self._script.random() < FAULT_RATE:
            self.injected["platform faults"] += 1
            self._script.choice(faults)()

    async def _kill(self) -> None:
        index = self._script.randrange(len(self._processes))
        await asyncio.sleep(self._script.uniform(0, 0.2))
        self._collect()
        await self._processes[index].kill()
        self.injected["kills"] += 1
        await self._mark_crash()
        self._processes[index] = await self.deployment.serve(**self._machines[index])

    async def _outage(self) -> None:
        self.injected["database outages"] += 1
        if self._cluster:
            await self._cluster.crash()
            await asyncio.sleep(OUTAGE_SECONDS)
            await self._mark_crash()
            await self._cluster.start()
            return
        path = self.deployment.data_dir / SQLITE_FILE
        with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as other_program:
            await asyncio.to_thread(other_program.execute, "BEGIN IMMEDIATE")
            await asyncio.sleep(OUTAGE_SECONDS)

    async def _mark_crash(self) -> None:
        await asyncio.sleep(0.2)  # for requests that were already on their way
        self._collect()
        self.transcript.delivered.append([])

    def _collect(self) -> None:
        for chat in list(self.deployment.telegram.outbox):
            self.transcript.delivered[-1] += self.deployment.unread(chat)


def judge_memory(samples: list[float], messages: int) -> bool:
    """The first quarter of the calm stretch is for caches to fill."""
    size = max(1, len(samples) // 4)
    quarters = [median(samples[start : start + size]) for start in range(0, len(samples), size)[:4]]
    print("MiB by quarter of the stretch without kills:", ", ".join(f"{each:.1f}" for each in quarters))
    if messages < MIN_FOR_MEMORY:
        print(f"Memory is not judged below {MIN_FOR_MEMORY:,} messages.")
        return True
    is_flat = quarters[3] <= quarters[1] * (1 + MAX_GROWTH)
    print("ok    " if is_flat else "FAILED", f"Memory stays flat ({quarters[3] / quarters[1] - 1:+.1%})")
    return is_flat


async def soak(messages: int, seed: int, *, postgres: bool) -> bool:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = await stack.enter_async_context(Cluster()) if postgres else None
        deployment = await stack.enter_async_context(deployed(folder, cluster.url if cluster else ""))
        run, began = Soak(deployment, cluster, seed), time.monotonic()
        try:
            await asyncio.wait_for(run.run(messages), MAX_SECONDS)
        except TimeoutError:
            print("FAILED: it stalled.", *(each.log[-2000:] for each in deployment.processes), sep="\n")
            return False
        print(f"{messages:,} messages in {time.monotonic() - began:.0f} s, seed {seed}.")
        print("Injected:", ", ".join(f"{count} {name}" for name, count in sorted(run.injected.items())))
        is_sound = await audit(deployment, run.transcript)
        return judge_memory(run.memory, messages) and is_sound


async def crowd() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        async with deployed(Path(folder)) as deployment:
            return await busy_group(deployment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--messages", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    if options.messages < 100:
        parser.error("--messages must be 100 or more, to leave room for the kills.")
    try:
        is_sound = until_signal(soak(options.messages, options.seed, postgres=options.postgres))
        is_sound &= until_signal(crowd())
    except StoppedError:
        sys.exit("Stopped before the checks.")
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
