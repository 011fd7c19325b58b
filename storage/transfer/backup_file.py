"""A backup is a SQLite database in the usual schema, with the files in `files`, and a checksum (the seal).

Everything here blocks.
"""

import hashlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from storage import migrations
from storage.errors import StorageError
from storage.files import digest_of, is_valid_name
from storage.transfer.sqlite import explained, is_damaged, revision_of

MARK = b"MOOD"
MARK_OFFSET = 68  # where SQLite's header keeps the application id
SEAL = "backup_seal"
SCRATCH_PREFIX, SCRATCH_FILE, SCRATCH_LOCK = ".moodring-", "unfinished.db", "lock"


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It is gone afterwards, unless it was moved."""
    try:
        _remove_abandoned(folder)
        with (
            tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as scratch,
            FileLock(Path(scratch, SCRATCH_LOCK)),
        ):
            path = Path(scratch, SCRATCH_FILE)
            path.touch(mode=0o600)
            yield path
    except OSError as error:
        raise StorageError(
            f"Cannot write to {folder}: {error.strerror}. Check the path, its permissions and its free space."
        ) from None


def seal(path: Path, contents: Mapping[str, bytes]) -> None:
    """Turn a copy of the database into a backup."""
    with explained(path), closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = DELETE")
        connection.execute("PRAGMA secure_delete = ON")
        with connection:
            # A backup would outlive the hour for which these may be kept. An older schema has no such table.
            if connection.execute("PRAGMA table_info(overheard)").fetchall():
                connection.execute("DELETE FROM overheard")
            connection.execute("DELETE FROM files")
            connection.executemany(
                "INSERT INTO files (name, digest, content) VALUES (?, ?, ?)",
                ((name, digest_of(content), content) for name, content in contents.items()),
            )
            connection.execute(f"DROP TABLE IF EXISTS {SEAL}")
            connection.execute(f"CREATE TABLE {SEAL} (digest TEXT NOT NULL)")
            connection.execute(f"INSERT INTO {SEAL} VALUES (?)", [_digest(connection)])
            connection.execute(f"PRAGMA application_id = {int.from_bytes(MARK)}")


def publish(unfinished: Path, target: Path) -> None:
    with unfinished.open("r+b") as file:
        os.fsync(file.fileno())
    unfinished.replace(target)
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def unpack(backup: Path, working_copy: Path) -> None:
    """Verify a backup, and leave a copy of it in today's format. The backup itself is only read."""
    _check_mark(backup)
    shutil.copyfile(backup, working_copy)
    try:
        with closing(sqlite3.connect(working_copy)) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            revision = revision_of(connection)
            _refuse_newer(backup, revision)
            is_whole = revision and not is_damaged(working_copy) and _is_sealed(connection)
    except (sqlite3.Error, UnicodeDecodeError):
        is_whole = False
    if not is_whole:
        raise StorageError(f"{backup} is damaged or was altered. Use another backup. Nothing was changed.")
    if migrations.needed(revision):
        migrations.upgrade_sqlite(working_copy)


def _remove_abandoned(folder: Path) -> None:
    """A process that was killed leaves its scratch file behind, with people's messages in it."""
    for path in folder.glob(f"{SCRATCH_PREFIX}*/{SCRATCH_FILE}"):
        with suppress(OSError):  # its owner still holds the lock, or it is another user's
            with FileLock(path.with_name(SCRATCH_LOCK), timeout=0):
                pass
            shutil.rmtree(path.parent)


def _check_mark(backup: Path) -> None:
    try:
        with backup.open("rb") as file:
            header = file.read(MARK_OFFSET + len(MARK))
    except OSError as error:
        raise StorageError(f"Cannot read {backup}: {error.strerror}. Check the path.") from None
    if header[MARK_OFFSET:] != MARK:
        raise StorageError(
            f"{backup} is not a Moodring backup. Give a file from `moodring backup`. Nothing was changed."
        )


def _refuse_newer(backup: Path, revision: str | None) -> None:
    if revision is not None and revision not in migrations.revisions():
        raise StorageError(
            f"{backup} was written by a newer Moodring than this one. Upgrade Moodring. Nothing was changed."
        )


def _is_sealed(connection: sqlite3.Connection) -> bool:
    listed = connection.execute("SELECT name, typeof(content) FROM files").fetchall()
    return (
        all(is_valid_name(name) and kind == "blob" for name, kind in listed)
        and connection.execute(f"SELECT digest FROM {SEAL}").fetchall() == [(_digest(connection),)]
        and connection.execute("PRAGMA foreign_key_check").fetchone() is None
    )


def _digest(connection: sqlite3.Connection) -> str:
    """SQLite's integrity check misses changed values. This hashes every table, in any schema version."""
    digest = hashlib.sha256()
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != ? ORDER BY name"
    for (name,) in connection.execute(tables, [SEAL]).fetchall():
        quoted = name.replace('"', '""')
        digest.update(ascii(name).encode())
        for row in connection.execute(f'SELECT * FROM "{quoted}" ORDER BY rowid'):
            digest.update(ascii(row).encode())
    return digest.hexdigest()
