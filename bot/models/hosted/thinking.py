"""Asks a thinking model for the least reasoning, and leaves room for what it does all the same."""

import re
from collections.abc import Mapping, Set
from typing import Any

from bot.models.hosted.quirks import Quirk

THINKING_TOKENS = 4000
LONG_THINKING_TOKENS = 12_000
CRAMPED_THINKING_TOKENS = 1000

_REFUSALS: dict[str, Quirk] = {"none": "no_effort_none", "minimal": "no_effort_minimal", "low": "no_effort"}
"""Each `reasoning_effort`, least first, and the quirk of a server that refuses it."""
_SWITCHES = {
    "enable_thinking": False,  # DashScope
    "thinking": {"type": "disabled"},  # DeepSeek, GLM and Kimi
    "chat_template_kwargs": {"enable_thinking": False},  # vLLM and llama.cpp
}
_OWN_SETTING = re.compile(r"reasoning(_effort)?|.*think.*")
_ABOUT_EFFORT = re.compile(r"reasoning|effort|think")
_ABOUT_SWITCHES = re.compile(r"thinking|chat.template")
_REFUSES_THE_FIELD = re.compile(
    r"(unrecognized|unknown|unsupported|unexpected|extra)[ _](request )?(arg|param|name|field|input|keyword)"
    r"|not support (the )?(param|thinking)|is unsupported|when reasoning.effort is set"
)


def quirks_in_name(model: str) -> set[Quirk]:
    """gpt-oss has no level below `low`. Ollama accepts `none` for it, and then uses `medium`."""
    return {"no_effort_none", "no_effort_minimal"} if "gpt-oss" in model.lower() else set()


def is_in_name(model: str) -> bool:
    """An error that quotes such a name need not be about reasoning."""
    return bool(_ABOUT_EFFORT.search(model))


def sets_reasoning(fields: Mapping[str, Any]) -> bool:
    """Whether the operator's fields say how to think. Ours might then contradict them."""
    return any(
        _OWN_SETTING.fullmatch(name) or (isinstance(value, dict) and sets_reasoning(value))
        for name, value in fields.items()
    )


def reasoning_fields(quirks: Set[Quirk]) -> dict[str, Any]:
    fields: dict[str, Any] = {"reasoning_effort": effort} if (effort := _effort(quirks)) else {}
    if "no_switches" in quirks:
        return fields
    if "wants_enable_thinking" in quirks:
        return fields | {"enable_thinking": False}
    # Each server knows one of these at most, and most ignore the others.
    return fields | _SWITCHES if "shows_reasoning" in quirks else fields


def room(quirks: Set[Quirk]) -> int:
    """The tokens added to the limit, which reasoning counts against."""
    if "thinks" not in quirks and _effort(quirks) in ("", "none"):
        return 0
    if "cramped" in quirks:
        return CRAMPED_THINKING_TOKENS
    return LONG_THINKING_TOKENS if "thinks_long" in quirks and "capped" not in quirks else THINKING_TOKENS


def more_room(quirks: Set[Quirk]) -> Quirk | None:
    step: Quirk = "thinks_long" if room(quirks) else "thinks"
    return step if room({*quirks, step}) > room(quirks) else None


def less_room(quirks: Set[Quirk]) -> Quirk | None:
    step: Quirk = "capped" if room(quirks) > THINKING_TOKENS else "cramped"
    return step if room({*quirks, step}) < room(quirks) else None


def named_switch_quirk(text: str, known: Set[Quirk]) -> Quirk | None:
    """DashScope demands `enable_thinking: false` for some models, and refuses it for others."""
    if "enable_thinking" not in text or "no_switches" in known:
        return None
    return "no_switches" if "enable_thinking" in reasoning_fields(known) else "wants_enable_thinking"


def named_reasoning_quirk(text: str, known: Set[Quirk]) -> Quirk | None:
    """The next step down, if a server's error is about reasoning."""
    if _has_switches(known) and "effort" not in text and _ABOUT_SWITCHES.search(text):
        return "no_switches"
    if not _ABOUT_EFFORT.search(text):
        return None
    if effort := _effort(known):
        return "no_effort" if _REFUSES_THE_FIELD.search(text) else _REFUSALS[effort]
    return "no_switches" if _has_switches(known) else None


def simpler_reasoning(known: Set[Quirk]) -> Quirk | None:
    """The next step down, after an error that names nothing."""
    if _has_switches(known):
        return "no_switches"
    if not (effort := _effort(known)):
        return None
    return _REFUSALS[effort] if "thinks" in known else "effort_in_doubt"


def fewer_fields(known: Set[Quirk]) -> Quirk:
    """For a last try, with no room to step down through the levels."""
    return "no_switches" if _has_switches(known) else "no_effort"


def describe(quirks: Set[Quirk], *, sends_fields: bool) -> list[str]:
    """As phrases for the operator. `reasoning_effort: none` is the default, and is not among them."""
    phrases = []
    if sends_fields and (effort := _effort(quirks)) != "none":
        phrases.append(f"asks for {effort} reasoning" if effort else "leaves out reasoning_effort")
    if sends_fields and _has_switches(quirks):
        phrases.append("asks to switch thinking off")
    if tokens := room(quirks):
        phrases.append(f"allows {tokens:,} more tokens for reasoning")
    return phrases


def _effort(quirks: Set[Quirk]) -> str:
    # A refusal that gave no reason is worth looking into only once the model is seen to think.
    if "no_effort" in quirks or ("effort_in_doubt" in quirks and "thinks" not in quirks):
        return ""
    return next(effort for effort, refusal in _REFUSALS.items() if refusal not in quirks)


def _has_switches(quirks: Set[Quirk]) -> bool:
    return "enable_thinking" in reasoning_fields(quirks)
