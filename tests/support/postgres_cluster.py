"""A throwaway PostgreSQL server on loopback, for whoever has to stop it or measure it."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.telegram_server import free_port

# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def _program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which(name)
    assert found, f"PostgreSQL's {name} is not installed, or not on the PATH."
    return found


class Cluster:
    def __init__(self, *, fsync=False):
        self._port = free_port()
        self._fsync = fsync
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"

    async def __aenter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="moodring-postgres-"))
        if OWNER:
            shutil.chown(self._folder, OWNER)
        await self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        await self.start()
        return self

    async def __aexit__(self, *_):
        if (self._folder / "postmaster.pid").exists():
            await self.crash()
        shutil.rmtree(self._folder)

    @property
    def pid(self):
        return int((self._folder / "postmaster.pid").read_text().split()[0])

    async def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync={self._fsync}"
        await self._run("pg_ctl", "start", "--wait", "--log", "server.log", "--options", options)

    async def crash(self):
        """No checkpoint and no goodbye to its clients, so the next start has to recover."""
        await self._run("pg_ctl", "stop", "--wait", "--mode", "immediate")

    async def _run(self, name, *arguments):
        # On a thread, because uvloop cannot start a process as another user.
        child = await asyncio.to_thread(
            subprocess.run,
            [_program(name), "--pgdata", self._folder, *arguments],
            user=OWNER,
            cwd=self._folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert child.returncode == 0, child.stdout.decode()
