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
_WORDS_AFTER_PARTS = re.compile(r"""['"]\s*\}(?:\s*\])?[,.:]?\s+\w""")
_MAX_PARTS_LENGTH = 50_000
_CLOSERS = ("", "]", "}]", "'}]", '"}]', "'}", '"}')
"""What a list of parts lacks, if it was cut or is still arriving."""

# The patterns for tokens match code first, so that a token quoted in it is passed over.
_CODE = r"(?P<code>```(?s:.*?)```|`[^`\n]+`)"
_TOKEN = re.compile(rf"{_CODE}|<[|｜][^<>\s]{{1,40}}[|｜]>")
_OWN_HEADER = re.compile(
    r"\A(?:\s*(?:(?:<\|(?:im_end|eot_id|end)\|>\s*)?"
    r"(?:<\|(?:im_start|im_assistant|start|start_header_id|header_start|start_of_role)\|>"
    r"|<start_of_turn>|<\|turn>)"
    r"\s*(?:assistant|model)(?:<\|(?:end_header_id|header_end|end_of_role|im_sep|im_middle|message)\|>)?"
    r"|<[|｜](?:assistant|model|bot|chatbot_token|start_of_turn_token)[|｜]>:?"
    r"|<[|｜](?:begin.of.(?:text|sentence)|startoftext)[|｜]>|<s>(?=\s*[<\[])|<bos>|\[/INST\]))+",
    re.IGNORECASE,
)
# Any other token only marks something inside the turn, such as a box round the answer.
_TURN_END = re.compile(
    rf"{_CODE}|"
    r"(?i:<[|｜](?:end|start|return|call|[^<>\s]{0,20}?"
    r"(?:im_|eo[tms]|of.?(?:text|prompt)|turn|sentence|header|role|user|human|assistant|system"
    r"|tool|observation)"
    r"[^<>\s]{0,20})[|｜]>)|<(?:start|end)_of_turn>|<turn\|>|<eos>|\[/?INST\]|<START>"
)
_TAG = r"(?:reply|answer|final(?:_answer)?|message|output|result|assistant|s)"
_OUTER_TAGS = re.compile(rf"\A(?:\s*<{_TAG}>)+|(?:</{_TAG}>\s*){{1,4}}\Z", re.IGNORECASE)
_ANY_TAG = re.compile(rf"<(/?){_TAG}>", re.IGNORECASE)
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
    return text if _WORDS_AFTER_PARTS.search(text) else ""  # a reply may open by quoting one


def own_turn(text: str) -> str:
    """The assistant's turn, without the template's tokens. Empty if it only stands for nothing."""
    if "<" in text or "[" in text:
        text = _OWN_HEADER.sub("", text)
        end = next((found.start() for found in _TURN_END.finditer(text) if not found["code"]), None)
        text = _without_outer_tags(_TOKEN.sub(r"\g<code>", text[:end]))
    return "" if _PLACEHOLDER.fullmatch(text.strip()) else text


def _without_outer_tags(text: str) -> str:
    """A tag stays if its other half is inside the reply, as in "That is <s>bad</s>"."""
    inner = _OUTER_TAGS.sub("", text)
    return text if _is_paired(text) and not _is_paired(inner) else inner


def _is_paired(text: str) -> bool:
    slashes = _ANY_TAG.findall(text)
    return slashes.count("/") == slashes.count("")


def _literal(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    for source in (text, text.replace("\n", "\\n")):  # a line may end between the parts, or inside one
        with (
            suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError),
            warnings.catch_warnings(action="ignore"),  # an unknown escape
        ):
            return ast.literal_eval(source)
    return None
