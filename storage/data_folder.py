"""The data folder: keeping it to its owner, and finding out whether it has room. Everything here blocks."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from storage.errors import StorageError

OUR_NAMES = ("moodring.db*", "rules.yaml*", "personas", "replaced", "workers", ".shared.lock", ".versions")
NEIGHBOURS = (".env", "*.backup", "moodring-export*", ".moodring-*", "lost+found", ".DS_Store")
"""What a folder can also hold and still be Moodring's alone."""
OPEN_TO_OTHERS = stat.S_IRWXG | stat.S_IRWXO
PROBE_BYTES = 2**20


def make_private(data_dir: Path) -> None:
    """Create the folder, or close one that is there. What fails is left to `exposed` and to the next write.

    A folder that has other uses keeps its permissions, and only Moodring's own files in it are closed.
    """
    with suppress(OSError):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if sys.platform == "win32":  # there, a folder inherits who may read it
            return
        for path in _our_paths(data_dir):
            _close(path)
        if not _is_shared(data_dir.resolve()):
            _close(data_dir.resolve())


def exposed(data_dir: Path) -> list[Path]:
    """Moodring's files and folders that another user could read."""
    with suppress(OSError):
        if sys.platform != "win32" and data_dir.stat().st_mode & OPEN_TO_OTHERS:
            return [path for path in _our_entries(data_dir) if path.stat().st_mode & OPEN_TO_OTHERS]
    return []


def free_bytes(data_dir: Path) -> int:
    """It writes a file too, since neither a quota nor a read-only disk shows in the free space."""
    with writing_to(data_dir):
        with tempfile.TemporaryFile(dir=data_dir) as probe:
            probe.write(os.urandom(PROBE_BYTES))  # zeros could be compressed away
            probe.flush()
            os.fsync(probe.fileno())
        return shutil.disk_usage(data_dir).free


@contextmanager
def writing_to(data_dir: Path) -> Iterator[None]:
    """Turns an `OSError` into a `StorageError` that says what to do."""
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Cannot write to the data folder {data_dir}: {error.strerror}. "
            "Check its permissions and free space, or set MOODRING_DATA_DIR to another folder."
        ) from None


def _is_shared(folder: Path) -> bool:
    status = folder.stat()
    return bool(
        status.st_mode & (stat.S_ISVTX | stat.S_ISGID)  # made for everyone, as /tmp is, or for a group
        or len(folder.parts) <= 2  # such as /mnt
        or folder == Path(os.path.expanduser("~")).resolve()  # noqa: PTH111, as `Path.home` can raise
        or not all(_is_named(path, OUR_NAMES + NEIGHBOURS) for path in folder.iterdir())
        # Root's folder, say, in which a service's user keeps its data.
        or any(path.stat().st_uid != status.st_uid for path in _our_entries(folder))
    )


def _our_entries(data_dir: Path) -> list[Path]:
    return [path for path in sorted(data_dir.iterdir()) if _is_named(path, OUR_NAMES) and path.exists()]


def _our_paths(data_dir: Path) -> Iterator[Path]:
    for path in _our_entries(data_dir):
        yield path
        with suppress(OSError):
            if path.is_dir() and not path.is_symlink():
                yield from path.iterdir()


def _is_named(path: Path, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path.name, pattern) for pattern in patterns)


def _close(path: Path) -> None:
    """A link may lead to something shared, and another user's file is theirs to decide on."""
    with suppress(OSError):
        status = path.lstat()
        if status.st_mode & OPEN_TO_OTHERS and status.st_uid == os.geteuid() and not path.is_symlink():
            path.chmod(stat.S_IMODE(status.st_mode) & ~OPEN_TO_OTHERS)
