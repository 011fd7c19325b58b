"""CommonMark as people and models write it in chat, where `>_<` is a face and no text is dropped."""

import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis

# The parser drops whatever lies past its own nesting limit of 20.
_MAX_DEPTH = 12
# A server's own emoji is written like a mention, and must likewise reach Discord whole and unescaped.
_MENTION = re.compile(r"<(#|@[&!]?|a?:[A-Za-z0-9_]{2,32}:)[0-9]{1,20}>")
_FACE_OR_PRODUCT = re.compile(r"([-^;.*@=+~])_\1|>_<|\d\*{1,2}\d")
_ACTION = re.compile(r"(?<!\S)\*(?=[^\s*])([^*`]+)(?<![\s\\])\*(?![A-Za-z0-9*])")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
_CJK = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]")


def with_actions_closed(markdown: str) -> str:
    """An `*action*` may run over several paragraphs, but CommonMark's emphasis ends with each."""

    def by_paragraph(action: re.Match[str]) -> str:
        paragraphs = (each.strip() for each in _PARAGRAPH_BREAK.split(action[1]))
        return "\n\n".join(f"*{each}*" for each in paragraphs if each)

    return markdown if "```" in markdown or "~~~" in markdown else _ACTION.sub(by_paragraph, markdown)


def _blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    is_quote = line.startswith("> ") and state.level < _MAX_DEPTH
    return is_quote and rules_block.blockquote(state, start, end, silent)


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.level < _MAX_DEPTH and rules_block.list_block(state, start, end, silent)


def _emphasis(state: StateInline, silent: bool) -> bool:
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    around = state.src[start - 1 : state.pos + 1] if start else " " + state.src[: state.pos + 1]
    before, marker, after = around[0], around[1], state.src[state.pos : state.pos + 1] or " "
    for delimiter in state.delimiters[known:]:
        if _FACE_OR_PRODUCT.fullmatch(around):
            delimiter.open = delimiter.close = False
        elif marker == "*" and _CJK.search(before + after):
            # CommonMark wants a space after `**好。**`, and Chinese is written without any.
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _mention(state: StateInline, silent: bool) -> bool:
    match = _MENTION.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("mention", "", 0).content = match[0]
    state.pos = match.end()
    return True


def chat_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
    parser.disable(["code", "entity", "lheading", "reference"])
    parser.block.ruler.at("blockquote", _blockquote, {"alt": ["paragraph", "blockquote", "list"]})
    parser.block.ruler.at("list", _list, {"alt": ["paragraph", "blockquote"]})
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.before("autolink", "mention", _mention)
    return parser
