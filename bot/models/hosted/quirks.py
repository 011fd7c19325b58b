"""The ways in which OpenAI-compatible servers differ, and what is done about each."""

from collections.abc import Set
from typing import Literal

Quirk = Literal[
    "no_json_schema",
    "no_json_object",
    "blank_json",
    "wordy",
    "no_max_tokens",
    "no_temperature",
    "no_system",
    "no_effort_none",
    "no_effort_minimal",
    "no_effort",
    "effort_in_doubt",
    "shows_reasoning",
    "wants_enable_thinking",
    "no_switches",
    "thinks",
    "thinks_long",
    "capped",
    "cramped",
    "opens_thinking",
    "no_stream_options",
    "no_json_stream",
    "no_stream",
    "only_stream",
]
FORMAT_QUIRKS: frozenset[Quirk] = frozenset({"no_json_schema", "no_json_object"})
STREAM_QUIRKS: frozenset[Quirk] = frozenset({"no_stream_options", "no_json_stream", "no_stream"})
PASSING_QUIRKS: frozenset[Quirk] = frozenset({"blank_json"})
"""These hold for one call, and are not remembered."""

# Those of reasoning depend on each other, so `thinking.describe` words them.
_ADJUSTMENTS: dict[Quirk, str] = {
    "no_json_schema": "uses JSON mode in place of a schema",
    "no_json_object": "asks for JSON only in the prompt",
    "wordy": "gives readings more room",
    "no_max_tokens": "sends max_completion_tokens",
    "no_temperature": "leaves out temperature",
    "no_system": "puts the system prompt in the first user message",
    "opens_thinking": "waits for the end of reasoning that has no opening tag",
    "no_stream_options": "leaves out stream_options",
    "no_json_stream": "does not stream readings",
    "no_stream": "does not stream",
    "only_stream": "always streams",
}


def describe(quirks: Set[Quirk]) -> list[str]:
    """As phrases for the operator."""
    superseded = {"no_json_schema"} if "no_json_object" in quirks else set()
    return [phrase for quirk, phrase in _ADJUSTMENTS.items() if quirk in quirks - superseded]
