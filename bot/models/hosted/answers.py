"""Read what a server sent back. Its error text may hold a key or a user's words, so it is never repeated."""

import json
import re
from dataclasses import dataclass
from typing import Any

from bot.core.faults import ModelFault
from bot.models.base import Block, Completion, ModelError, Request
from bot.models.hosted.endpoint import Answer, Server
from bot.models.hosted.filters import block_in_choice, block_in_error
from bot.models.reasoning import has_reasoning
from bot.models.tokens import count_prompt, count_tokens
from bot.models.wrappers import text_of_parts, without_part_list
from personas.text import encodable

STOPPED = "stopped by the caller"
"""In place of a `finish_reason`."""

_QUOTED_REQUEST = re.compile(r"""['"]input['"]: ?[{\[].*""", re.DOTALL)
"""A server built on pydantic quotes the request in its error, and with it the name of every field."""
_OVERFLOW = re.compile(
    r"context.?(length|size|window|limit)|maximum context|too many (input )?tokens|reduce the length"
    r"|(prompt|input|request) (is )?too (long|large)|token count.{0,40}exceeds"
)
_OUT_OF_CREDIT = re.compile(r"insufficient.(quota|balance|credit)|credit balance")
_BAD_KEY = re.compile(r"(invalid|incorrect).api.?key|api.?key.(not valid|invalid)")
_BAD_MODEL = re.compile(r"model.not.(found|exist)|(invalid|unknown|not a valid) model")
_OUTPUT_SPENT = re.compile(r"output (token )?limit (was |has been |is )?reached|higher max.(\w+.)?tokens")
_LIMIT_TOO_HIGH = re.compile(
    r"max.(\w+.)?tokens.{0,60}(too (large|high|big)|less than|at most|exceed|range|<=|maximum)"
    r"|range of max.tokens"
)
_NO_VISION = re.compile(
    r"(image|vision|multi.?modal).{0,80}(not |only |un)(support|allowed|enabled)|mmproj|must be a string"
    r"|(\bsupport |not a |unknown variant).{0,60}(image|vision|multi.?modal)"
)


@dataclass(frozen=True)
class Fault:
    status: int
    text: str
    """The server's error in lower case, only for matching."""
    block: Block | None = None

    @property
    def is_overflow(self) -> bool:
        return self.status == 413 or (self.status != 429 and bool(_OVERFLOW.search(self.text)))

    @property
    def is_output_spent(self) -> bool:
        """OpenAI's answer when reasoning has used the whole limit, in place of an empty message."""
        return self.status in (200, 400) and bool(_OUTPUT_SPENT.search(self.text))

    @property
    def rejects_limit(self) -> bool:
        return self.is_bad_request and bool(_LIMIT_TOO_HIGH.search(self.text))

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

    @property
    def code(self) -> ModelFault:
        signs: dict[ModelFault, bool] = {
            "unreachable": self.status == 0,
            "filtered": bool(self.block),
            "bad_answer": self.status == 200,
            "out_of_credit": self._is_unpaid,
            "key_refused": self._is_bad_key,
            "no_such_model": self._is_bad_model,
            "provider_limit": self.status == 429,
            "loading": self.status == 503 and "loading" in self.text,
            "server_error": self.is_transient,
        }
        return next((code for code, is_seen in signs.items() if is_seen), "rejected")

    def as_error(self, server: Server) -> ModelError:
        return ModelError(self.explain(server), self.code)

    def explain(self, server: Server) -> str:
        match self.code:
            case "unreachable":
                fix = f"Check that it is running, and check {server.url_setting}"
                return f"Cannot reach the model server. {fix}."
            case "filtered":
                return "The provider's content filter blocked the request."
            case "bad_answer":
                return (
                    "The model server's answer was not what the OpenAI API sends. "
                    f"Check {server.url_setting}, which usually ends in /v1."
                )
            case "out_of_credit":
                cause, fix = "says that the account is out of credit", "Top it up with the provider"
            case "key_refused":
                cause, fix = "refused the key", f"Check {server.key_setting}"
            case "no_such_model":
                cause = "has no such model or route"
                fix = f"Check {server.model_setting}, and {server.url_setting}, which usually ends in /v1"
            case "provider_limit":
                cause, fix = "is limiting requests", "Wait, or ask the provider for a higher limit"
            case "loading" | "server_error":
                cause, fix = "failed", "Try again later, or look at its log"
            case _:
                cause, fix = "rejected the request", f"Check that {server.model_setting} is a chat model"
                if server.extra_body:
                    fix += f", and that it takes the fields in {server.extra_body_setting}"
        return f"The model server {cause} (HTTP {self.status}). {fix}."


def fault_in(answer: Answer) -> Fault:
    body = answer.body  # Gemini puts its error in a list
    error = dig(body, "error") or dig(body, 0, "error") or dig(body, "choices", 0, "error")
    code = dig(error, "code")
    # Some gateways send 200 first, and put the real status in the body.
    status = code if answer.status == 200 and isinstance(code, int) and 400 <= code < 600 else answer.status
    text = _QUOTED_REQUEST.sub("", str(error or body or "")[:4000].lower())
    # A firewall's web page may speak of a content filter too, so only an API's own error counts.
    is_from_api = error or (isinstance(body, dict) and (status != 200 or "promptFeedback" in body))
    return Fault(status, text, block_in_error(status, text) if is_from_api else None)


def completion_in(answer: Answer, request: Request) -> Completion | None:
    """None when the answer is a fault."""
    choice = dig(answer.body, "choices", 0)
    message, ending, block = dig(choice, "message"), dig(choice, "finish_reason"), block_in_choice(choice)
    if answer.status != 200 or (not block and (ending == "error" or not isinstance(message, dict))):
        return None
    written, reasoning = text_of(dig(message, "content")), reasoning_in(message)
    text = "" if block else encodable(without_part_list(written))
    # LM Studio can apply the schema to the reasoning, and then sends the answer there.
    if request.schema is not None and not block and not text.strip() and _follows(request, reasoning):
        text = reasoning
    # Estimated if the server reports no usage, so that the daily limit still applies.
    tokens = _tokens_in(answer.body) or estimate_tokens(request, written + reasoning)
    return Completion(text, tokens, is_cut=ending == "length", is_stopped=ending == STOPPED, block=block)


def estimate_tokens(request: Request, written: str) -> int:
    return count_prompt(request.messages) + count_tokens(written)


def shows_reasoning(answer: Answer, completion: Completion) -> bool:
    return bool(reasoning_in(dig(answer.body, "choices", 0, "message"))) or has_reasoning(completion.text)


def hides_reasoning(answer: Answer, completion: Completion, limit: int) -> bool:
    """Whether tokens went on something that is not in the answer. `limit` is the request's."""
    body, visible = answer.body, count_tokens(completion.text)
    prompt, written = _count(body, "prompt_tokens"), _count(body, "completion_tokens")
    return bool(
        _count(body, "completion_tokens_details", "reasoning_tokens")
        # Gemini counts it only in the total.
        or (prompt and _count(body, "total_tokens") > prompt + written)
        or (completion.is_cut and (not completion.text.strip() or 4 * visible < (written or limit)))
    )


def reasoning_in(message: Any) -> str:
    return text_of(dig(message, "reasoning_content") or dig(message, "reasoning"))


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return encodable(text_of_parts(content))
    return encodable(content) if isinstance(content, str) else ""


def _follows(request: Request, text: str) -> bool:
    """Whether it is a JSON object with every field that the schema requires."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return False
    return isinstance(found, dict) and all(name in found for name in dig(request.schema, "required") or ())


def _tokens_in(body: Any) -> int:
    return _count(body, "total_tokens") or _count(body, "prompt_tokens") + _count(body, "completion_tokens")


def _count(body: Any, *path: str) -> int:
    value = dig(body, "usage", *path)
    return value if isinstance(value, int) and value > 0 else 0


def dig(value: Any, *path: str | int) -> Any:
    """What is at this path in parsed JSON, or None."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value
