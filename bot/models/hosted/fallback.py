"""A fallback model, used while the primary is failing."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace

from bot.models.base import (
    ChatModel,
    Completion,
    ContextOverflowError,
    ModelError,
    PicturesRefusedError,
    Profile,
    Request,
)
from bot.models.hosted.answers import estimate_tokens
from bot.models.tokens import count_prompt

log = logging.getLogger(__name__)

SWAP_SECONDS = 60


class FallbackModel:
    """After a failure the fallback goes first for a while, so a turn waits for a hung server only once."""

    def __init__(
        self,
        primary: ChatModel,
        fallback: ChatModel,
        timeout: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.primary = primary
        self.fallback = fallback
        self._timeout = timeout
        self._clock = clock
        self._swapped_until = float("-inf")

    @property
    def profile(self) -> Profile:
        return self._in_order()[0].profile

    async def complete(self, request: Request) -> Completion:
        if request.is_warm_up:
            return await self.primary.complete(request)
        (first, second), written = self._in_order(), ""

        def watch(text: str) -> bool:
            nonlocal written
            written = text
            if not deadline.expired():  # a long reply that is still arriving has not failed
                deadline.reschedule(asyncio.get_running_loop().time() + self._timeout)
            return bool(request.on_text and request.on_text(text))

        try:
            async with asyncio.timeout(self._timeout) as deadline:
                answer = await first.complete(replace(request, on_text=watch) if request.on_text else request)
        except (ContextOverflowError, PicturesRefusedError):
            raise
        except (ModelError, TimeoutError) as error:
            cause = str(error) or f"No answer came in {self._timeout:g} seconds."
            log.warning("%s Trying %s.", cause, second.profile.name)
            failure = error if isinstance(error, ModelError) else ModelError(cause, "timeout")
        else:
            if answer.block and request.schema:
                answer = await _read_by(second, request, answer)
            return answer if first is self.primary else replace(answer, is_by_fallback=True)
        self._swapped_until = self._clock() + SWAP_SECONDS if first is self.primary else float("-inf")
        if not second.profile.can_see and any(message.pictures for message in request.messages):
            raise PicturesRefusedError("The model that stands in cannot see pictures.")
        # Some servers would cut a prompt that was built for a larger context, without an error.
        if second.profile.context_tokens < min(
            first.profile.context_tokens, count_prompt(request.messages) + request.max_tokens
        ):
            raise ContextOverflowError("The prompt is too long for the model that stands in.")
        completion = await self._ask_second(second, request, failure)
        given_up = max(estimate_tokens(request, written) if written else 0, failure.tokens)  # still billed
        is_by_fallback = completion.is_by_fallback or second is self.fallback
        return replace(completion, tokens=completion.tokens + given_up, is_by_fallback=is_by_fallback)

    async def _ask_second(self, second: ChatModel, request: Request, first_failure: ModelError) -> Completion:
        """If both fail, the fault is the primary's, whose settings the Overview's advice names."""
        try:
            return await second.complete(request)
        except (ContextOverflowError, PicturesRefusedError):
            raise
        except ModelError as error:
            if second is self.fallback:
                error.fault = first_failure.fault
            raise

    def _in_order(self) -> tuple[ChatModel, ChatModel]:
        is_swapped = self._clock() < self._swapped_until
        return (self.fallback, self.primary) if is_swapped else (self.primary, self.fallback)


async def _read_by(other: ChatModel, request: Request, blocked: Completion) -> Completion:
    """A reading that a filter blocked may be of a cry for help. It is no reason to change servers."""
    try:
        answer = await other.complete(request)
    except ModelError as error:
        return replace(blocked, tokens=blocked.tokens + error.tokens)
    return replace(blocked if answer.block else answer, tokens=blocked.tokens + answer.tokens)
