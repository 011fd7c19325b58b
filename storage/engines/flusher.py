"""Group commit for SQLite.

With `synchronous = FULL`, the one writer would sit idle through every wait for the disk. So commits only
write to the log, and then wait here, outside the writer's lock, for a flush that many of them share.
"""

import asyncio
import os
from pathlib import Path

from storage.errors import StorageError


class Flusher:
    def __init__(self, log: Path) -> None:
        self._log = log
        self._lock = asyncio.Lock()
        self._begun = self._finished = 0

    async def flush(self) -> None:
        """Return once all that has been committed so far is on the disk."""
        wanted = self._begun + 1  # one that is under way may have missed our commit
        async with self._lock:
            if self._finished < wanted:
                number = self._begun = self._begun + 1
                await asyncio.to_thread(self._sync)
                self._finished = number

    def _sync(self) -> None:
        # Closing a file drops the process's locks on it, but SQLite keeps none on the log.
        try:
            with self._log.open("r+b", buffering=0) as log:
                getattr(os, "fdatasync", os.fsync)(log.fileno())
        except OSError as error:
            raise StorageError(f"Cannot flush {self._log}: {error.strerror}. Check the disk.") from None
