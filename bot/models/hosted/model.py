"""A chat model behind an OpenAI-compatible server."""

import asyncio
import logging
import math
import random
import time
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
from bot.models.hosted.answers import Fault, completion_in, estimate_tokens, fault_in, shows_thinking
from bot.models.hosted.context_size import ASSUMED, SMALL_TOKENS, ContextSize, ask_context_size
from bot.models.hosted.dialect import (
    FORMAT_QUIRKS,
    STREAM_QUIRKS,
    Quirk,
    may_open_thinking,
    named_quirk,
    named_stream_quirk,
    request_body,
    simpler_format,
    simpler_stream,
)
from bot.models.hosted.endpoint import Endpoint
from bot.models.hosted.stream import Stream
from bot.models.reasoning import has_unopened_reasoning
from bot.models.tokens import count_prompt

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.3, 1.0)
MAX_WAIT_SECONDS = 10
ASK_AGAIN_SECONDS = (0, 60, 600)
"""The least waits before asking for the context size again. It is asked only after an answered call."""
LOWERED = "lowered after the server refused a longer prompt"


class HostedModel:
    """Learns its server's quirks from errors, and remembers each once a request has succeeded."""

    def __init__(
        self,
        endpoint: Endpoint,
        profile: Profile,
        *,
        force_vision: bool = False,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.profile = profile
        self.server = endpoint.server
        self._endpoint = endpoint
        self._force_vision = force_vision
        self._sleep = sleep
        self._quirks: set[Quirk] = set()
        self._clock = clock
        self._waits_to_ask = iter(ASK_AGAIN_SECONDS)
        self._ask_again_at = math.inf

    async def ask_context_size(self) -> None:
        """Put the server's figure in the profile. Without a final one, a later call asks again."""
        self._ask_again_at = self._clock() + next(self._waits_to_ask, math.inf)
        if size := await ask_context_size(self.server, self.profile.name):
            self._set_context(size)
            if size.is_final:
                self._ask_again_at = math.inf

    async def complete(self, request: Request, extras: Mapping[str, Any] | None = None) -> Completion:
        """`extras` are parameters that only this server knows."""
        completion = await self._complete(request, extras or {})
        if self._clock() >= self._ask_again_at:  # the server is up now, and has loaded the model
            await self.ask_context_size()
        return completion

    async def _complete(self, request: Request, extras: Mapping[str, Any]) -> Completion:
        quirks = set(self._quirks)
        waits = list(RETRY_SECONDS)
        spent = 0
        begun = request.lead_in if request.lead_in and request.messages[-1].role == "assistant" else ""
        # Every pass adds a quirk or uses up a wait, and only a new format drops any, so the loop is bounded.
        while True:
            body = request_body(self.profile.name, request, quirks) | dict(extras)
            # A schema's grammar may leave no room for the closing tag.
            is_free = request.schema is None
            opens_thinking = is_free and may_open_thinking(self.profile.name, quirks)
            stream = Stream(
                request.on_text, opens_thinking=opens_thinking, may_be_reasoning=is_free, begun=begun
            )
            answer = await self._endpoint.ask("/chat/completions", body, stream)
            if completion := completion_in(answer, request):
                spent += completion.tokens
                if has_unopened_reasoning(completion.text):
                    quirks.add("opens_thinking")
                may_think = "thinks" not in quirks and not request.is_warm_up
                newly_thinks = may_think and shows_thinking(answer, completion)
                self._remember(quirks | {"thinks"} if newly_thinks else quirks)
                if not (newly_thinks and completion.is_cut):
                    return replace(completion, tokens=spent)
                quirks.add("thinks")
                continue
            fault = fault_in(answer)
            spent += estimate_tokens(request, stream.written) if stream.written else 0
            if fault.is_filtered:
                return Completion("", spent)
            if quirk := self._diagnose(fault, request, quirks):
                if quirk in FORMAT_QUIRKS:  # so the stream may not have been at fault
                    quirks -= STREAM_QUIRKS - self._quirks
                quirks.add(quirk)
            elif fault.is_transient and waits and answer.retry_after <= MAX_WAIT_SECONDS:
                await self._sleep(max(answer.retry_after, waits.pop(0) * random.uniform(0.7, 1.3)))
            else:
                raise ModelError(fault.explain(self.server))

    def _diagnose(self, fault: Fault, request: Request, quirks: Set[Quirk]) -> Quirk | None:
        """The quirk to allow for next. Raises when only a different prompt can help."""
        has_pictures = any(message.pictures for message in request.messages)
        if fault.is_mislabelled_stream:
            return simpler_stream(request, quirks | {"no_stream_options"})
        if fault.is_overflow and "thinks" in quirks and "cramped" not in quirks:
            # Some servers count the room left for thinking against the context.
            return "cramped"
        if fault.is_overflow:
            if not has_pictures:
                self._lower_assumed_context(count_prompt(request.messages) + request.max_tokens)
            raise ContextOverflowError("The prompt is too long for the model. Lower MOODRING_CONTEXT_TOKENS.")
        if has_pictures and fault.rejects_pictures:
            self.profile = replace(self.profile, can_see=self._force_vision)
        elif quirk := (
            named_stream_quirk(fault.text, request, quirks) if fault.is_bad_request else None
        ) or named_quirk(fault.text, request, quirks):
            return quirk
        elif not fault.is_bad_request:
            return None
        if has_pictures:
            raise PicturesRefusedError(
                "The model refused a picture. If it cannot see, set MOODRING_VISION=false."
            )
        # The likeliest causes of an unexplained rejection are the stream and the response format.
        return simpler_stream(request, quirks) or simpler_format(request, quirks)

    def _lower_assumed_context(self, refused_tokens: int) -> None:
        """Otherwise every later turn of a long conversation would overflow too."""
        tokens = max(refused_tokens * 3 // 4, SMALL_TOKENS)
        if self.profile.context_source in (ASSUMED.source, LOWERED) and tokens < self.profile.context_tokens:
            self._set_context(ContextSize(tokens, LOWERED))

    def _set_context(self, size: ContextSize) -> None:
        if size.tokens != self.profile.context_tokens:
            log.debug("The context of %s is %d tokens, %s", self.profile.name, size.tokens, size.source)
        self.profile = replace(self.profile, context_tokens=size.tokens, context_source=size.source)

    def _remember(self, quirks: Set[Quirk]) -> None:
        if learned := quirks - self._quirks:
            log.info("Adapted to the model server: %s", ", ".join(sorted(learned)))
            self._quirks |= learned
