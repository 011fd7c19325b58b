"""Public addresses for the personas' portraits, so that each webhook post can have its own avatar.

Each picture is uploaded once as an emoji of the application, which needs no permission and takes no slot in
any server. Its name is a hash of the picture, and it is never edited. So an address always means the same
picture, in every process.
"""

import asyncio
import hashlib
import logging
import re
import time

import discord

from adapters.discord.errors import describe
from bot.core.clock import HOUR, MINUTE

log = logging.getLogger(__name__)

# Discord allows an application 2,000 emoji. The rest are left for the operator.
MAX_PORTRAITS = 1500
EMOJI_PIXELS = 128
MAX_WAIT_SECONDS = 2.0
PAUSE_AFTER_FAILURE = 5 * MINUTE
# The operator, or another process, may have deleted some since.
LIST_AGAIN_AFTER = HOUR

_OURS = re.compile(r"face_[0-9a-f]{24}")


class Portraits:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._clock = time.monotonic
        self._urls: dict[str, str] = {}
        self._uploads: dict[str, asyncio.Task[None]] = {}
        self._lock = asyncio.Lock()
        self._stale_at = self._paused_until = float("-inf")

    async def url_of(self, picture: bytes) -> str | None:
        """None if Discord is slow or refuses. Never raises, since the reply matters more than its face."""
        name, now = f"face_{hashlib.sha256(picture).hexdigest()[:24]}", self._clock()
        is_wanted = name not in self._urls or now >= self._stale_at
        if is_wanted and now >= self._paused_until and name not in self._uploads:
            self._uploads[name] = asyncio.create_task(self._provide(name, picture))
        if name not in self._urls and name in self._uploads:
            # A slow upload goes on, and serves the next reply.
            await asyncio.wait([self._uploads[name]], timeout=MAX_WAIT_SECONDS)
        return self._urls.get(name)

    async def _provide(self, name: str, picture: bytes) -> None:
        try:
            async with self._lock:
                if self._clock() >= self._paused_until:
                    await self._upload_if_missing(name, picture)
        except Exception as error:
            self._paused_until = self._clock() + PAUSE_AFTER_FAILURE
            log.warning("Discord did not take a portrait (%s). Using plain avatars for now.", describe(error))
        finally:
            del self._uploads[name]

    async def _upload_if_missing(self, name: str, picture: bytes) -> None:
        from personas.avatars import make_portrait

        ours = [each for each in await self._client.fetch_application_emojis() if _OURS.fullmatch(each.name)]
        self._urls = {each.name: each.url for each in ours}
        self._stale_at = self._clock() + LIST_AGAIN_AFTER
        if name in self._urls:
            return
        if len(ours) >= MAX_PORTRAITS:
            oldest = min(ours, key=lambda each: each.id)
            del self._urls[oldest.name]
            await oldest.delete()
        small = await asyncio.to_thread(make_portrait, picture, EMOJI_PIXELS)
        self._urls[name] = (await self._client.create_application_emoji(name=name, image=small)).url
