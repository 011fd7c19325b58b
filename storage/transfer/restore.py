"""Replace an installation with a backup, in one transaction, whether or not it is running."""

import asyncio
import itertools
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import select, update

from storage import files
from storage.database import SQLITE_FILE, Connection, open_database
from storage.engines.sqlite import running_workers
from storage.errors import StorageError
from storage.files import Folder
from storage.servers import save_settings, settings_of
from storage.tables import overhearing_opt_outs, servers, turns, usage
from storage.transfer import backup_file
from storage.transfer.backup import write_backup
from storage.transfer.copying import Store, clear, copy_tables, is_empty
from storage.transfer.sqlite import is_damaged, sqlite_store
from storage.turns import EMPTIED
from storage.upsert import insert_new, upsert

SAFETY_FOLDER = "replaced"
DAY = 86_400


@dataclass(frozen=True)
class Restored:
    rows: Mapping[str, int]
    """By table."""
    files: int
    safety_copy: Path | None
    """A backup of what was replaced. None when there was nothing."""
    damaged: Path | None
    """Where a damaged database was moved."""


async def restore(data_dir: Path, url: str, backup: Path, now: float) -> Restored:
    folder = Folder(data_dir)
    await asyncio.to_thread(_make_private_folder, data_dir)
    with backup_file.scratch_file(data_dir) as working_copy:
        await asyncio.to_thread(backup_file.unpack, backup, working_copy)
        damaged = None if url else await asyncio.to_thread(_move_if_damaged, data_dir, now)
        async with open_database(data_dir, url), sqlite_store(working_copy) as source:
            await _end_open_work(source.db)
            wanted = await files.contents(source.db)
            async with _live_store(data_dir, url) as target:
                # Writers are already waiting, so the safety copy misses nothing.
                safety_copy, saved = None, {}
                if await asyncio.to_thread(folder.stamps) or not await is_empty(target):
                    safety_copy = await asyncio.to_thread(_safety_path, data_dir, now, "backup")
                    saved = await write_backup(data_dir, url, safety_copy)
                await _carry_over_usage(target.db, source.db, int(now // DAY))
                await _carry_over_refusals(target.db, source.db)
                await clear(target)
                rows = await copy_tables(source, target)
                if url:
                    await files.replace_all(target.db, wanted)
    try:
        await asyncio.to_thread(_replace_files, folder, wanted, saved)
    except StorageError as error:
        raise StorageError(
            f"The database is restored, but not all personas and rules are. {error} Then restore again."
        ) from None
    return Restored(rows, len(wanted), safety_copy, damaged)


def _live_store(data_dir: Path, url: str) -> AbstractAsyncContextManager[Store]:
    if not url:
        return sqlite_store(data_dir / SQLITE_FILE)
    from storage.transfer.postgres import postgres_store

    return postgres_store(url, to_write=True)


async def _end_open_work(db: Connection) -> None:
    """A turn that was open in the backup was answered soon after, and must not be answered again.

    No row keeps a worker, so a running turn gets `TurnGoneError` at its next step.
    """
    await db.run(update(turns).where(turns.c.lane.is_not(None)), state="cancelled", **EMPTIED)
    await db.run(update(usage), held=0)


async def _carry_over_usage(live: Connection, backup: Connection, today: int) -> None:
    """Keep today's token usage, so that the daily limit still applies."""
    for row in await live.rows(select(usage).where(usage.c.day == today)):
        earlier = await backup.row(select(usage).where(usage.c.day == today, usage.c.place == row["place"]))
        spent = {name: max(row[name], earlier[name]) for name in ("tokens", "calls")} if earlier else {}
        await backup.run(upsert(usage), **row | spent)


async def _carry_over_refusals(live: Connection, backup: Connection) -> None:
    """Nobody is overheard again because of a restore: not after `/overhear off`, nor `/channel close`."""
    for row in await live.rows(select(overhearing_opt_outs)):
        await backup.run(insert_new(overhearing_opt_outs), **row)
    for row in await live.rows(select(servers)):
        settings, still = await settings_of(backup, row["place"]), row["settings"].get("listening", {})
        if listening := settings.get("listening"):
            kept = {channel: each for channel, each in listening.items() if channel in still}
            await save_settings(backup, row["place"], settings | {"listening": kept})


def _replace_files(folder: Folder, wanted: Mapping[str, bytes], saved: Mapping[str, bytes]) -> None:
    present, agreed = folder.contents(), folder.agreed()
    for name in sorted(present.keys() | wanted.keys()):
        own = present.get(name)
        if own == wanted.get(name):
            continue
        if own is not None and own != saved.get(name) and files.digest_of(own) != agreed.get(name):
            folder.keep_aside(name, own)  # an edit that the safety copy does not hold
        folder.write(name, wanted.get(name))


def _move_if_damaged(data_dir: Path, now: float) -> Path | None:
    path = data_dir / SQLITE_FILE
    if not (path.exists() and is_damaged(path)):
        return None
    if running_workers(data_dir):
        raise StorageError(
            f"The database {path} is damaged, and Moodring still has it open. Stop Moodring, then restore."
        )
    aside = _safety_path(data_dir, now, "damaged.db")
    for suffix in ("-wal", "-shm", "-journal", ""):
        if (part := Path(f"{path}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    return aside


def _safety_path(data_dir: Path, now: float, suffix: str) -> Path:
    _make_private_folder(folder := data_dir / SAFETY_FOLDER)
    moment = f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d-%H%M%S}"
    names = itertools.chain([moment], (f"{moment}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := folder / f"{name}.{suffix}").exists())


def _make_private_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot create {folder}: {error.strerror}. Check its permissions, or set MOODRING_DATA_DIR."
        ) from None
