"""Separate a model's answer from the thinking that came with it."""

import re

_TAG = r"(?:think|thinking|thought|reasoning|seed:think)"
# A server that drops gpt-oss's special tokens leaves its channels' names: "analysisHm.assistantfinalHello."
_BARE_CHANNEL = r"\A\s?(?-i:(?:assistant)?analysis(?=[A-Z\u3400-\u9fff]))"
_OPEN = (
    rf"(?:(?<!`)<{_TAG}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>"
    rf"|<\|channel\|?>(?:analysis|thought)|{_BARE_CHANNEL})"
)
_CLOSE = (
    rf"(?:</{_TAG}>(?!`(?!``))|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>"
    rf"|<\|channel\|>final<\|message\|>|<channel\|>|assistantfinal)"
)
_BLOCK = re.compile(rf"{_OPEN}.*?(?:{_CLOSE}|\Z)", re.IGNORECASE | re.DOTALL)
_STRAY_CLOSE = re.compile(_CLOSE, re.IGNORECASE)
_OPENING = re.compile(_OPEN, re.IGNORECASE)
_HALF_A_TAG = re.compile(r"(?:<\|channel\|?>\w*)?(?:<[/|]?[a-z:|]{0,16}|\[/?[a-z]{0,5})?\Z", re.IGNORECASE)
_LONGEST_TAG = 50
_THINKS_ALOUD = re.compile(r"\bthe user\b|\AWe (?:need|have) to (?:answer|respond|reply)|用户", re.IGNORECASE)
_OPENING_WORDS = 60
"""In characters."""


def without_reasoning(text: str) -> str:
    """A block may lack its end, when it was cut, or its start, when the template supplied that."""
    return _STRAY_CLOSE.split(_BLOCK.sub("", text))[-1]


def has_reasoning(text: str) -> bool:
    return bool(_OPENING.search(text) or _STRAY_CLOSE.search(text))


def has_unopened_reasoning(text: str) -> bool:
    return bool(_STRAY_CLOSE.search(_BLOCK.sub("", text)))


def sounds_like_reasoning(text: str) -> bool:
    """A persona speaks to the person. Reasoning opens by speaking of them."""
    return bool(_THINKS_ALOUD.search(text.lstrip()[:_OPENING_WORDS]))


class ReasoningFilter:
    """`without_reasoning` for text that is still arriving. What may be the start of a tag is held back."""

    def __init__(self, *, opens_thinking: bool = False) -> None:
        self._answer = ""
        self._thought = ""
        self._is_thinking = opens_thinking

    def expect_no_reasoning(self) -> None:
        """The server sends it in a field of its own."""
        if not self._thought:
            self._is_thinking = False

    def add(self, piece: str) -> str:
        """The answer so far."""
        while piece:
            piece = self._think(piece) if self._is_thinking else self._say(piece)
        half = _HALF_A_TAG.search(self._answer, max(len(self._answer) - _LONGEST_TAG, 0))
        return self._answer[: half.start()] if half else self._answer

    def _think(self, piece: str) -> str:
        """Returns what follows the reasoning, if it ends in this piece."""
        self._thought = self._thought[-_LONGEST_TAG:] + piece
        if not (close := _STRAY_CLOSE.search(self._thought)):
            return ""
        rest, self._thought, self._is_thinking = self._thought[close.end() :], "", False
        return rest

    def _say(self, piece: str) -> str:
        """Returns what follows a tag, if this piece completes one."""
        start, text = max(len(self._answer) - _LONGEST_TAG, 0), self._answer + piece
        opening, close = _OPENING.search(text, start), _STRAY_CLOSE.search(text, start)
        if opening and not (close and close.start() < opening.start()):
            self._answer, self._is_thinking = text[: opening.start()], True
            return text[opening.end() :]
        self._answer = "" if close else text
        return text[close.end() :] if close else ""
