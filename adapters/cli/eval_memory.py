"""`moodring eval memory`."""

import asyncio
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.app.evaluation.memory import Report


def eval_memory(
    file: Annotated[Path, typer.Argument(help="Conversations and questions in LoCoMo's format.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure how often memory search finds the turns that answer a question."""
    report = asyncio.run(_measure(file))
    if as_json:
        typer.echo(json.dumps(asdict(report)))
        return
    search = "words and the encoder" if report.encoder else "words alone"
    typer.echo(f"Recall at 10: {report.recall_at_10:.3f}, by {search}")
    typer.echo(f"{report.questions} questions on {report.turns} turns")
    for category, recall in report.by_category.items():
        typer.echo(f"  category {category}: {recall:.3f}")


async def _measure(file: Path) -> "Report":
    from bot.app.evaluation.memory import evaluate, read_samples
    from bot.core.settings import load_settings

    samples = read_samples(file)
    if not load_settings().uses_encoder:
        return await evaluate(samples, None)

    from bot.models.encoder import load_encoder

    encoder = await load_encoder()
    try:
        return await evaluate(samples, encoder)
    finally:
        encoder.close()
