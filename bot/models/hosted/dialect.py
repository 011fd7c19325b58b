"""Builds a request body that works round an OpenAI-compatible server's quirks."""

import base64
import re
from collections.abc import Sequence, Set
from typing import Any, Literal

from bot.models.base import ChatMessage, Request

Quirk = Literal[
    "no_json_schema",
    "no_json_object",
    "no_max_tokens",
    "no_temperature",
    "no_system",
    "thinks",
    "cramped",
    "opens_thinking",
    "no_stream_options",
    "no_json_stream",
    "no_stream",
]
FORMAT_QUIRKS: frozenset[Quirk] = frozenset({"no_json_schema", "no_json_object"})
STREAM_QUIRKS: frozenset[Quirk] = frozenset({"no_stream_options", "no_json_stream", "no_stream"})

THINKING_TOKENS = 4000
CRAMPED_THINKING_TOKENS = 1000

_QUIRK_PATTERNS: dict[Quirk, re.Pattern[str]] = {
    "no_max_tokens": re.compile(
        r"max_completion_tokens|(unsupported|unknown|unrecognized)\b.{0,40}max_tokens"
    ),
    "no_temperature": re.compile(r"temperature"),
    "no_system": re.compile(
        r"\bsystem\W{1,3}(role|message|prompt|instr)|\brole.{0,60}system|developer instr|alternate"
    ),
}
_ABOUT_FORMAT = re.compile(r"response.?format|json.?(schema|object|mode)|structured.output|grammar")
_ABOUT_STREAM_OPTIONS = re.compile(r"stream.?options|include.?usage")
_ABOUT_STREAM = re.compile(r"\bstream")
_OPENS_THINKING = re.compile(r"\br1\b|qwq|think|reason", re.IGNORECASE)
"""Models whose chat template may write the opening tag for them."""


def request_body(model: str, request: Request, quirks: Set[Quirk]) -> dict[str, Any]:
    limit = "max_completion_tokens" if "no_max_tokens" in quirks else "max_tokens"
    thinking = CRAMPED_THINKING_TOKENS if "cramped" in quirks else THINKING_TOKENS
    body: dict[str, Any] = {
        "model": model,
        "messages": [_message_body(each) for each in _alternate(request.messages, "no_system" in quirks)],
        limit: request.max_tokens + (thinking if "thinks" in quirks else 0),
    }
    if "no_temperature" not in quirks:
        body["temperature"] = request.temperature
    if request.schema is not None and "no_json_schema" not in quirks:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.schema is not None and "no_json_object" not in quirks:
        body["response_format"] = {"type": "json_object"}
    if _streams(request, quirks):
        body["stream"] = True
        if "no_stream_options" not in quirks:
            body["stream_options"] = {"include_usage": True}
    return body


def may_open_thinking(model: str, quirks: Set[Quirk]) -> bool:
    """Whether an answer may begin with reasoning that only a closing tag gives away."""
    return "opens_thinking" in quirks or bool(_OPENS_THINKING.search(model))


def named_stream_quirk(text: str, request: Request, known: Set[Quirk]) -> Quirk | None:
    if _ABOUT_STREAM_OPTIONS.search(text):
        return simpler_stream(request, known)
    return simpler_stream(request, known | {"no_stream_options"}) if _ABOUT_STREAM.search(text) else None


def simpler_stream(request: Request, known: Set[Quirk]) -> Quirk | None:
    """The next step down from a stream with a token count, to a bare stream, to none."""
    if not _streams(request, known):
        return None
    if "no_stream_options" not in known:
        return "no_stream_options"
    return "no_stream" if request.schema is None else "no_json_stream"  # some refuse only to stream JSON


def _streams(request: Request, quirks: Set[Quirk]) -> bool:
    is_refused = "no_stream" in quirks or (request.schema is not None and "no_json_stream" in quirks)
    return request.on_text is not None and not is_refused


def named_quirk(text: str, request: Request, known: Set[Quirk]) -> Quirk | None:
    """The new quirk that a server's error text points to."""
    for quirk, pattern in _QUIRK_PATTERNS.items():
        if quirk not in known and pattern.search(text):
            return quirk
    return simpler_format(request, known) if _ABOUT_FORMAT.search(text) else None


def simpler_format(request: Request, known: Set[Quirk]) -> Quirk | None:
    """The next step down from a schema, to any JSON, to the prompt alone."""
    if request.schema is None or "no_json_object" in known:
        return None
    return "no_json_object" if "no_json_schema" in known else "no_json_schema"


def _alternate(messages: Sequence[ChatMessage], without_system: bool) -> list[ChatMessage]:
    """Many chat templates want one system message, then alternating roles, user first."""
    merged: list[ChatMessage] = []
    for message in messages:
        role = "user" if message.role == "system" and (merged or without_system) else message.role
        if role == "assistant" and (not merged or merged[-1].role == "system"):
            merged.append(ChatMessage("user", "…"))
        if merged and merged[-1].role == role:
            last = merged.pop()
            merged.append(
                ChatMessage(role, f"{last.text}\n\n{message.text}", last.pictures + message.pictures)
            )
        else:
            merged.append(ChatMessage(role, message.text, message.pictures))
    return merged


def _message_body(message: ChatMessage) -> dict[str, Any]:
    if not message.pictures:
        return {"role": message.role, "content": message.text}
    parts: list[dict[str, Any]] = [
        {
            "type": "image_url",
            "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"},
        }
        for jpeg in message.pictures
    ]
    return {"role": message.role, "content": [*parts, {"type": "text", "text": message.text}]}
