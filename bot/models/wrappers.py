"""Takes a model's words out of what a server or a chat template left around them."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

_TEXT_PARTS = ("text", "output_text")
_PARTS = re.compile(
    r"""\s*\[?\s*\{\s*['"](?:type['"]:\s*['"](?:text|output_text|thinking|reasoning)['"]"""
    r"""|text['"]:.*['"]type['"]:\s*['"]text['"])""",
    re.DOTALL,
)
_MAX_PARTS_LENGTH = 50_000
_CLOSERS = ("", "]", "}]", "'}]", '"}]', "'}", '"}')
"""What a list of parts lacks, if it was cut or is still arriving."""

_TOKEN = re.compile(r"<[|｜][^<>\s]{1,40}[|｜]>")
_OWN_HEADER = re.compile(
    r"\A(?:\s*(?:(?:<\|(?:im_start|start|start_header_id|header_start|start_of_role)\|>|<start_of_turn>)"
    r"\s*(?:assistant|model)(?:<\|(?:end_header_id|header_end|end_of_role|im_sep|message)\|>)?"
    r"|<[|｜](?:assistant|model|bot|chatbot_token|start_of_turn_token)[|｜]>:?"
    r"|<[|｜](?:begin.of.(?:text|sentence)|startoftext)[|｜]>|<s>|<bos>|\[/INST\]))+",
    re.IGNORECASE,
)
# Any other token only marks something inside the turn, such as a box round the answer.
_TURN_END = re.compile(
    r"(?i:<[|｜](?:end|start|return|call|[^<>\s]{0,20}?"
    r"(?:im_|eo[tms]|of.?(?:text|prompt)|turn|sentence|header|role|user|human|assistant|system"
    r"|tool|observation)"
    r"[^<>\s]{0,20})[|｜]>)|<(?:start|end)_of_turn>|<eos>|</s>\s*\Z|\[/?INST\]|<START>"
)
_TAG = r"(?:reply|answer|final(?:_answer)?|message|output|result|assistant)"
_OUTER_TAGS = re.compile(rf"\A(?:\s*<{_TAG}>)+|(?:</{_TAG}>\s*){{1,4}}\Z", re.IGNORECASE)
# "None." is an answer, so a bare word counts only as a program would spell it.
_PLACEHOLDER = re.compile(
    r"None|null|undefined|\[\]|\{\}"
    r"|(?i:[<\[(](?:none|null|empty|blank|(?:no|empty)[ _](?:response|reply|content)) ?/?[>\])])"
)


def text_of_parts(parts: list[Any]) -> str:
    texts = (each.get("text") for each in parts if isinstance(each, dict) and each.get("type") in _TEXT_PARTS)
    return "".join(text for text in texts if isinstance(text, str))


def without_part_list(text: str) -> str:
    """Some relays print a list of content parts, as JSON or as Python, in place of its text."""
    if not _PARTS.match(text):
        return text
    for closer in _CLOSERS:
        if (parts := _literal(text[:_MAX_PARTS_LENGTH].strip() + closer)) is not None:
            return text_of_parts(parts if isinstance(parts, list) else [parts])
    return ""


def own_turn(text: str) -> str:
    """The assistant's turn, without the template's tokens. Empty if it only stands for nothing."""
    if "<" in text or "[" in text:
        text = _TOKEN.sub("", _TURN_END.split(_OWN_HEADER.sub("", text), maxsplit=1)[0])
        text = _OUTER_TAGS.sub("", text)
    return "" if _PLACEHOLDER.fullmatch(text.strip()) else text


def _literal(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    with (
        suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError),
        warnings.catch_warnings(action="ignore"),  # an unknown escape
    ):
        return ast.literal_eval(text.replace("\n", "\\n"))
    return None
