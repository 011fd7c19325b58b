"""Markdown as Discord reads it, which is not CommonMark."""

import re
from itertools import groupby

from adapters.markup.runs import Run, read_runs
from adapters.markup.splitting import split

_GAP = "\u200b"
_MARKUP = re.compile(
    r"""
      [\\`]
    | (?<!\S\ )\* | \*(?!\ )                    # but not in `2 * 3`
    | (?<![A-Za-z0-9])_ | _(?![A-Za-z0-9])      # nor in `snake_case`
    | ~(?=~) | (?<=~)~ | \|(?=\|) | (?<=\|)\|
    | (?<=\])\(                                 # a masked link
    | <(?=[@\#/]|\w*:)                          # a mention, an emoji or a timestamp
    """,
    re.VERBOSE,
)
_MARKUP_WITHIN_STYLES = re.compile(rf"[*~\[\]] | {_MARKUP.pattern}", re.VERBOSE)
_LINE_MARKUP = re.compile(r"^( *)(?=(?:#{1,3}|-#?|>|>>>) )", re.MULTILINE)
_EVERYONE = re.compile(r"@(?=everyone|here)")
_TOUCHING_BACKTICK = re.compile(r"`(?=`)")


def discord_parts(markdown: str, limit: int = 2000) -> list[str]:
    """`<@id>` and its kin survive unless escaped, so send the parts with no mentions allowed."""
    return split(read_runs(markdown), _write, limit)


def _write(runs: list[Run]) -> str:
    written = ""
    for is_quoted, alike in groupby(runs, lambda run: run.style.quoted):
        passage = ""
        for marked in map(_marked, alike):
            if passage.endswith(("*", "~", "`")) and marked.startswith(passage[-1]):
                passage += _GAP
            passage += marked
        written += "> " + passage.replace("\n", "\n> ") if is_quoted else passage
    return written


def _marked(run: Run) -> str:
    if run.style.kind == "fence":
        code = run.text.replace("```", f"`{_GAP}`{_GAP}`{_GAP}")
        return f"```{run.style.language}\n{code}\n```"
    return "\n".join(_marked_line(Run(line, run.style)) for line in run.text.split("\n"))


def _marked_line(run: Run) -> str:
    style, words = run.style, run.text.strip()
    markers = "~~" * style.struck + "**" * style.bold + "*" * style.italic
    if not words:
        return run.text
    if style.kind == "text" and not (markers or style.link):
        return _escape(run.text, _MARKUP)
    if style.kind == "code":
        text = "`` " + _TOUCHING_BACKTICK.sub("`" + _GAP, words) + " ``" if "`" in words else f"`{words}`"
    elif style.kind == "mention" or words == style.link:
        text = words
    else:
        text = _escape(words, _MARKUP_WITHIN_STYLES)
    if style.link not in ("", words):
        text = f"[{text}]({style.link.replace('(', '%28').replace(')', '%29')})"
    # A marker only counts when it touches its words.
    return run.text.replace(words, markers + text + markers[::-1], 1)


def _escape(text: str, markup: re.Pattern[str]) -> str:
    return _EVERYONE.sub("@" + _GAP, _LINE_MARKUP.sub(r"\1\\", markup.sub(r"\\\g<0>", text)))
