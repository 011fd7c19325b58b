"""A dry run's model calls: charged to the real meter, and recorded with their prompts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.models.base import ChatMessage, ChatModel, ChatPurpose, Completion, ModelError, Profile, Request
from bot.state.usage import ChargedTo, Meter, MeteredModel
from personas.schema import Persona

Step = Literal["appraise", "compose", "summarise"]
_STEPS: dict[ChatPurpose, Step] = {"reading": "appraise", "summaries": "summarise"}


@dataclass(frozen=True)
class ModelCall:
    step: Step
    prompt: tuple[ChatMessage, ...]
    answer: str = ""
    """As the model wrote it, before any cleaning."""
    tokens: int = 0
    error: str = ""


class RecordingModel:
    def __init__(self, model: ChatModel, calls: list[ModelCall] | None = None) -> None:
        self._model = model
        self.calls = [] if calls is None else calls

    @property
    def profile(self) -> Profile:
        return self._model.profile

    async def complete(self, request: Request) -> Completion:
        call = ModelCall(_STEPS.get(request.purpose, "compose"), tuple(request.messages))
        try:
            completion = await self._model.complete(request)
        except ModelError as error:
            self.calls.append(replace(call, error=str(error)))
            raise
        self.calls.append(replace(call, answer=completion.text, tokens=completion.tokens))
        return completion


@dataclass(frozen=True, kw_only=True)
class RecordingMeter(Meter):
    """A turn saves its usage in its own transactions, which a dry run throws away. So `real` keeps count."""

    real: Meter
    account: ChargedTo
    calls: list[ModelCall] = field(default_factory=list)

    def model_for(self, persona: Persona | None) -> ChatModel:
        return self.real.model_for(persona)

    @asynccontextmanager
    async def open(self, charged_to: ChargedTo, writer: Persona | None = None) -> AsyncIterator[MeteredModel]:
        async with self.real.open(self.account, writer) as metered:
            yield _AlreadyMetered(self, metered)


class _AlreadyMetered(MeteredModel):
    def __init__(self, meter: RecordingMeter, metered: MeteredModel) -> None:
        super().__init__(meter, RecordingModel(metered, meter.calls), meter.account)
        self._metered = metered

    async def complete(self, request: Request) -> Completion:
        """An appraisal is not streamed, so that all of it is there to show beside the reply."""
        return await self._model.complete(replace(request, on_text=None) if request.schema else request)

    async def is_at_limit(self) -> bool:
        return await self._metered.is_at_limit()
