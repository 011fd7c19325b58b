"""Flood limits: about one message a second in a chat, 20 a minute in a group, 30 a second in all."""

from collections import OrderedDict

from aiolimiter import AsyncLimiter

_REMEMBERED_CHATS = 2000


class Pacer:
    """Short bursts pass at once, so a reply in a quiet chat never waits."""

    def __init__(self) -> None:
        self._overall = AsyncLimiter(30, 1)
        self._chats: OrderedDict[str, AsyncLimiter] = OrderedDict()

    async def wait(self, chat: str) -> None:
        if chat not in self._chats:
            self._chats[chat] = AsyncLimiter(10, 30) if chat.startswith("-") else AsyncLimiter(4, 4)
        self._chats.move_to_end(chat)
        if len(self._chats) > _REMEMBERED_CHATS:
            self._chats.popitem(last=False)
        # The chat's limit first, so that a busy group's queue holds no place in everyone's.
        await self._chats[chat].acquire()
        await self._overall.acquire()
