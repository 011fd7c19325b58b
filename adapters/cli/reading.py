"""`moodring read`, and `moodring eval emotion`, `abuse` and `crisis`."""

import json
import sys
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from adapters.cli.running import AsJson, input_lines, run, start
from bot.core.errors import SetupError
from bot.models.base import ModelError

if TYPE_CHECKING:
    from bot.app.evaluation.readers import Figures, Measure
    from bot.perception.readers import Readers

SHOWN = (
    "emotion",
    "raw_emotion",
    "confidence",
    "gate",
    "trigger",
    "intensity",
    "crisis",
    "concern",
    "checks",
)


class Reader(StrEnum):
    LLM = "llm"
    LOCAL = "local"


File = Annotated[Path, typer.Argument(help='JSON Lines, each with "text" and "label" or "labels".')]
WhichReader = Annotated[
    Reader | None, typer.Option(help="In place of MOODRING_READER.", case_sensitive=False)
]
Sample = Annotated[int | None, typer.Option(min=1, metavar="N", help="Read only N rows, the same each time.")]


def read(reader: WhichReader = None) -> None:
    """Appraise JSON Lines with a "text" field from standard input, and print a line for each."""
    if not run(_read_lines(reader)):
        raise typer.Exit(1)


def eval_emotion(
    file: File, as_json: AsJson = False, reader: WhichReader = None, sample: Sample = None
) -> None:
    """Measure how well the reader names emotions, and how often it takes distress for hostility."""
    _show(run(_evaluate("emotion", file, reader, sample)), as_json)


def eval_abuse(
    file: File, as_json: AsJson = False, reader: WhichReader = None, sample: Sample = None
) -> None:
    """Measure how well the reader tells abuse from other talk."""
    _show(run(_evaluate("abuse", file, reader, sample)), as_json)


def eval_crisis(
    file: File, as_json: AsJson = False, reader: WhichReader = None, sample: Sample = None
) -> None:
    """Measure how many crises the reader notices, and its false alarms."""
    _show(run(_evaluate("crisis", file, reader, sample)), as_json)


@asynccontextmanager
async def _open_readers(reader: Reader | None) -> AsyncIterator["Readers"]:
    from bot.app.startup import open_readers

    settings = start(MOODRING_READER=reader) if reader else start()
    try:
        async with open_readers(settings) as readers:
            yield readers
    except ModelError as error:
        raise SetupError(str(error)) from None


async def _read_lines(reader: Reader | None) -> bool:
    """A bad line gets an `error` line, so that output lines match input lines."""
    from bot.app.evaluation.datasets import parse_line

    all_read, number = True, 0
    async with _open_readers(reader) as readers:
        async for line in input_lines():
            number += 1
            try:
                text = parse_line(line)["text"]
            except ValueError as error:
                problem = f"Line {number} {error}." if line.strip() else f"Line {number} is blank."
                typer.echo(json.dumps({"error": problem}))
                if line.strip():
                    typer.echo(problem, err=True)
                    all_read = False
            else:
                reading = await readers.read(text)
                typer.echo(json.dumps({name: getattr(reading, name) for name in SHOWN}))
    return all_read


async def _evaluate(measure: "Measure", file: Path, reader: Reader | None, sample: int | None) -> "Figures":
    from rich.console import Console
    from rich.progress import track

    from bot.app.evaluation.readers import load_labelled_set

    dataset = load_labelled_set(measure, file, sample)
    async with _open_readers(reader) as readers:
        rows = track(
            dataset.rows,
            "Reading",
            console=Console(stderr=True),
            transient=True,
            disable=not sys.stderr.isatty(),
        )
        started = time.perf_counter()
        readings = [await readers.read(row.text) for row in rows]
        milliseconds = (time.perf_counter() - started) * 1000 / len(readings)
    used = Reader.LLM if readers.model else Reader.LOCAL
    return {"reader": used, **dataset.score(readings), "ms_per_message": round(milliseconds, 1)}


def _show(figures: "Figures", as_json: bool) -> None:
    typer.echo(json.dumps(figures) if as_json else "\n".join(_table(figures)))


def _table(figures: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in figures.items():
        heading = indent + name.replace("_", " ").replace("f1", "F1")
        if isinstance(value, Mapping):
            yield heading
            yield from _table(value, indent + "  ")
        elif value is not None:
            yield f"{heading:24}{round(value, 4) if isinstance(value, float) else value}"
