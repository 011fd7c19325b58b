"""Read what a server sent back. Its error text may hold a key or a user's words, so it is never repeated."""

import re
from dataclasses import dataclass
from typing import Any

from bot.models.base import Completion, Request
from bot.models.hosted.endpoint import Answer, Server
from bot.models.tokens import count_prompt, count_tokens
from personas.text import encodable

STOPPED = "stopped by the caller"
"""In place of a `finish_reason`."""

_OVERFLOW = re.compile(
    r"context.?(length|size|window|limit)|maximum context|too many (input )?tokens|reduce the length"
    r"|(prompt|input|request) (is )?too (long|large)|token count.{0,40}exceeds"
)
_OUT_OF_CREDIT = re.compile(r"insufficient.(quota|balance|credit)|credit balance")
_BAD_KEY = re.compile(r"(invalid|incorrect).api.?key|api.?key.(not valid|invalid)")
_BAD_MODEL = re.compile(r"model.not.(found|exist)|(invalid|unknown|not a valid) model")
_FILTERED = re.compile(r"content.?(filter|policy|management|exists risk)|data.?inspection")
_EVENT = re.compile(r"^data: ?\{", re.MULTILINE)
_NO_VISION = re.compile(
    r"(image|vision|multi.?modal).{0,80}(not |only |un)(support|allowed|enabled)|mmproj|must be a string"
    r"|(\bsupport |not a |unknown variant).{0,60}(image|vision|multi.?modal)"
)


@dataclass(frozen=True)
class Fault:
    status: int
    text: str
    """The server's error in lower case, only for matching."""

    @property
    def is_overflow(self) -> bool:
        return self.status == 413 or (self.status != 429 and bool(_OVERFLOW.search(self.text)))

    @property
    def is_filtered(self) -> bool:
        return self.status == 400 and bool(_FILTERED.search(self.text))

    @property
    def is_mislabelled_stream(self) -> bool:
        """Events came under another content type, so they were not read as events."""
        return self.status == 200 and bool(_EVENT.search(self.text))

    @property
    def rejects_pictures(self) -> bool:
        return bool(_NO_VISION.search(self.text))

    @property
    def is_bad_request(self) -> bool:
        return self.status in (400, 415, 422) and not (
            self._is_bad_key or self._is_bad_model or self._is_unpaid
        )

    @property
    def is_transient(self) -> bool:
        return (self.status in (0, 200, 408, 409, 429) or self.status >= 500) and not self._is_unpaid

    @property
    def _is_bad_key(self) -> bool:
        return self.status in (401, 403) or bool(_BAD_KEY.search(self.text))

    @property
    def _is_bad_model(self) -> bool:
        return self.status == 404 or bool(_BAD_MODEL.search(self.text))

    @property
    def _is_unpaid(self) -> bool:
        return self.status == 402 or bool(_OUT_OF_CREDIT.search(self.text))

    def explain(self, server: Server) -> str:
        if self.status == 0:
            return f"Cannot reach the model server. Check that it is running, and check {server.url_setting}."
        if self.status == 200:
            return (
                "The model server's answer was not what the OpenAI API sends. "
                f"Check {server.url_setting}, which usually ends in /v1."
            )
        if self._is_unpaid:
            cause, fix = "says that the account is out of credit", "Top it up with the provider"
        elif self._is_bad_key:
            cause, fix = "refused the key", f"Check {server.key_setting}"
        elif self._is_bad_model:
            cause = "has no such model or route"
            fix = f"Check {server.model_setting}, and {server.url_setting}, which usually ends in /v1"
        elif self.status == 429:
            cause, fix = "is limiting requests", "Wait, or ask the provider for a higher limit"
        elif self.is_transient:
            cause, fix = "failed", "Try again later, or look at its log"
        else:
            cause, fix = "rejected the request", f"Check that {server.model_setting} is a chat model"
        return f"The model server {cause} (HTTP {self.status}). {fix}."


def fault_in(answer: Answer) -> Fault:
    error = dig(answer.body, "error") or dig(answer.body, "choices", 0, "error")
    code = dig(error, "code")
    # Some gateways send 200 first, and put the real status in the body.
    status = code if answer.status == 200 and isinstance(code, int) and 400 <= code < 600 else answer.status
    return Fault(status, str(error or answer.body or "")[:4000].lower())


def completion_in(answer: Answer, request: Request) -> Completion | None:
    """None when the answer is a fault."""
    message = dig(answer.body, "choices", 0, "message")
    ending = dig(answer.body, "choices", 0, "finish_reason")
    if answer.status != 200 or ending == "error":
        return None
    if not isinstance(message, dict) and ending != "content_filter":
        return None
    text = "" if ending == "content_filter" or message.get("refusal") else text_of(message.get("content"))
    # Estimated if the server reports no usage, so that the daily limit still applies.
    tokens = _tokens_in(answer.body) or estimate_tokens(request, text + text_of(dig(message, "reasoning")))
    return Completion(text, tokens, is_cut=ending == "length", is_stopped=ending == STOPPED)


def estimate_tokens(request: Request, written: str) -> int:
    return count_prompt(request.messages) + count_tokens(written)


def shows_thinking(answer: Answer, completion: Completion) -> bool:
    """Whether the model spends part of its token limit on reasoning."""
    message = dig(answer.body, "choices", 0, "message")
    return bool(
        dig(answer.body, "usage", "completion_tokens_details", "reasoning_tokens")
        or dig(message, "reasoning_content")
        or dig(message, "reasoning")
        or (completion.is_cut and (not completion.text.strip() or "think>" in completion.text))
    )


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(text_of(dig(part, "text")) for part in content if dig(part, "type") == "text")
    return encodable(content) if isinstance(content, str) else ""


def _tokens_in(body: Any) -> int:
    def count(name: str) -> int:
        value = dig(body, "usage", name)
        return value if isinstance(value, int) and value > 0 else 0

    return count("total_tokens") or count("prompt_tokens") + count("completion_tokens")


def dig(value: Any, *path: str | int) -> Any:
    """What is at this path in parsed JSON, or None."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value
