"""Has the model read a prompt's fixed start, and shows how far it has got."""

from collections.abc import Callable
from typing import Any

from bot.models.base import ModelError, Request
from bot.models.hosted.answers import dig, fault_in
from bot.models.hosted.dialect import request_body
from bot.models.hosted.endpoint import Endpoint
from bot.models.hosted.stream import Stream


class _Reading(Stream):
    def __init__(self, on_progress: Callable[[float], None]) -> None:
        super().__init__(None, opens_thinking=False)
        self._on_progress = on_progress

    def add(self, chunk: Any) -> bool:
        if total := dig(chunk, "prompt_progress", "total"):
            self._on_progress(dig(chunk, "prompt_progress", "processed") / total)
        return super().add(chunk)


async def read_ahead(
    endpoint: Endpoint, request: Request, slot: int, on_progress: Callable[[float], None]
) -> None:
    body = request_body(endpoint.server.model, request, set())
    body |= {"id_slot": slot, "stream": True, "return_progress": True}
    answer = await endpoint.ask("/chat/completions", body, _Reading(on_progress))
    if not dig(answer.body, "choices"):
        raise ModelError(fault_in(answer).explain(endpoint.server))
