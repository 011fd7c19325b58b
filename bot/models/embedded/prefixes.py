"""The embedded model's prefix cache, saved to disk to speed up later starts."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from bot.models.base import Request
from bot.models.hosted.endpoint import Endpoint
from bot.models.weights import hub

FILES_KEPT = 4


def prefix_folder() -> Path:
    return hub.cache_dir() / "prefixes"


class Prefixes:
    """A failure here costs only time, so none is reported."""

    def __init__(self, endpoint: Endpoint, weights_stamp: str) -> None:
        self._endpoint = endpoint
        self._weights_stamp = weights_stamp

    async def restore(self, slot: int, request: Request) -> bool:
        path = self._path(request)
        return path.exists() and await self._ask(slot, "restore", path)

    async def save(self, slot: int, request: Request) -> None:
        # Another process may be reading the file, so it is replaced whole.
        partial = prefix_folder() / f"{secrets.token_hex(8)}.partial"
        if await self._ask(slot, "save", partial):
            with suppress(OSError):
                partial.replace(self._path(request))
        with suppress(OSError):
            newest_first = sorted(prefix_folder().iterdir(), key=lambda path: -path.stat().st_mtime)
            for path in (partial, *newest_first[FILES_KEPT:]):
                path.unlink(missing_ok=True)

    async def _ask(self, slot: int, action: str, path: Path) -> bool:
        url = f"{self._endpoint.server.url.removesuffix('/v1')}/slots/{slot}?action={action}"
        answer = await self._endpoint.ask(url, {"filename": path.name})
        if not answer.status:  # llama.cpp closes a connection after a stream, though it says it will keep it
            answer = await self._endpoint.ask(url, {"filename": path.name})
        return answer.status == 200

    def _path(self, request: Request) -> Path:
        digest = hashlib.sha256(repr((self._weights_stamp, request.messages)).encode()).hexdigest()
        return prefix_folder() / f"{digest[:24]}.bin"
