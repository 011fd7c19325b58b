"""From the name or path of an embedded model to a GGUF file on this machine."""

import hashlib
import re
from collections.abc import Iterable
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
    match = _HUB_NAME.fullmatch(source)
    if not match or source.endswith((".gguf", ".safetensors")):
        raise SetupError(
            f"There is no model at {source}. Give a path that exists, or owner/model on the hub."
        )
    return _from_hub(match["repo"], match["size"] or "")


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


def _from_hub(repo: str, size: str) -> Path:
    folder = hub.folder_of(repo)
    cached = {each.name for each in folder.glob("*.gguf")}
    if not size:  # a 4-bit conversion is used only when it is asked for
        cached.discard(_converted_name(repo, FOUR_BITS))
    if name := _choose(cached, size):
        return folder / name
    offered = [name for name in hub.list_files(repo) if "/" not in name]
    if name := _choose(offered, size):
        return hub.download(repo, [name]) / name
    shards = [name for name in offered if name.endswith(".safetensors")]
    if not shards:
        raise SetupError(f"{repo} has no one-piece {size or 'GGUF'} file. Check the name on the model hub.")
    size = size.upper() or EIGHT_BITS
    if size not in (EIGHT_BITS, FOUR_BITS):
        raise SetupError(
            f"{repo} has no {size} file. Ask for {EIGHT_BITS} or {FOUR_BITS}, which it converts to."
        )
    from bot.models.weights.to_gguf import DESCRIPTION_FILES, check_convertible

    check_convertible(hub.download(repo, DESCRIPTION_FILES, quietly=True))
    target = folder / _converted_name(repo, size)
    return download_and_convert(LABEL, repo, shards, partial(_convert, size=size), target)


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
