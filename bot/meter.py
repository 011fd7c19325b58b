"""Every model call is counted here, and stopped here once a daily limit is reached."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from bot.clock import Clock, day_of
from bot.models.base import ChatModel, Completion, ModelError, Profile, Request
from bot.models.tokens import count_prompt
from bot.settings import Settings
from storage import usage
from storage.database import Connection, Database


class TokenLimitError(ModelError):
    def __init__(self) -> None:
        super().__init__("Today's token limit has been reached. It resets at midnight UTC.")


class Meter:
    def __init__(self, settings: Settings, database: Database, clock: Clock, model: ChatModel) -> None:
        self.settings = settings
        self.database = database
        self.clock = clock
        self.model = model

    @asynccontextmanager
    async def tab(self, place: str) -> AsyncIterator["Tab"]:
        """The model, with its calls charged to one place."""
        tab = Tab(self, place)
        try:
            yield tab
        finally:
            if tab.owed:
                async with self.database.write() as db:
                    await tab.settle(db)


class Tab:
    """A turn settles its tab inside the transactions that it makes anyway."""

    def __init__(self, meter: Meter, place: str) -> None:
        self._meter = meter
        self._place = place
        self._day = day_of(meter.clock())
        self.owed: Counter[str] = Counter()
        self.deadline: float | None = None
        """On the event loop's clock."""

    @property
    def profile(self) -> Profile:
        return self._meter.model.profile

    async def complete(self, request: Request) -> Completion:
        estimate = count_prompt(request.messages) + request.max_tokens
        return await self.spend(estimate, lambda: self._meter.model.complete(request))

    async def spend(self, estimate: int, call: Callable[[], Awaitable[Completion]]) -> Completion:
        await self._hold(estimate)
        self.owed["calls"] += 1
        try:
            async with asyncio.timeout_at(self.deadline):
                completion = await call()
        except TimeoutError:
            raise ModelError(
                "The model did not answer in time. Raise MOODRING_TURN_SECONDS if it is slow."
            ) from None
        self.owed["tokens"] += completion.tokens
        return completion

    async def settle(self, db: Connection) -> None:
        if self.owed:
            await usage.add(db, self._day, self._place, **self.owed)
            db.after_commit.append(self.owed.clear)

    async def _hold(self, estimate: int) -> None:
        """Calls in flight count at their estimate, so a limit is passed by one call at most."""
        settings = self._meter.settings
        is_server = ":" in self._place  # DMs and the dashboard have no platform in front
        limits = (settings.daily_token_limit, settings.server_daily_token_limit if is_server else 0)
        if not any(limits):
            return
        async with self._meter.database.write() as db:
            await db.lock("token limits")
            await self.settle(db)
            claimed = await usage.claimed(db, self._day, self._place)
            is_reached = any(limit and used >= limit for used, limit in zip(claimed, limits, strict=True))
            if not is_reached:
                await usage.add(db, self._day, self._place, held=estimate)
        if is_reached:
            raise TokenLimitError
        self.owed["held"] -= estimate
