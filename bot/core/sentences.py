"""Where sentences end, in any script."""

from itertools import pairwise

import regex

_CLOSERS = r"""[\p{Pe}\p{Pf}"'*_~]*+"""
# A Latin full stop also sits in numbers, addresses, titles and list markers, so it needs more evidence.
_END = regex.compile(
    r"(?<!\b(?:Mr|Mrs|Ms|Dr|St|vs|e\.g|i\.e)|^ *\d{1,2}(?=\.))"
    rf"(?<![.!?…])[.!?…]++{_CLOSERS}(?=\s|\Z|[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\p{{Emoji_Presentation}}])"
    rf"|[\p{{Sentence_Terminal}}།--[.!?]]++{_CLOSERS}"
    r"|(?<=[^\s:：])(?= *\n)",
    regex.V1 | regex.MULTILINE,
)


def split_sentences(text: str) -> list[str]:
    """Joined again, the pieces are the text."""
    ends = [0, *(match.end() for match in _END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(ends) if start < end]


def cut_to(text: str, limit: int) -> str:
    """At the last sentence end that fits. Without one, between words, or at least between letters."""
    if len(text) <= limit:
        return text
    if end := _last_end(text, limit):
        return text[:end].rstrip()
    kept = "".join(regex.findall(r"\X", text[:limit])[:-1])
    if (space := kept.rfind(" ")) > limit // 2:
        kept = kept[:space]
    return kept.rstrip(" ,;:，、") + "…"


def without_unfinished(text: str) -> str:
    """Drop the half sentence that a token limit left."""
    end = _last_end(text, len(text))
    return text[:end] if end else text + "…"


def settled_end(text: str, known: int = 0) -> int:
    """In text that is still growing, the last sentence end that more text cannot move. `known` is one."""
    return max(
        (end for match in _END.finditer(text, known) if (end := match.end()) < len(text)), default=known
    )


def _last_end(text: str, limit: int) -> int:
    return max((match.end() for match in _END.finditer(text[: limit + 2]) if match.end() <= limit), default=0)
