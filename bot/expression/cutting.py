"""Cutting a reply to length, so that the cut shows and no Markdown is left open."""

import re

from bot.core.sentences import cut_to

CUT_MARK = "…"
CLOSING_ROOM = 8
"""Characters kept for the mark and whatever must be closed."""

_FENCE = re.compile(r"^[ \t]*```", re.MULTILINE)
_CODE_OR_MARK = re.compile(r"```.*?```|`[^`\n]*`|\\.|(?P<mark>`|\*{1,3}|_{1,2}|~~|\|\|)", re.DOTALL)
_PAIRS = {"“": "”", "「": "」", "(": ")", "（": "）"}


def cut(text: str, limit: int, *, is_unfinished: bool = False) -> str:
    """Within `limit` characters. Text that `is_unfinished` is marked even if it fits."""
    if len(text) <= limit and not is_unfinished:
        return text
    kept = cut_to(text, limit - CLOSING_ROOM).rstrip()
    if len(_FENCE.findall(kept)) % 2:
        return f"{kept}\n```\n{CUT_MARK}"
    closed = kept + _closers(kept.rpartition("\n\n")[2])[: CLOSING_ROOM - 2]
    return closed if kept.endswith(CUT_MARK) else f"{closed} {CUT_MARK}"


def _closers(paragraph: str) -> str:
    """For the emphasis, quotation marks and brackets that are still open, innermost first."""
    still_open: dict[str, int] = {}
    for found in _CODE_OR_MARK.finditer(paragraph):
        mark, start, end = found["mark"], found.start(), found.end()
        before, after = paragraph[start - 1 : start] or " ", paragraph[end : end + 1] or " "
        if mark in still_open and not before.isspace():
            del still_open[mark]
        elif mark and not after.isspace() and not (before.isascii() and before.isalnum()):
            still_open[mark] = start  # not a bullet, `2*3` or `snake_case`
    for opener, closer in _PAIRS.items():
        if paragraph.rfind(opener) > paragraph.rfind(closer) and not paragraph.endswith(f":{opener}"):
            still_open[closer] = paragraph.rfind(opener)
    if paragraph.count('"') % 2:
        still_open['"'] = paragraph.rfind('"')
    return "".join(sorted(still_open, key=still_open.__getitem__, reverse=True))
