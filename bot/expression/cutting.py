"""Cutting a reply to length, so that the cut shows and no Markdown is left open."""

import re

from bot.core.sentences import cut_to

CUT_MARK = "…"
CLOSING_ROOM = 8
"""Characters kept for the mark and whatever must be closed."""

_NOT_MARKUP = re.compile(r"```.*?```|`[^`\n]*`|\\.|[:;]-?[()]|(?<=\d)\"", re.DOTALL)
"""Code, escapes, emoticons and inches."""
_MARK = re.compile(r"`|\*+|_{1,2}|~~|\|\|")
_PAIRS = {"“": "”", "「": "」", "(": ")", "（": "）"}


def cut(text: str, limit: int, *, is_unfinished: bool = False) -> str:
    """Within `limit` characters. Text that `is_unfinished` is marked even if it fits."""
    if len(text) <= limit and not is_unfinished:
        return text
    kept = cut_to(text, limit - CLOSING_ROOM).rstrip()
    if is_inside_code(kept):
        return f"{closed(kept)}\n{CUT_MARK}"
    return closed(kept) if kept.endswith(CUT_MARK) else f"{closed(kept)} {CUT_MARK}"


def end_at_sentence(text: str, limit: int) -> str:
    """As `cut`, but with no mark, so that it reads as finished."""
    whole = closed(cut_to(text, limit).rstrip())
    return whole if len(whole) <= limit else closed(cut_to(text, limit - CLOSING_ROOM).rstrip())


def is_inside_code(text: str) -> bool:
    return text.count("```") % 2 == 1


def closed(text: str) -> str:
    if is_inside_code(text):
        return f"{text}\n```"
    return text + _closers(_NOT_MARKUP.sub("x", text))[: CLOSING_ROOM - 2]


def _closers(text: str) -> str:
    """For the emphasis, quotation marks and brackets that are still open, innermost first."""
    still_open: dict[str, int] = {}
    for found in _MARK.finditer(text):
        start, end = found.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        for mark in ("*", "**") if found[0] == "***" else (found[0],):
            if mark in still_open and not before.isspace():
                del still_open[mark]
            elif not after.isspace() and not (before.isascii() and before.isalnum()):
                still_open[mark] = start  # not a bullet, `2*3` or `snake_case`
    for opener, closer in _PAIRS.items():
        if text.rfind(opener) > text.rfind(closer):
            still_open[closer] = text.rfind(opener)
    if text.count('"') % 2:
        still_open['"'] = text.rfind('"')
    return "".join(sorted(still_open, key=still_open.__getitem__, reverse=True))
