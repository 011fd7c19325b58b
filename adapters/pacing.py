"""Rate limits for drafts and the typing indicator, which are skipped where a message would wait."""

from functools import lru_cache

from aiolimiter import AsyncLimiter

from bot.core.messages import TryLaterError

MAX_CHATS = 2000
RETRY_SECONDS = 0.25
TYPING_PER_SECOND = 5
TYPING_BURST = 30


class DraftPacer:
    def __init__(self, seconds_apart: float, overall_per_second: int) -> None:
        self._overall = AsyncLimiter(overall_per_second, 1)
        self._limiter_of = lru_cache(MAX_CHATS)(lambda _chat: AsyncLimiter(1, seconds_apart))

    async def take(self, chat: str) -> None:
        """Raises `TryLaterError` when it is too soon."""
        if not self._overall.has_capacity():  # many are waiting, so they ask again less often
            raise TryLaterError("Too many drafts", self._overall.time_period)
        if not (limiter := self._limiter_of(chat)).has_capacity():
            raise TryLaterError("Too soon for another draft", RETRY_SECONDS)
        await limiter.acquire()
        await self._overall.acquire()


class TypingPacer:
    """When many chats wait, the indicator is shown first to those who have just written."""

    def __init__(self, *, is_paced: bool) -> None:
        self._limiter = AsyncLimiter(TYPING_BURST, TYPING_BURST / TYPING_PER_SECOND)
        self._is_paced = is_paced

    async def allows(self, *, is_renewal: bool) -> bool:
        if not (is_renewal or self._is_paced):
            return True
        if has_room := self._limiter.has_capacity(TYPING_BURST / 2 if is_renewal else 1):
            await self._limiter.acquire()
        return has_room
