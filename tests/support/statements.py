"""Counts what SQLite is asked to do, so that a test can hold a cost down without timing anything."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

from storage.engines import sqlite_driver
from storage.engines.sqlite import Flusher
from storage.engines.sqlite_driver import Driver


@dataclass
class Seen:
    statements: list = field(default_factory=list)
    hand_offs: int = 0
    flushes: int = 0

    def steps(self, path):
        """How many instructions SQLite needs to run the same queries and deletions again."""
        steps = []
        with closing(sqlite3.connect(path)) as connection:
            connection.set_progress_handler(lambda: steps.append(1), 1)
            for sql, values in self.statements:
                if sql.startswith(("SELECT", "DELETE")):
                    connection.execute(sql, values).fetchall()
        return len(steps)


def watch_sqlite(monkeypatch):
    """From now on. The driver's timer stands still, so that a busy machine changes no count."""
    seen, fetch, on_thread, flush = Seen(), Driver.fetch, Driver._on_thread, Flusher.flush
    try_on_loop = Driver.try_on_loop

    def fetching(driver, sql, values=(), work="any"):
        seen.statements.append((sql, values))
        return fetch(driver, sql, values, work)

    def trying(driver, sql, values, work):
        if seen.statements[-1:] != [(sql, values)]:  # or it came through `fetch`
            seen.statements.append((sql, values))
        return try_on_loop(driver, sql, values, work)

    def handing_off(driver, call):
        seen.hand_offs += 1
        return on_thread(driver, call)

    def flushing(flusher):
        seen.flushes += 1
        return flush(flusher)

    monkeypatch.setattr(sqlite_driver, "perf_counter", lambda: 0)
    monkeypatch.setattr(Driver, "fetch", fetching)
    monkeypatch.setattr(Driver, "try_on_loop", trying)
    monkeypatch.setattr(Driver, "_on_thread", handing_off)
    monkeypatch.setattr(Flusher, "flush", flushing)
    return seen
