"""Write a consistent snapshot of a live installation to one file."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from storage import files, migrations
from storage.data_folder import make_private
from storage.database import SQLITE_FILE, open_database
from storage.errors import StorageError
from storage.files import REMOVED, Folder
from storage.transfer import backup_file
from storage.transfer.copying import copy_tables
from storage.transfer.sqlite import snapshot, sqlite_store


async def back_up(data_dir: Path, url: str, target: Path, *, overwrite: bool = False) -> None:
    await asyncio.to_thread(_check_target, data_dir, target, overwrite)
    if url:
        async with open_database(data_dir, url):
            pass  # which checks the address and the format
    else:
        require_sqlite(data_dir)
        await asyncio.to_thread(make_private, data_dir)
    await write_backup(data_dir, url, target, overwrite=overwrite)


async def write_backup(
    data_dir: Path, url: str, target: Path, *, overwrite: bool = False
) -> dict[str, bytes]:
    """Returns the files that it holds."""
    folder = Folder(data_dir)
    with backup_file.scratch_file(target.parent) as unfinished:
        if url:
            contents = await _copy_postgres(url, folder, unfinished)
        else:
            await asyncio.to_thread(snapshot, data_dir / SQLITE_FILE, unfinished)
            contents = await asyncio.to_thread(folder.contents)
        await asyncio.to_thread(backup_file.seal, unfinished, contents)
        await asyncio.to_thread(_check_target, data_dir, target, overwrite)
        await asyncio.to_thread(backup_file.publish, unfinished, target)
    return contents


def require_sqlite(data_dir: Path) -> Path:
    path = data_dir / SQLITE_FILE
    if not (path.is_file() and path.stat().st_size):
        raise StorageError(f"There is no database in {data_dir}. Check MOODRING_DATA_DIR.")
    return path


def _check_target(data_dir: Path, target: Path, overwrite: bool) -> None:
    if target.is_dir():
        raise StorageError(f"{target} is a folder. Name a file, such as {target / 'moodring.backup'}.")
    is_ours = target.resolve().parent == data_dir.resolve() and target.resolve().name.startswith(
        (f"{SQLITE_FILE}-", files.RULES)
    )
    if is_ours or target.resolve() == (data_dir / SQLITE_FILE).resolve():
        raise StorageError(f"{target} is part of the installation itself. Name another file.")
    if target.exists() and not target.is_file():
        raise StorageError(f"{target} is not an ordinary file. Name another.")
    if target.exists() and not overwrite:
        raise StorageError(f"{target} already exists. Name another file, or add --overwrite.")


async def _copy_postgres(url: str, folder: Folder, unfinished: Path) -> dict[str, bytes]:
    from storage.transfer.postgres import postgres_store

    await asyncio.to_thread(migrations.upgrade_sqlite, unfinished)
    async with postgres_store(url, to_write=False) as source, sqlite_store(unfinished) as copy:
        await copy_tables(source, copy)
        shared, digests = await files.contents(source.db), await files.digests(source.db)
    shared = {name: content for name, content in shared.items() if name in digests}
    own = await asyncio.to_thread(_not_yet_shared, folder, digests)
    # A removal that is not shared yet has its archive here, in place of the files that the table still has.
    removed = tuple(f"{name.removesuffix(REMOVED)}." for name in own if name.endswith(REMOVED))
    here = await asyncio.to_thread(folder.stamps)
    return {name: shared[name] for name in shared if name in here or not name.startswith(removed)} | own


def _not_yet_shared(folder: Folder, shared: Mapping[str, str]) -> dict[str, bytes]:
    """This machine's imports and edits, but not its stale copies."""
    agreed = folder.agreed()
    return {
        name: content
        for name, content in folder.contents().items()
        if name not in shared
        or shared[name] == agreed.get(name)
        or (shared[name] == files.ABSENT and files.digest_of(content) != agreed.get(name))
    }
