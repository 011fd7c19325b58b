"""What a turn costs the database: bytes kept, and processor time in `serve` and in PostgreSQL.

    python -m benchmarks.database_cost [--turns N]

Twenty people talk in DMs to a real `serve`, first on SQLite and then on a PostgreSQL of its own. Messages
have 80 characters and replies 200, in words drawn from the bundled personas.
"""

import argparse
import asyncio
import random
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import asyncpg
import psutil

from storage.database import SQLITE_FILE
from tests.support.postgres_cluster import Cluster
from tests.support.processes import Deployment, deployed

PEOPLE = 20
WARM_UP_ROUNDS = 5
PERSONAS = sorted((Path(__file__).parents[1] / "personas" / "bundled").glob("*.yaml"))
WORDS = [word for path in PERSONAS for word in re.findall(r"\b[a-z]+\b", path.read_text("utf-8"))]


def sentence(chance: random.Random, length: int) -> str:
    return " ".join(chance.choices(WORDS, k=length))[:length]


def cpu_seconds(pid: int) -> float:
    """With its children, living or not."""
    process = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))


async def talk(deployment: Deployment, chance: random.Random, rounds: int) -> None:
    async def converse(person: int) -> None:
        for _ in range(rounds):
            deployment.telegram.says(person, f"thanks {sentence(chance, 73)}")
            await deployment.reply(person)

    await asyncio.gather(*(converse(person) for person in range(1, PEOPLE + 1)))


async def sizes(deployment: Deployment, cluster: Cluster | None) -> dict[str, int]:
    if cluster is None:
        with closing(sqlite3.connect(deployment.data_dir / SQLITE_FILE)) as db:
            (size,) = db.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()
        return {"bytes kept": size}
    connection = await asyncpg.connect(cluster.url)
    await connection.execute("VACUUM")
    row = await connection.fetchrow(
        """SELECT pg_database_size(current_database()) AS "bytes kept",
                  (pg_current_wal_lsn() - '0/0')::bigint AS "bytes of WAL",
                  pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS "commits that write" """
    )
    await connection.close()
    return dict(row)


async def measure(cluster: Cluster | None, rounds: int) -> dict[str, float]:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        async with deployed(Path(folder), cluster.url if cluster else "") as deployment:
            deployment.model.words = lambda: sentence(chance, 190) + "."
            serve = await deployment.serve(MOODRING_USER_MESSAGES_PER_MINUTE="0")
            pids = {"ms in serve": serve.pid} | ({"ms in PostgreSQL": cluster.pid} if cluster else {})

            async def totals() -> dict[str, float]:
                await deployment.settled()
                return await sizes(deployment, cluster) | {
                    name: 1000 * cpu_seconds(pid) for name, pid in pids.items()
                }

            await talk(deployment, chance, WARM_UP_ROUNDS)
            before = await totals()
            await talk(deployment, chance, rounds)
            after = await totals()
    return {name: (after[name] - before[name]) / (rounds * PEOPLE) for name in after}


async def compare(rounds: int) -> None:
    def show(engine: str, costs: dict[str, float]) -> None:
        print(
            f"{engine}, a turn:", ", ".join(f"{cost:,.1f} {name}" for name, cost in costs.items()), flush=True
        )

    show("SQLite", await measure(None, rounds))
    async with Cluster(fsync=True) as cluster:
        show("PostgreSQL", await measure(cluster, rounds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--turns", type=int, default=1000)
    asyncio.run(compare(max(1, parser.parse_args().turns // PEOPLE)))
