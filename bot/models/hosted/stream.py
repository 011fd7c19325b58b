"""Gathers a streamed answer into the shape of a plain one, so that both are read by the same code."""

from typing import Any

from bot.models.base import OnText
from bot.models.hosted.answers import STOPPED, dig, reasoning_in, text_of
from bot.models.reasoning import ReasoningFilter, sounds_like_reasoning


class Stream:
    """One attempt's chunks. `opens_thinking` is for a model whose reasoning has no opening tag.

    `begun` is the message that the model carries on from. llama.cpp repeats it only in a plain answer.
    A reply that `may_be_reasoning`, and opens as reasoning does, is held back until a closing tag or its end.
    """

    def __init__(
        self, on_text: OnText | None, *, opens_thinking: bool, may_be_reasoning: bool = False, begun: str = ""
    ) -> None:
        self._may_be_reasoning = may_be_reasoning and not opens_thinking
        self._begun = begun
        self._on_text = on_text
        self._filter = ReasoningFilter(opens_thinking=opens_thinking)
        self._answer = ""
        self._parts: dict[str, list[str]] = {"content": [], "reasoning": [], "refusal": []}
        self._ending: Any = None
        self._last_choice: dict[str, Any] = {}
        self._usage: Any = None
        self._error: Any = None

    @property
    def is_whole(self) -> bool:
        return bool(self._ending or self._error)

    @property
    def written(self) -> str:
        """All that the model has produced, its reasoning included."""
        return "".join(part for parts in self._parts.values() for part in parts)

    @property
    def body(self) -> dict[str, Any]:
        if self._error:
            return {"error": self._error}
        message = {name: "".join(parts) for name, parts in self._parts.items()}
        # Some servers count as they go, and that count is behind when the stream is stopped.
        usage = None if self._ending == STOPPED else self._usage
        choice = self._last_choice | {"message": message, "finish_reason": self._ending}
        return {"choices": [choice], "usage": usage}

    def add(self, chunk: Any) -> bool:
        """True to hang up."""
        if chunk == "[DONE]":
            self._ending = self._ending or "stop"
            return False
        choice = dig(chunk, "choices", 0)
        # A relay may send a whole answer as one event.
        delta = dig(choice, "delta") or (None if self.written else dig(choice, "message"))
        self._usage = dig(chunk, "usage") or self._usage
        self._ending = dig(choice, "finish_reason") or self._ending
        self._error = dig(chunk, "error") or dig(choice, "error")
        if dig(choice, "finish_reason"):
            self._last_choice = choice
        if reasoning := reasoning_in(delta):
            self._parts["reasoning"].append(reasoning)
            self._filter.expect_no_reasoning()
            self._may_be_reasoning = False
        if refusal := text_of(dig(delta, "refusal")):
            self._parts["refusal"].append(refusal)
        if piece := text_of(dig(delta, "content")):
            if not self._parts["content"]:
                piece = self._begun + piece.removeprefix(self._begun)
            self._parts["content"].append(piece)
            if not self.is_whole and self._wants_to_stop(piece):
                self._ending = STOPPED
        return bool(self._error) or self._ending == STOPPED

    def _wants_to_stop(self, piece: str) -> bool:
        if self._on_text is None or (answer := self._filter.add(piece)) == self._answer:
            return False
        if self._may_be_reasoning and sounds_like_reasoning(answer):
            self._filter, self._may_be_reasoning = ReasoningFilter(opens_thinking=True), False
            return False
        self._answer = answer
        return self._on_text(answer)
