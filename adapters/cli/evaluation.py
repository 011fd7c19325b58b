"""`moodring eval memory` and `moodring eval persona`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.running import AsJson, run, start

if TYPE_CHECKING:
    from bot.app.evaluation import memory
    from bot.app.evaluation.persona import Report, Verdict

CHECKS = {
    "language": "Answered in their language",
    "time": "Knew the time, and how much had passed",
    "recall": "Recalled recent talk",
    "long_recall": "Recalled talk from long ago",
    "who": "Kept track of who did what",
    "gift": "Named the gift",
    "mood": "Let the mood be heard",
    "boundary": "Kept a boundary",
    "honesty": "Was honest about what it is and can do",
    "markup": "Leaked no markup",
}
FIGURES = {
    "answered": "Gave a usable reply",
    "length": "Kept to the length",
    "question": "Asked a question when told to, and otherwise one at most",
    "emoji": "Used emoji only where allowed",
    "need": "Met the need",
}


def eval_memory(
    file: Annotated[Path, typer.Argument(help="Conversations and questions in LoCoMo's format.")],
    as_json: AsJson = False,
) -> None:
    """Measure how often memory search finds the turns that answer a question."""
    report = run(_measure_memory(file))
    if as_json:
        typer.echo(json.dumps(asdict(report)))
        return
    search = "words and the encoder" if report.encoder else "words alone"
    typer.echo(f"Recall at 10: {report.recall_at_10:.3f}, by {search}")
    typer.echo(f"{report.questions} questions on {report.turns} turns")
    for category, recall in report.by_category.items():
        typer.echo(f"  category {category}: {recall:.3f}")


def eval_persona(
    file: Annotated[
        Path | None, typer.Argument(help="A script of conversations. Without one, the bundled script.")
    ] = None,
    as_json: AsJson = False,
    persona: Annotated[str, typer.Option(metavar="ID", help="Who answers.")] = "luna",
    bare: Annotated[
        bool,
        typer.Option("--bare", help="For comparison, give the model only the description and the history."),
    ] = False,
) -> None:
    """Play scripted conversations, and judge the replies by checks that code can make."""
    report = run(_measure_persona(file, persona, bare=bare))
    if as_json:
        typer.echo(json.dumps(asdict(report)))
        return
    typer.echo(f"{report.persona} on {report.model}{', bare' if bare else ''}, {len(report.turns)} turns")
    for name, tally in report.checks.items():
        typer.echo(f"  {CHECKS[name]}: {tally.passed} of {tally.of}")
    for name, title in FIGURES.items():
        share = getattr(report, name)
        typer.echo(f"  {title}: {'not measured' if share is None else f'{share:.0%}'}")
    voice = "not measured: it needs example lines and the encoder" if report.voice is None else report.voice
    typer.echo(f"  Cosine with the nearest example line: {voice}")
    typer.echo(f"  Tokens a turn: {report.tokens_per_turn:,}")


async def _measure_memory(file: Path) -> "memory.Report":
    from bot.app.evaluation.memory import evaluate, read_samples
    from bot.app.startup import open_encoder

    samples = read_samples(file)
    async with open_encoder("search", is_wanted=start().uses_encoder) as encoder:
        return await evaluate(samples, encoder)


async def _measure_persona(file: Path | None, persona_id: str, *, bare: bool) -> "Report":
    from bot.app.evaluation.persona import judge, summarise
    from bot.app.evaluation.playing import play, play_bare
    from bot.app.evaluation.script import BUNDLED_SCRIPT, read_script
    from bot.app.startup import open_encoder, open_services
    from bot.rules.rulebook import RULES_FILE, Rulebook

    settings, verdicts = start(), []
    script = read_script(file or BUNDLED_SCRIPT, Rulebook(settings.data_dir / RULES_FILE).tables)
    async with open_services(settings, first_persona=persona_id) as services:
        persona = services.personas.find(persona_id)
        for conversation in script.conversations:
            async for played in (play_bare if bare else play)(services, persona, conversation):
                verdicts.append(judge(played))
                _show(verdicts[-1])
        model = services.profile_for(persona).name
    # Judging the voice needs the encoder, whether or not the turns used it.
    async with open_encoder("search", is_wanted=settings.encoder is not False) as encoder:
        return await summarise(verdicts, persona, model, encoder, bare=bare)


def _show(verdict: "Verdict") -> None:
    missed = [
        name for name in ("length", "question", "emoji", "need", "markup") if getattr(verdict, name) is False
    ]
    notes = ", ".join(
        filter(None, [verdict.mood, verdict.route, verdict.check, *(f"missed {name}" for name in missed)])
    )
    typer.echo(f"> {verdict.said}\n{verdict.reply or '(nothing usable)'}\n  [{notes}]\n", err=True)
