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
from bot.models.hosted import thinking
from bot.models.hosted.answers import (
    Fault,
    completion_in,
    estimate_tokens,
    fault_in,
    hides_reasoning,
    shows_reasoning,
)
from bot.models.hosted.context_size import (
    ASSUMED,
    SET_BY_OPERATOR,
    SMALL_TOKENS,
    ContextSize,
    ask_context_size,
)
from bot.models.hosted.dialect import (
    may_open_thinking,
    named_quirk,
    named_stream_quirk,
    request_body,
    simpler_format,
    simpler_stream,
    token_limit,
    with_extras,
)
from bot.models.hosted.endpoint import Answer, Endpoint
from bot.models.hosted.quirks import FORMAT_QUIRKS, PASSING_QUIRKS, STREAM_QUIRKS, Quirk, describe
from bot.models.hosted.sampling import CallSampler, Sampling, Values
from bot.models.hosted.stream import Stream
from bot.models.reasoning import has_unopened_reasoning, without_reasoning
from bot.models.tokens import count_prompt, count_tokens

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.3, 1.0)
MAX_WAIT_SECONDS = 10
ASK_AGAIN_SECONDS = (0, 60, 600)
"""The least waits before asking for the context size again. It is asked only after an answered call."""
LOWERED = "lowered after the server refused a longer prompt"
SMALL_PARAMETERS = 4.5e9
"""A model that is sold as 4B can have 4.3 billion."""


class HostedModel:
    """Learns its server's quirks from errors, and remembers each once a request has succeeded."""

    def __init__(
        self,
        endpoint: Endpoint,
        profile: Profile,
        *,
        force_vision: bool = False,
        is_size_known: bool = True,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.profile = profile
        self.server = endpoint.server
        self._endpoint = endpoint
        self._force_vision = force_vision
        self._sleep = sleep
        self._is_size_known = is_size_known
        # The embedded model's thinking is turned off as it starts.
        self._sets_reasoning = not (profile.is_embedded or thinking.sets_reasoning(self.server.extra_body))
        self._quirks = thinking.quirks_in_name(profile.name)
        self._accepted_reasoning: dict[str, Any] = {}
        self.sampling = Sampling()
        self._clock = clock
        self._waits_to_ask = iter(ASK_AGAIN_SECONDS)
        self._ask_again_at = math.inf

    @property
    def adjustments(self) -> list[str]:
        """What it has learned to do for this server, as phrases for the operator."""
        return [*thinking.describe(self._quirks, sends_fields=self._sets_reasoning), *describe(self._quirks)]

    async def load(self) -> None:
        """Imports the SDK, which the first call would otherwise wait for."""
        await self._endpoint.load()

    async def ask_context_size(self) -> None:
        """Put the server's figures in the profile. Without final ones, a later call asks again."""
        is_given = self.profile.context_source == SET_BY_OPERATOR
        if is_given and self._is_size_known:
            self._ask_again_at = math.inf
            return
        self._ask_again_at = self._clock() + next(self._waits_to_ask, math.inf)
        if not (size := await ask_context_size(self.server, self.profile.name)):
            return
        if size.parameters and not self._is_size_known:
            self.profile = replace(self.profile, is_small=size.parameters < SMALL_PARAMETERS)
            self._is_size_known = True
        if not is_given:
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
        sampler = CallSampler(self.sampling, request.sampler)
        spent = 0
        try:
            # Every pass adds a quirk, drops a sampler value or uses up a wait, and only a new format drops
            # a quirk, so this ends.
            while True:
                answer, written = await self._send(request, quirks, sampler.values, extras)
                if completion := completion_in(answer, request):
                    spent += completion.tokens
                    sampler.note_accepted(quirks)
                else:
                    fault = fault_in(answer)
                    spent += estimate_tokens(request, written) if written else 0
                    if fault.block:
                        return Completion("", spent, block=fault.block)
                    if self._blames_sampler(fault, request, quirks, sampler):
                        continue
                    if not fault.is_output_spent:
                        await self._recover(fault, answer.retry_after, request, quirks, waits)
                        continue
                    completion = Completion("", is_cut=True)
                    spent += count_prompt(request.messages) + token_limit(request, quirks)
                if not self._learn(answer, completion, request, quirks):
                    return replace(completion, tokens=spent)
        except ModelError as error:
            error.tokens = spent
            raise

    async def _send(
        self, request: Request, quirks: Set[Quirk], sampler: Values, extras: Mapping[str, Any]
    ) -> tuple[Answer, str]:
        """The answer, and what was streamed of it."""
        body = request_body(self.profile.name, request, quirks) | self._reasoning_fields(quirks)
        begun = request.lead_in if request.lead_in and request.messages[-1].role == "assistant" else ""
        # A schema's grammar may leave no room for the closing tag.
        is_free = request.schema is None
        opens_thinking = is_free and may_open_thinking(self.profile.name, quirks)
        stream = Stream(request.on_text, opens_thinking=opens_thinking, may_be_reasoning=is_free, begun=begun)
        own = self.server.extra_body
        sampler = {name: value for name, value in sampler.items() if own.get(name, 0) is not None}
        body = with_extras(body, {**own, **sampler, **extras})
        return await self._endpoint.ask("/chat/completions", body, stream, request.patience), stream.written

    def _blames_sampler(
        self, fault: Fault, request: Request, quirks: Set[Quirk], sampler: CallSampler
    ) -> bool:
        """A persona's values are suspected before any guess that would be remembered for every persona."""
        if not (sampler.values and fault.is_bad_request):
            return False
        if sampler.drop_named(fault.text):
            return True
        is_about_size = fault.is_overflow or fault.rejects_limit or fault.is_output_spent
        if is_about_size or fault.rejects_pictures or self._named_quirk(fault, request, quirks):
            return False
        sampler.drop_by_guess(quirks)
        return True

    def _reasoning_fields(self, quirks: Set[Quirk]) -> dict[str, Any]:
        return thinking.reasoning_fields(quirks) if self._sets_reasoning else {}

    def _is_reasoning_untried(self, quirks: Set[Quirk]) -> bool:
        return self._reasoning_fields(quirks) not in ({}, self._accepted_reasoning)

    def _learn(self, answer: Answer, completion: Completion, request: Request, quirks: set[Quirk]) -> bool:
        """Adds what an accepted request shows to `quirks`. True if it is worth sending again."""
        self._accepted_reasoning = self._reasoning_fields(quirks)
        if completion.block or request.is_warm_up:
            self._remember(quirks)
            return False
        is_shown = shows_reasoning(answer, completion)
        may_hide = not self.profile.is_embedded
        thinks = is_shown or (may_hide and hides_reasoning(answer, completion, token_limit(request, quirks)))
        step = _second_try(completion, request, quirks, thinks=thinks)
        signs: dict[Quirk, bool] = {
            "thinks": thinks,
            "shows_reasoning": is_shown,
            "opens_thinking": has_unopened_reasoning(completion.text),
        }
        quirks |= {quirk for quirk, is_seen in signs.items() if is_seen}
        self._remember(quirks)
        if step:
            quirks.add(step)
        elif completion.is_cut and not without_reasoning(completion.text).strip():
            raise ModelError(
                "The model reached its output limit while it was still reasoning. "
                f"Turn its reasoning down in {self.server.extra_body_setting}, or use another model.",
                "unusable",
            )
        return step is not None

    async def _recover(
        self, fault: Fault, retry_after: float, request: Request, quirks: set[Quirk], waits: list[float]
    ) -> None:
        """Adds a quirk or uses up a wait. Raises if neither can help."""
        if quirk := self._diagnose(fault, request, quirks):
            if quirk in FORMAT_QUIRKS:  # so the stream may not have been at fault
                quirks -= STREAM_QUIRKS - self._quirks
            quirks.add(quirk)
        elif fault.is_transient and waits and retry_after <= MAX_WAIT_SECONDS:
            await self._sleep(max(retry_after, waits.pop(0) * random.uniform(0.7, 1.3)))
            # A relay may report a field that its provider refused as a failure of its own.
            if fault.status == 500 and not waits and self._is_reasoning_untried(quirks):
                quirks.add(thinking.fewer_fields(quirks))
        else:
            raise fault.as_error(self.server)

    def _diagnose(self, fault: Fault, request: Request, quirks: Set[Quirk]) -> Quirk | None:
        """The quirk to allow for next. Raises when only a different prompt can help."""
        has_pictures = any(message.pictures for message in request.messages)
        # Some servers count the room left for thinking against the context.
        if (fault.is_overflow or fault.rejects_limit) and (quirk := _lower_limit(request, quirks)):
            return quirk
        if fault.is_overflow:
            if not has_pictures:
                self._lower_assumed_context(count_prompt(request.messages) + request.max_tokens)
            raise ContextOverflowError("The prompt is too long for the model. Lower MOODRING_CONTEXT_TOKENS.")
        if has_pictures and fault.rejects_pictures:
            self.profile = replace(self.profile, can_see=self._force_vision)
        elif quirk := self._named_quirk(fault, request, quirks):
            return quirk
        elif not fault.is_bad_request:
            return None
        if has_pictures:
            raise PicturesRefusedError(
                "The model refused a picture. If it cannot see, set MOODRING_VISION=false."
            )
        # The likeliest causes of an unexplained rejection, in order.
        guess = thinking.simpler_reasoning(quirks) if self._is_reasoning_untried(quirks) else None
        return guess or simpler_stream(request, quirks) or simpler_format(request, quirks)

    def _named_quirk(self, fault: Fault, request: Request, quirks: Set[Quirk]) -> Quirk | None:
        text = fault.text
        if thinking.is_in_name(name := self.profile.name.lower()):
            text = text.replace(name, "")
        # A chat template that refuses a level of reasoning makes llama.cpp answer 500.
        may_be_reasoning = self._sets_reasoning and (
            fault.is_bad_request or fault.status == 500 or "reasoning_effort" in text
        )
        return (
            (thinking.named_switch_quirk(text, quirks) if may_be_reasoning else None)
            or (named_stream_quirk(text, request, quirks) if fault.is_bad_request else None)
            or named_quirk(text, request, quirks)
            or (thinking.named_reasoning_quirk(text, quirks) if may_be_reasoning else None)
        )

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
        if learned := quirks - self._quirks - PASSING_QUIRKS:
            log.info("Adapted to the model server: %s", ", ".join(sorted(learned)))
            self._quirks |= learned


def _second_try(
    completion: Completion, request: Request, quirks: Set[Quirk], *, thinks: bool
) -> Quirk | None:
    """What to change for an answer that is of no use, or None to take it as it is."""
    if completion.is_stopped:
        return None
    text, is_json = without_reasoning(completion.text).strip(), request.schema is not None
    if thinks and (completion.is_cut or not text):
        # A reply that ran past its own length would only run further.
        is_short = is_json or not thinking.room(quirks) or count_tokens(text) < request.max_tokens // 2
        return thinking.more_room(quirks) if is_short else None
    if is_json and completion.is_cut and quirks.isdisjoint({"wordy", "cramped"}):
        return "wordy"
    # DeepSeek's JSON mode sometimes writes only spaces.
    in_json_mode = is_json and "no_json_schema" in quirks and "no_json_object" not in quirks
    return "blank_json" if in_json_mode and not text and "blank_json" not in quirks else None


def _lower_limit(request: Request, quirks: Set[Quirk]) -> Quirk | None:
    is_wordy = token_limit(request, {*quirks, "cramped"}) < token_limit(request, quirks)
    return thinking.less_room(quirks) or ("cramped" if is_wordy else None)
