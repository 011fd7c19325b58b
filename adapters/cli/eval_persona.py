"""`moodring eval persona`."""

import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.running import run

if TYPE_CHECKING:
    from bot.app.evaluation.persona import Report, Verdict

FIGURES = {
    "answered": "Gave a usable reply",
    "length": "Kept to the length",
    "question": "Asked a question only when told to",
    "emoji": "Used emoji only where allowed",
    "need": "Met the need",
}


def eval_persona(
    file: Annotated[
        Path | None, typer.Argument(help="A script of conversations. Without one, the bundled script.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    persona: Annotated[str, typer.Option(metavar="ID", help="Who answers.")] = "luna",
) -> None:
    """Play scripted conversations, and measure how well the replies keep to the strategy and the voice."""
    report = run(_measure(file, persona))
    if as_json:
        typer.echo(json.dumps(asdict(report)))
        return
    typer.echo(f"{report.persona} on {report.model}, {len(report.turns)} turns")
    for name, title in FIGURES.items():
        share = getattr(report, name)
        typer.echo(f"  {title}: {'not measured' if share is None else f'{share:.0%}'}")
    voice = "not measured: it needs example lines and the encoder" if report.voice is None else report.voice
    typer.echo(f"  Cosine with the nearest example line: {voice}")


async def _measure(file: Path | None, persona_id: str) -> "Report":
    from bot.app.evaluation.persona import judge, summarise
    from bot.app.evaluation.script import BUNDLED_SCRIPT, play, read_script
    from bot.app.logs import start_logging
    from bot.app.startup import open_services
    from bot.core.settings import load_settings
    from bot.rules.rulebook import RULES_FILE, Rulebook

    settings = load_settings()
    start_logging(settings, as_service=False)
    tables = Rulebook(settings.data_dir / RULES_FILE).tables
    script = read_script(file or BUNDLED_SCRIPT, tables)
    verdicts = []
    async with open_services(settings, first_persona=persona_id) as services:
        persona = services.personas.find(persona_id)
        for conversation in script.conversations:
            async for played in play(services, persona, conversation):
                verdicts.append(judge(played))
                _show(verdicts[-1])
        model, encoder = services.meter.model.profile.name, services.readers.encoder
        if encoder or settings.encoder is False:
            return await summarise(verdicts, persona, model, encoder)

    from bot.models.encoder import load_encoder

    with closing(await load_encoder()) as encoder:
        return await summarise(verdicts, persona, model, encoder)


def _show(verdict: "Verdict") -> None:
    missed = [name for name in ("length", "question", "emoji", "need") if getattr(verdict, name) is False]
    notes = ", ".join([verdict.mood, verdict.route, *(f"missed {name}" for name in missed)])
    typer.echo(f"> {verdict.said}\n{verdict.reply or '(nothing usable)'}\n  [{notes}]\n", err=True)
