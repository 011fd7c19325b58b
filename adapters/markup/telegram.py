"""Markdown as Telegram's HTML."""

import html
import re
from itertools import groupby

from adapters.markup.runs import Run, read_runs
from adapters.markup.splitting import split

# Telegram turns `@name` into a mention whatever the markup, except in code, an email or `/command@bot`.
_MENTION_SIGN = re.compile(r"(?<![A-Za-z0-9])@(?!\s)")
_WORD_JOINER = "\u2060"


def telegram_parts(markdown: str, limit: int = 4096) -> list[str]:
    return split(read_runs(markdown), _write, limit)


def escape(text: str) -> str:
    """Text that stays text, and pings nobody."""
    return html.escape(_MENTION_SIGN.sub("@" + _WORD_JOINER, text), quote=False)


def _write(runs: list[Run]) -> str:
    written = ""
    for is_quoted, alike in groupby(runs, lambda run: run.style.quoted):
        passage = "".join(map(_tagged, alike))
        written += f"<blockquote>{passage}</blockquote>" if is_quoted else passage
    return written


def _tagged(run: Run) -> str:
    style = run.style
    if style.kind == "fence":
        code = html.escape(run.text, quote=False)
        if style.language:
            code = f'<code class="language-{style.language}">{code}</code>'
        return f"<pre>{code}</pre>"
    if style.kind == "code" and not style.link:
        # Telegram lets no other style overlap code.
        return f"<code>{html.escape(run.text, quote=False)}</code>"
    text = escape(run.text)
    for tag, applies in (("b", style.bold), ("i", style.italic), ("s", style.struck)):
        if applies:
            text = f"<{tag}>{text}</{tag}>"
    links_itself = style.link == run.text and "@" not in run.text
    return f'<a href="{html.escape(style.link)}">{text}</a>' if style.link and not links_itself else text
