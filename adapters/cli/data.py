"""`moodring backup`, `restore` and `copy-to-postgres`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.running import run, start
from bot.core.errors import SetupError


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Save the database, personas and rules to one file. The bot can keep running."""
    from storage.transfer.backup import back_up

    run(back_up(*_installation(), file, overwrite=overwrite))
    typer.echo(
        f"Saved {file} ({file.stat().st_size / 1e6:.1f} MB). It holds people's messages: keep it private."
    )


def restore(file: Annotated[Path, typer.Argument(help="A file that `moodring backup` wrote.")]) -> None:
    """Replace the database, personas and rules with a backup. What was there is kept."""
    from storage.transfer.restore import restore as restore_backup

    restored = run(restore_backup(*_installation(), file, time.time()))
    typer.echo(
        f"Restored {file}. People: {restored.rows['people']:,}. Messages: {restored.rows['messages']:,}. "
        f"Persona and rule files: {restored.files:,}."
    )
    if restored.damaged:
        typer.echo(f"The damaged database is now {restored.damaged}")
    if restored.safety_copy:
        typer.echo(f"What it replaced is saved in {restored.safety_copy}")


def copy_to_postgres(
    url: Annotated[
        str,
        typer.Argument(help="An empty database. The default is MOODRING_DATABASE_URL.", show_default=False),
    ] = "",
) -> None:
    """Copy the SQLite database, personas and rules into PostgreSQL, and verify the copy."""
    from storage.transfer.to_postgres import copy_to_postgres as copy

    data_dir, configured = _installation()
    url = url or configured
    if not url.startswith(("postgresql://", "postgres://")):
        raise SetupError(
            "Give the database's address, such as postgresql://user:password@host:5432/database, "
            "or set MOODRING_DATABASE_URL to it."
        )
    for table, rows in run(copy(data_dir, url)).items():
        typer.echo(f"{table:<16}{rows:>12,}")
    typer.echo("Copied. Every table's row count and checksum match, and the SQLite file stays where it is.")
    if url != configured:
        typer.echo("Set MOODRING_DATABASE_URL to that address before you start Moodring.")


def _installation() -> tuple[Path, str]:
    settings = start()
    return settings.data_dir, settings.database_url.get_secret_value()
