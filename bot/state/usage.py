"""Token usage. Every model call is counted here, given a timeout, and refused past a daily limit."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

from bot.core.clock import Clock, day_of
from bot.core.place import Place
from bot.core.settings import Settings
from bot.models.base import ChatModel, Completion, ModelError, Profile, Request, TokenLimitError, timeout_for
from bot.models.persona_models import PersonaModels
from bot.models.tokens import count_prompt, count_tokens
from bot.state.faults import CallOutcomes, FaultLog
from personas.schema import Persona
from storage import usage
from storage.database import Connection, Database
from storage.usage import Purpose

ChargedTo = Place | Literal["dashboard", "eval"]
Call = Callable[[], Awaitable[Completion]]


@dataclass(frozen=True)
class Meter:
    settings: Settings
    database: Database
    clock: Clock
    model: ChatModel
    persona_models: PersonaModels | None = None

    @cached_property
    def faults(self) -> FaultLog:
        return FaultLog(self.database, self.clock)

    def model_for(self, persona: Persona | None) -> ChatModel:
        return self.persona_models.model_for(persona) if self.persona_models and persona else self.model

    @asynccontextmanager
    async def open(
        self, charged_to: ChargedTo, writer: Persona | None = None
    ) -> AsyncIterator["MeteredModel"]:
        """`writer` is the persona whose replies it will write, which may have a model of its own."""
        if self.persona_models and writer:
            await self.persona_models.open(writer)
        model = MeteredModel(self, self.model_for(writer), charged_to)
        try:
            yield model
        finally:
            if model.unsaved:
                async with self.database.write() as db:
                    await model.save_usage(db)


class MeteredModel:
    def __init__(self, meter: Meter, model: ChatModel, charged_to: ChargedTo) -> None:
        self._meter, self._model = meter, model
        self._day = day_of(meter.clock())
        self._key = charged_to.key if isinstance(charged_to, Place) else charged_to
        self._is_server = isinstance(charged_to, Place) and not charged_to.is_dm
        self.unsaved: Counter[str] = Counter()
        self.outcomes = CallOutcomes(meter.faults if isinstance(charged_to, Place) else None)

    @property
    def profile(self) -> Profile:
        return self._model.profile

    async def complete(self, request: Request) -> Completion:
        purpose = request.purpose
        # A picture has no call of its own, but it is most of the cost of the one that carries it.
        spent_on: Purpose = "pictures" if any(each.pictures for each in request.messages) else purpose
        if not self._meter.settings.stream:
            request = replace(request, on_text=None)
        prompt_tokens, on_text, written = count_prompt(request.messages), request.on_text, ""

        def watch(text: str) -> bool:
            nonlocal written
            written = text
            return bool(on_text and on_text(text))

        watched = replace(request, on_text=watch) if on_text else request
        call = partial(self._model.complete, watched)
        try:
            completion = await self._call(purpose, prompt_tokens + request.max_tokens, call, request.patience)
        except BaseException as error:
            # A stream that broke or was abandoned is still billed, and so is reasoning that led nowhere.
            streamed = prompt_tokens + count_tokens(written) if written else 0
            if wasted := max(streamed, error.tokens if isinstance(error, ModelError) else 0):
                self.charge(spent_on, wasted)
            raise
        self.charge(spent_on, completion.tokens)
        return completion

    async def spend(
        self, estimate: int, call: Call, patience: float = 1, purpose: Purpose = "transcription"
    ) -> Completion:
        """Meter a call to a speech model."""
        completion = await self._call(purpose, estimate, call, patience)
        self.charge(purpose, completion.tokens)
        return completion

    def charge(self, purpose: Purpose, tokens: int) -> None:
        self.unsaved["tokens"] += tokens
        self.unsaved[purpose] += tokens

    async def is_at_limit(self) -> bool:
        try:
            await self._reserve(0)
        except TokenLimitError:
            return True
        return False

    async def save_usage(self, db: Connection) -> None:
        """Token usage is written in the turn's existing transactions, to save a commit."""
        if saving := dict(self.unsaved):
            await usage.add(db, self._day, self._key, **saving)
            db.after_commit.append(partial(self._mark_saved, saving))

    async def _call(self, purpose: Purpose, estimate: int, call: Call, patience: float) -> Completion:
        self.outcomes.began(purpose)
        try:
            completion = await self._within_limits(estimate, call, patience)
        except ModelError as error:
            self.outcomes.failed(purpose, error)
            raise
        self.outcomes.answered(purpose, completion)
        return completion

    async def _within_limits(self, estimate: int, call: Call, patience: float) -> Completion:
        held = await self._reserve(estimate)
        self.unsaved["calls"] += 1
        try:
            async with asyncio.timeout(timeout_for(self._meter.settings.model_timeout, patience)):
                return await call()
        except TimeoutError:
            raise ModelError(
                "The model did not answer in time. Raise MOODRING_TURN_SECONDS if it is slow.", "timeout"
            ) from None
        finally:
            if held:
                self.unsaved["held"] -= held

    def _mark_saved(self, saved: dict[str, int]) -> None:
        """A call that is still streaming may have added more during the transaction."""
        self.unsaved.subtract(saved)
        self.unsaved = Counter({name: count for name, count in self.unsaved.items() if count})

    async def _reserve(self, estimate: int) -> int:
        """The tokens held. Calls in flight count at their estimate, so one at most passes a limit."""
        settings = self._meter.settings
        limits = (settings.daily_token_limit, settings.server_daily_token_limit if self._is_server else 0)
        if not any(limits):
            return 0
        async with self._meter.database.write() as db:
            await db.lock("token limits")
            await self.save_usage(db)
            claimed = await usage.claimed(db, self._day, self._key)
            overall, here = (0 < limit <= used for used, limit in zip(claimed, limits, strict=True))
            if not (overall or here):
                await usage.add(db, self._day, self._key, held=estimate)
        if overall or here:
            raise TokenLimitError("token_limit" if overall else "server_token_limit")
        return estimate
