"""The command line."""

import gc
import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import data, evaluation, persona, reading
from adapters.cli.running import StoppedError, run, start
from bot.core.errors import SetupError
from personas.errors import PersonaError
from storage.errors import StorageError

INTERRUPTED = 130
OBJECTS_BETWEEN_COLLECTIONS = 5000
"""At Python's usual 700, full collections of garbage slow the imports, and then every few hundred turns."""

app = typer.Typer(
    help="A Discord and Telegram bot whose characters hold a mood toward each person.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, tokens among them
)
evaluations = typer.Typer(help="Measure quality.", no_args_is_help=True)


@app.command()
def setup() -> None:
    """Ask for a bot token and a model, check them, and save them in .env."""
    from adapters.cli.setup import Setup

    if not Setup(Path(".env")).run():
        raise typer.Exit(1)


@app.command()
def chat(
    persona: Annotated[str, typer.Option(metavar="ID", help="Who to talk to.")] = "luna",
    user: Annotated[
        str, typer.Option(metavar="NAME", help="Each name has its own relationships.")
    ] = "Friend",
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object for each line read.")
    ] = False,
) -> None:
    """Talk in the terminal, slash commands included."""
    from adapters.terminal import chat

    with suppress(StoppedError):
        run(chat(start(), persona, user.strip() or "Friend", as_json=as_json))


@app.command()
def serve() -> None:
    """Connect to every platform that has a token."""
    from adapters.cli.serve import serve

    with suppress(StoppedError):
        run(serve(start(as_service=True)))


@app.command()
def dashboard() -> None:
    """Run the admin API and the dashboard alone."""
    from adapters.cli.serve import serve

    with suppress(StoppedError):
        run(serve(start(as_service=True), with_platforms=False))


@app.command()
def doctor() -> None:
    """Check settings, tokens, model and database, and print the invite link."""
    from adapters.cli.doctor import doctor

    if not run(doctor(start(warn=False))):
        raise typer.Exit(1)


app.command()(reading.read)
app.command()(data.backup)
app.command()(data.restore)
app.command("copy-to-postgres")(data.copy_to_postgres)
app.add_typer(persona.app, name="persona")
app.add_typer(evaluations, name="eval")
evaluations.command("emotion")(reading.eval_emotion)
evaluations.command("abuse")(reading.eval_abuse)
evaluations.command("crisis")(reading.eval_crisis)
evaluations.command("memory")(evaluation.eval_memory)
evaluations.command("persona")(evaluation.eval_persona)


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # NumPy's threads spin between the local reader's small sums, on cores that the chat model needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot otherwise take Chinese or emoji
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="moodring")
    except (SetupError, StorageError, PersonaError) as error:
        sys.exit(str(error))
    except StoppedError:
        sys.exit(INTERRUPTED)
