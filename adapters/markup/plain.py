"""Markdown for the terminal."""

from itertools import groupby

from adapters.markup.runs import Run, read_runs


def plain_text(markdown: str) -> str:
    """Italics keep their asterisks, which is how an action is told from speech."""
    passages = groupby(read_runs(markdown), lambda run: run.style.quoted)
    return "".join(_passage(list(runs), is_quoted) for is_quoted, runs in passages).rstrip()


def _passage(runs: list[Run], is_quoted: bool) -> str:
    text = ""
    for is_italic, alike in groupby(runs, lambda run: run.style.italic):
        words = "".join(map(_with_address, alike))
        text += f"*{words}*" if is_italic else words
    return "> " + text.replace("\n", "\n> ") if is_quoted else text


def _with_address(run: Run) -> str:
    return run.text if run.style.link in ("", run.text) else f"{run.text} ({run.style.link})"
