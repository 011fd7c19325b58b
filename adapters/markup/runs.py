"""Markdown as a flat list of styled runs, which can be cut anywhere and still be written validly."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from markdown_it.token import Token

from adapters.markup.dialect import chat_parser, with_actions_closed

_PARSER = chat_parser()
_RULE = "———"
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_LANGUAGE = re.compile(r"[A-Za-z0-9+#-]{1,20}")
# Only web addresses become links: `tg://user` would ping someone.
_LINK = re.compile(r"https?://\S{1,500}")
_BARE_LINK = re.compile(r"(https?://(?:[\w\-.~:/?#@!$&'+,;=%]|\(\w*\)){1,200}(?<![.:?!',;]))", re.ASCII)


@dataclass(frozen=True)
class Style:
    kind: Literal["text", "code", "fence", "mention"] = "text"
    bold: bool = False
    italic: bool = False
    struck: bool = False
    quoted: bool = False
    link: str = ""
    language: str = ""


@dataclass(frozen=True)
class Run:
    text: str
    style: Style = Style()


def read_runs(markdown: str) -> list[Run]:
    source = _UNPRINTABLE.sub("", markdown)
    tokens = _PARSER.parse(with_actions_closed(source))
    runs = [piece for run in _merged(_blocks(tokens)) for piece in _with_bare_links(run)]
    if any(run.text.strip() for run in runs):
        return runs
    # Markup around nothing, such as a lone `#`, was meant as text.
    return [Run(source.strip())]


def _merged(runs: Iterable[Run]) -> Iterator[Run]:
    for style, alike in groupby((run for run in runs if run.text), lambda run: run.style):
        if style.kind == "mention":
            yield from alike
        else:
            yield Run("".join(run.text for run in alike), style)


def _with_bare_links(run: Run) -> Iterator[Run]:
    if run.style.kind != "text" or run.style.link:
        yield run
        return
    for position, text in enumerate(_BARE_LINK.split(run.text)):
        if text:
            yield Run(text, replace(run.style, link=text) if position % 2 else run.style)


def _blocks(tokens: list[Token]) -> Iterator[Run]:
    quotes, indent, markers, is_heading = 0, 0, "", False
    last_line, was_quoted = 0, False
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_empty_item = False
        match token.type:
            case "blockquote_open" | "blockquote_close":
                quotes += token.nesting
            case "heading_open" | "heading_close":
                is_heading = token.nesting > 0
            case "list_item_close":
                indent -= 1
            case "list_item_open":
                is_empty_item = following is not None and following.type == "list_item_close"
                marker = token.info + token.markup if token.info or is_empty_item else "•"
                markers = (markers or "  " * indent) + marker + ("" if is_empty_item else " ")
                indent += 1
        if token.map and (is_empty_item or token.type in ("inline", "fence", "hr")):
            style = Style(quoted=quotes > 0 and token.type != "fence")
            if last_line:
                gap = "\n\n" if token.map[0] > last_line else "\n"
                yield Run(gap, Style(quoted=was_quoted and style.quoted))
            yield Run(markers, style)
            yield from _leaf(token, replace(style, bold=True) if is_heading else style)
            markers, last_line, was_quoted = "", token.map[1], style.quoted


def _leaf(token: Token, style: Style) -> Iterator[Run]:
    if token.type == "hr":
        yield Run(_RULE, style)
    elif token.type == "fence":
        info = token.info.strip()
        if _LANGUAGE.fullmatch(info) and token.content:
            yield Run(token.content.strip("\n"), Style("fence", language=info))
        else:
            yield Run(f"{info}\n{token.content}".strip("\n"), Style("fence"))
    else:
        yield from _inline(token.children or [], style)


def _inline(tokens: list[Token], outer: Style) -> Iterator[Run]:
    styles = [outer]
    for token in tokens:
        style = styles[-1]
        if token.nesting > 0:
            styles.append(_opened(token, style))
        elif token.nesting < 0:
            styles.pop()
        elif token.type == "image":
            yield from _inline(token.children or [], _opened(token, style))
        elif token.type == "code_inline":
            yield Run(token.content, replace(style, kind="code"))
        elif token.type == "mention":
            yield Run(token.content, replace(style, kind="mention"))
        else:
            yield Run("\n" if token.type.endswith("break") else token.content, style)


def _opened(token: Token, style: Style) -> Style:
    match token.tag:
        case "strong":
            return replace(style, bold=True)
        case "em":
            return replace(style, italic=True)
        case "s":
            return replace(style, struck=True)
    address = str(token.attrGet("href") or token.attrGet("src"))
    return replace(style, link=address) if _LINK.fullmatch(address) else style
