"""A chat model behind an OpenAI-compatible server."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Mapping, Set
from dataclasses import replace
from typing import Any

from bot.models.base import (
    Completion,
    ContextOverflowError,
    ModelError,
    PicturesRefusedError,
    Profile,
    Request,
)
from bot.models.hosted.answers import Fault, completion_in, fault_in, shows_thinking
from bot.models.hosted.dialect import Quirk, named_quirk, request_body, simpler_format
from bot.models.hosted.endpoint import Endpoint

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.3, 1.0)
MAX_WAIT_SECONDS = 10


class HostedModel:
    """Learns its server's quirks from errors, and remembers each once a request has succeeded."""

    def __init__(
        self,
        endpoint: Endpoint,
        profile: Profile,
        *,
        force_vision: bool = False,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self.profile = profile
        self._endpoint = endpoint
        self._force_vision = force_vision
        self._sleep = sleep
        self._quirks: set[Quirk] = set()

    async def complete(self, request: Request, extras: Mapping[str, Any] | None = None) -> Completion:
        """`extras` are parameters that only this server knows."""
        quirks = set(self._quirks)
        waits = list(RETRY_SECONDS)
        spent = 0
        # Every pass adds a quirk or uses up a wait, so the loop is bounded.
        while True:
            body = request_body(self.profile.name, request, quirks) | dict(extras or {})
            answer = await self._endpoint.ask("/chat/completions", body)
            if completion := completion_in(answer, request):
                spent += completion.tokens
                may_think = "thinks" not in quirks and not request.is_warm_up
                newly_thinks = may_think and shows_thinking(answer, completion)
                self._remember(quirks | {"thinks"} if newly_thinks else quirks)
                if not (newly_thinks and completion.is_cut):
                    return replace(completion, tokens=spent)
                quirks.add("thinks")
                continue
            fault = fault_in(answer)
            if fault.is_filtered:
                return Completion("", spent)
            if quirk := self._diagnose(fault, request, quirks):
                quirks.add(quirk)
            elif fault.is_transient and waits and answer.retry_after <= MAX_WAIT_SECONDS:
                await self._sleep(max(answer.retry_after, waits.pop(0) * random.uniform(0.7, 1.3)))
            else:
                raise ModelError(fault.explain(self._endpoint.server))

    def _diagnose(self, fault: Fault, request: Request, quirks: Set[Quirk]) -> Quirk | None:
        """The quirk to allow for next. Raises when only a different prompt can help."""
        has_pictures = any(message.pictures for message in request.messages)
        if fault.is_overflow and "thinks" in quirks and "cramped" not in quirks:
            # Some servers count the room left for thinking against the context.
            return "cramped"
        if fault.is_overflow:
            raise ContextOverflowError("The prompt is too long for the model. Lower MOODRING_CONTEXT_TOKENS.")
        if has_pictures and fault.rejects_pictures:
            self.profile = replace(self.profile, can_see=self._force_vision)
        elif quirk := named_quirk(fault.text, request, quirks):
            return quirk
        elif not fault.is_bad_request:
            return None
        if has_pictures:
            raise PicturesRefusedError(
                "The model refused a picture. If it cannot see, set MOODRING_VISION=false."
            )
        # The likeliest cause of an unexplained rejection is the response format.
        return simpler_format(request, quirks)

    def _remember(self, quirks: Set[Quirk]) -> None:
        if learned := quirks - self._quirks:
            log.info("Adapted to the model server: %s", ", ".join(sorted(learned)))
            self._quirks |= learned
