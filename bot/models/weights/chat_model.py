"""From the name or path of an embedded model to a GGUF file on this machine."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.core.errors import SetupError
from bot.models.weights import hub
from bot.models.weights.conversion import download_and_convert

LABEL = "the chat model"
PREFERRED_SIZES = ("q8_0", "q4_k_m", "q4_0")
EIGHT_BITS, FOUR_BITS = "Q8_0", "Q4_0"
"""The sizes that safetensors convert to."""

_HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?::(?P<size>[\w.-]+))?")


def find_weights(source: str) -> Path:
    """`source` is a file, a folder, `owner/model` or `owner/model:Q4_K_M`. This blocks."""
    path = Path(source).expanduser()
    if path.exists():
        return _from_disk(path.resolve())
    repo, size = _hub_name(source)
    return _cached(repo, size) or _from_hub(repo, size)


def bytes_to_fetch(source: str) -> int:
    """What `find_weights` would download. This blocks."""
    if Path(source).expanduser().exists():
        return 0
    repo, size = _hub_name(source)
    return 0 if _cached(repo, size) else hub.bytes_to_fetch(repo, _files_on_hub(repo, size))


def first_to_be_had(sources: Sequence[str]) -> str:
    """One that is in the cache, or else the first that the hub will give. Failing that, the last."""
    if cached := [each for each in sources if _cached(*_hub_name(each))]:
        return cached[0]
    for source in sources[:-1]:
        with suppress(SetupError):
            bytes_to_fetch(source)
            return source
    return sources[-1]


def _hub_name(source: str) -> tuple[str, str]:
    match = _HUB_NAME.fullmatch(source)
    if not match or source.endswith((".gguf", ".safetensors")):
        raise SetupError(
            f"There is no model at {source}. Give a path that exists, or owner/model on the hub."
        )
    return match["repo"], match["size"] or ""


def _from_disk(path: Path) -> Path:
    if path.is_file() and path.suffix != ".safetensors":
        return path
    folder = path if path.is_dir() else path.parent
    if path.is_dir() and (name := _choose([each.name for each in folder.iterdir()], "")):
        return folder / name
    stamps = [(str(each), each.stat().st_mtime_ns) for each in sorted(folder.glob("*.safetensors"))]
    if not stamps:
        raise SetupError(f"{folder} holds no .gguf or .safetensors file. Check the path.")
    digest = hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]
    target = hub.cache_dir() / "converted" / f"{folder.name}-{digest}.gguf"
    return download_and_convert(LABEL, folder, (), _convert, target)


def _cached(repo: str, size: str) -> Path | None:
    folder = hub.folder_of(repo)
    names = {each.name for each in folder.glob("*.gguf")}
    if not size:  # a 4-bit conversion is used only when it is asked for
        names.discard(_converted_name(repo, FOUR_BITS))
    return folder / name if (name := _choose(names, size)) else None


def _files_on_hub(repo: str, size: str) -> list[str]:
    """One GGUF file, or else the safetensors."""
    offered = [name for name in hub.list_files(repo) if "/" not in name]
    if name := _choose(offered, size):
        return [name]
    if shards := [name for name in offered if name.endswith(".safetensors")]:
        return shards
    raise SetupError(f"{repo} has no one-piece {size or 'GGUF'} file. Check the name on the model hub.")


def _from_hub(repo: str, size: str) -> Path:
    files = _files_on_hub(repo, size)
    if files[0].endswith(".gguf"):
        return hub.download(repo, files) / files[0]
    size = size.upper() or EIGHT_BITS
    if size not in (EIGHT_BITS, FOUR_BITS):
        raise SetupError(
            f"{repo} has no {size} file. Ask for {EIGHT_BITS} or {FOUR_BITS}, which it converts to."
        )
    from bot.models.weights.to_gguf import DESCRIPTION_FILES, check_convertible

    check_convertible(hub.download(repo, DESCRIPTION_FILES, quietly=True))
    target = hub.folder_of(repo) / _converted_name(repo, size)
    return download_and_convert(LABEL, repo, files, partial(_convert, size=size), target)


def _converted_name(repo: str, size: str) -> str:
    return f"{repo.partition('/')[2]}-{size}.gguf"


def _choose(filenames: Iterable[str], size: str) -> str | None:
    usable = sorted(
        name
        for name in filenames
        if name.endswith(".gguf") and size.lower() in name.lower() and not re.search(r"mmproj|-of-\d", name)
    )
    preferred = [name for each in PREFERRED_SIZES for name in usable if each in name.lower()]
    return next(iter(preferred + usable), None)


def _convert(folder: Path, target: Path, size: str = EIGHT_BITS) -> None:
    from bot.models.weights.to_gguf import convert  # slow to import, and seldom needed

    convert(folder, target, size)
