"""Builds a request body that works round an OpenAI-compatible server's quirks."""

import base64
import re
from collections.abc import Mapping, Sequence, Set
from typing import Any

from bot.models.base import ChatMessage, Request
from bot.models.hosted.quirks import Quirk
from bot.models.hosted.thinking import room

WORDY_FACTOR = 4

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
_DEMANDS_STREAM = re.compile(
    r"only.{0,20}\bstream|non.?stream|\bstream\w*\W{0,3}(must|is required|required|only)"
    r"|(must|enable).{0,20}\bstream|not support http call|流式"
)
_OPENS_THINKING = re.compile(r"\br1\b|qwq|think|reason", re.IGNORECASE)
"""Models whose chat template may write the opening tag for them."""


def request_body(model: str, request: Request, quirks: Set[Quirk]) -> dict[str, Any]:
    limit = "max_completion_tokens" if "no_max_tokens" in quirks else "max_tokens"
    body: dict[str, Any] = {
        "model": model,
        "messages": [_message_body(each) for each in _alternate(request.messages, "no_system" in quirks)],
        limit: token_limit(request, quirks),
    }
    if "no_temperature" not in quirks:
        body["temperature"] = request.temperature
    if request.schema is not None and "no_json_schema" not in quirks:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.schema is not None and quirks.isdisjoint({"no_json_object", "blank_json"}):
        body["response_format"] = {"type": "json_object"}
    if _streams(request, quirks):
        body["stream"] = True
        if "no_stream_options" not in quirks:
            body["stream_options"] = {"include_usage": True}
    return body


def with_extras(body: dict[str, Any], extras: Mapping[str, Any]) -> dict[str, Any]:
    """An extra field replaces ours, and a null removes it."""
    body = {name: value for name, value in (body | dict(extras)).items() if value is not None}
    if not body.get("stream"):
        body.pop("stream_options", None)
    return body


def token_limit(request: Request, quirks: Set[Quirk]) -> int:
    is_wordy = request.schema is not None and "wordy" in quirks and "cramped" not in quirks
    return request.max_tokens * (WORDY_FACTOR if is_wordy else 1) + room(quirks)


def may_open_thinking(model: str, quirks: Set[Quirk]) -> bool:
    """Whether an answer may begin with reasoning that only a closing tag gives away."""
    return "opens_thinking" in quirks or bool(_OPENS_THINKING.search(model))


def named_stream_quirk(text: str, request: Request, known: Set[Quirk]) -> Quirk | None:
    if not _streams(request, known):
        return "only_stream" if _DEMANDS_STREAM.search(text) else None
    if _ABOUT_STREAM_OPTIONS.search(text):
        return simpler_stream(request, known)
    return simpler_stream(request, known | {"no_stream_options"}) if _ABOUT_STREAM.search(text) else None


def simpler_stream(request: Request, known: Set[Quirk]) -> Quirk | None:
    """The next step down from a stream with a token count, to a bare stream, to none."""
    if not _streams(request, known):
        return None
    if "no_stream_options" not in known:
        return "no_stream_options"
    if "only_stream" in known:
        return None
    return "no_stream" if request.schema is None else "no_json_stream"  # some refuse only to stream JSON


def _streams(request: Request, quirks: Set[Quirk]) -> bool:
    is_refused = "no_stream" in quirks or (request.schema is not None and "no_json_stream" in quirks)
    return "only_stream" in quirks or (request.on_text is not None and not is_refused)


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
