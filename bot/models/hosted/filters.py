"""Tells a provider's content filter from its other refusals."""

import re
from typing import Any

from bot.models.base import Block

_ENDING = re.compile(r"content.?filter|safety|prohibited.content|blocklist|spii|sensitive|refusal", re.I)
_ERROR = re.compile(
    r"content.?(filter|policy|management|moderation|exists risk)|data.?inspection|prohibited.content"
    r"|(input|prompt|content|message|request).{0,20}flagged|flagged.input|inappropriate content"
    r"|content violates"  # xAI
    r"|sensitive content|敏感内容"  # GLM
    r"|prompt.blocked|block.?reason|blocked by gemini"  # relays to Gemini
)
_STATUSES = (200, 400, 403, 422, 451, 500)
# OpenRouter lists its reasons. Azure lists every category, each with whether it blocked.
_SELF_HARM = re.compile(r"'reasons': \[[^\]]*(self.?harm|suicid)|'self_harm': \{[^}]*'filtered': true")


def block_in_choice(choice: Any) -> Block | None:
    """Gemini adds the cause to the reason, as in `content_filter: PROHIBITED_CONTENT`."""
    if not isinstance(choice, dict):
        return None
    message = choice.get("message")
    endings = (choice.get("finish_reason"), choice.get("native_finish_reason"))
    if any(_ENDING.match(str(each)) for each in endings) or (
        isinstance(message, dict) and message.get("refusal")
    ):
        return _kind(str(choice.get("content_filter_results")).lower())
    return None


def block_in_error(status: int, text: str) -> Block | None:
    """`text` is in lower case."""
    return _kind(text) if status in _STATUSES and _ERROR.search(text) else None


def _kind(details: str) -> Block:
    return "self_harm" if _SELF_HARM.search(details) else "other"
