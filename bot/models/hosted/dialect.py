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
]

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
    return body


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
