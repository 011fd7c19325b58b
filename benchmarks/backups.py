"""The processor time and memory of `backup`, `restore` and `copy-to-postgres`.

    python -m benchmarks.backups

It needs the postgres extra, and starts a PostgreSQL of its own, whose time is not counted.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.large_database import fill
from tests.support.postgres_cluster import Cluster

MOODRING = Path(sys.executable).with_name("moodring")
PEOPLE, MESSAGES = 10_000, 200_000


def measure(folder: Path, database_url: str, *command: str) -> None:
    settings = {"MOODRING_DATA_DIR": str(folder / "data"), "MOODRING_DATABASE_URL": database_url}
    process = subprocess.Popen(
        [MOODRING, *command], cwd=folder, env=os.environ | settings, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed.")
    seconds, engine = usage.ru_utime + usage.ru_stime, "PostgreSQL" if database_url else "SQLite"
    print(f"{command[0]} on {engine}: {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB", flush=True)


async def main(folder: Path) -> None:
    # In another process, because a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(fill, folder / "data", PEOPLE, MESSAGES).result()
    measure(folder, "", "backup", "first.backup")
    print(f"The backup has {(folder / 'first.backup').stat().st_size / 1e6:.0f} MB.")
    measure(folder, "", "restore", "first.backup")
    async with Cluster(fsync=True) as cluster:
        measure(folder, cluster.url, "copy-to-postgres")
        measure(folder, cluster.url, "backup", "second.backup")
        measure(folder, cluster.url, "restore", "second.backup")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
