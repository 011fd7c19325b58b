"""Separate a model's answer from the thinking that came with it."""

import re

_TAG = r"(?:think|thinking|thought|reasoning|seed:think)"
_OPEN = rf"(?:(?<!`)<{_TAG}>|\[THINK\]|<\|channel\|?>(?:analysis|thought))"
_CLOSE = rf"(?:</{_TAG}>(?!`(?!``))|\[/THINK\]|<\|channel\|>final<\|message\|>|<channel\|>)"
_BLOCK = re.compile(rf"{_OPEN}.*?(?:{_CLOSE}|\Z)", re.IGNORECASE | re.DOTALL)
_STRAY_CLOSE = re.compile(_CLOSE, re.IGNORECASE)


def without_reasoning(text: str) -> str:
    """A block may lack its end, when it was cut, or its start, when the template supplied that."""
    return _STRAY_CLOSE.split(_BLOCK.sub("", text))[-1]
