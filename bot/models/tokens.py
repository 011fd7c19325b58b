"""Token counts without a tokenizer. They err on the high side, since an overflow costs a second call."""

from collections.abc import Iterable, Sequence

from bot.models.base import ChatMessage

BYTES_PER_TOKEN = 3.5
MESSAGE_TOKENS = 5
PICTURE_TOKENS = 300


def count_tokens(text: str) -> int:
    """About 3.5 letters of English to a token, and 1.4 tokens to a Chinese character."""
    extra_bytes = len(text.encode()) - len(text)
    return int((len(text) + 2 * extra_bytes) / BYTES_PER_TOKEN) + 1


def count_prompt(messages: Iterable[ChatMessage]) -> int:
    return sum(
        count_tokens(message.text) + MESSAGE_TOKENS + PICTURE_TOKENS * len(message.pictures)
        for message in messages
    )


def shorten(text: str, tokens: int) -> str:
    """Drop the middle of what is too long. People tend to put the point first or last."""
    size = len(text)
    kept = text
    while size and (count := count_tokens(kept)) > tokens:
        size = max(min(size * tokens // count, size - 4), 0)
        tail = size // 3
        kept = f"{text[: size - tail]} … {text[len(text) - tail :]}" if size else ""
    return kept


def shares(sizes: Sequence[int], total: int) -> list[int]:
    """Small parts stay whole, and large ones get equal shares of the rest."""
    given = list(sizes)
    for done, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        given[index] = min(sizes[index], total // (len(sizes) - done))
        total -= given[index]
    return given
