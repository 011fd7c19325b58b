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
    | <(?![\s\d])                               # a mention or a link, but not `<3`
    """,
    re.VERBOSE,
)
_ALL_MARKUP = re.compile(rf"[*_~\[\]] | {_MARKUP.pattern}", re.VERBOSE)
_LINE_MARKUP = re.compile(r"^( *)(?=(?:#{1,3}|-#?|>|>>>)\s)", re.MULTILINE)
_CLOSER = re.compile(r"_(?![A-Za-z0-9])|\]\(")
_ADDRESS = re.compile(r"https?://\S+")
_END_OF_LINK = re.compile(r"""[.,:;"')]*(\s|$)""")
_EVERYONE = re.compile(r"@(?=everyone|here)")
_TOUCHING_BACKTICK = re.compile(r"`(?=`)")


def discord_parts(markdown: str, limit: int = 2000) -> list[str]:
    """Mentions such as `<@id>` are kept, so send the parts with pings disabled."""
    return split(read_runs(markdown), _write, limit)


def _write(runs: list[Run]) -> str:
    # Code and links cannot be escaped, and may close what a stray `[` or `snake_case` opened.
    verbatim = " ".join(
        run.style.link + run.text for run in runs if run.style.link or run.style.kind != "text"
    )
    markup = _ALL_MARKUP if _CLOSER.search(verbatim) else _MARKUP
    written = ""
    for is_quoted, alike in groupby(runs, lambda run: run.style.quoted):
        passage = _joined([_marked(run, markup) for run in alike])
        written += "> " + passage.replace("\n", "\n> ") if is_quoted else passage
    return written


def _joined(pieces: list[str]) -> str:
    joined = ""
    for number, piece in enumerate(pieces, 1):
        if piece.startswith(("*", "~", "`")) and joined.endswith(piece[0]):
            joined += _GAP
        # A bare address swallows everything up to the next space.
        swallows = _ADDRESS.fullmatch(piece) and not _END_OF_LINK.match("".join(pieces[number:]))
        joined += f"<{piece}>" if swallows else piece
    return joined


def _marked(run: Run, markup: re.Pattern[str]) -> str:
    if run.style.kind == "fence":
        code = run.text.replace("```", f"`{_GAP}`{_GAP}`{_GAP}")
        return f"```{run.style.language}\n{code}\n```"
    return "\n".join(_marked_line(Run(line, run.style), markup) for line in run.text.split("\n"))


def _marked_line(run: Run, markup: re.Pattern[str]) -> str:
    style, words = run.style, run.text.strip()
    markers = "~~" * style.struck + "**" * style.bold + "*" * style.italic
    if not words:
        return run.text
    if style.kind == "text" and not (markers or style.link):
        return _escape(run.text, markup)
    if style.kind == "code":
        markers = markers if set(markers).isdisjoint(words) else ""
        text = "`` " + _TOUCHING_BACKTICK.sub("`" + _GAP, words) + " ``" if "`" in words else f"`{words}`"
    elif style.kind == "mention" or words == style.link:
        text = words
    else:
        text = _escape(words, _ALL_MARKUP)
    if style.link not in ("", words):
        text = f"[{text}]({style.link.replace('(', '%28').replace(')', '%29')})"
    # A marker only counts when it touches its words.
    return run.text.replace(words, markers + text + markers[::-1], 1)


def _escape(text: str, markup: re.Pattern[str]) -> str:
    return _EVERYONE.sub("@" + _GAP, _LINE_MARKUP.sub(r"\1\\", markup.sub(r"\\\g<0>", text)))
