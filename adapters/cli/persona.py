"""`moodring persona`: import, list, start, export and remove characters."""

import asyncio
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.running import AsJson, start
from bot.core.settings import load_settings
from personas.errors import PersonaError

if TYPE_CHECKING:
    from personas.cards import Card
    from personas.library import PersonaLibrary

app = typer.Typer(help="Import, list, start, export and remove characters.", no_args_is_help=True)


@app.command("import")
def import_card(
    file: Annotated[
        Path, typer.Argument(help="A card (PNG, JSON, CHARX, YAML), a world-info file or a zip of sprites.")
    ],
    into: Annotated[
        str | None, typer.Option(metavar="ID", help="Add the file's lore, or its sprites, to this persona.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Update the earlier import of this character.")
    ] = False,
    update: Annotated[
        str | None, typer.Option(metavar="ID", help="Update this persona, whatever it came from.")
    ] = None,
    copy: Annotated[bool, typer.Option("--copy", help="Add it even if it is already here.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add a character from a card, or lore from a world-info file."""
    from adapters.cli import persona_import
    from bot.models.opening import expected_context_tokens
    from personas.imports import importing
    from personas.imports.plans import Wishes

    card, library = _read(file), _library()
    wishes = Wishes(into=into, replace=replace, update=update, copy=copy)
    if wishes == Wishes() and not as_json and persona_import.is_at_a_terminal():
        report = persona_import.import_after_asking(library, card)
    else:
        report = importing.import_card(library, card, wishes)
    context_tokens = asyncio.run(expected_context_tokens(load_settings()))
    if as_json:
        typer.echo(persona_import.as_json(report, card, into, context_tokens))
        return
    persona_import.tell(report, card, into, context_tokens)
    _say_what_next(library, report.plan.persona.id)


@app.command("list")
def list_personas(as_json: AsJson = False) -> None:
    """Show every persona."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from personas.lifecycle import all_removed
    from personas.names import printable

    library = _library()
    rows = [
        {"id": persona.id, "name": persona.name, "source": _source(library, persona.id, persona.server)}
        | {"tagline": persona.tagline}
        for persona in library.all()
    ]
    if as_json:
        typer.echo(json.dumps(rows))
        return
    table = Table("ID", "Name", "Source", "Tagline", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*(Text(printable(value)) for value in row.values()))
    Console().print(table)
    if removed := ", ".join(printable(each.id) for each in all_removed(library)):
        typer.echo(f"\nRemoved: {removed}. `moodring persona restore ID` brings one back.")


@app.command()
def new(name: Annotated[str, typer.Argument(help="What the persona is called.")] = "New persona") -> None:
    """Write a commented template to fill in."""
    library = _library()
    persona = library.create(name)
    typer.echo(f'Created {persona.name} as "{persona.id}".')
    _say_what_next(library, persona.id)


@app.command()
def export(
    name: Annotated[str, typer.Argument(metavar="ID", help="The persona's id or name.")],
    file: Annotated[Path | None, typer.Argument(help="Where to write it. ID.png by default.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")] = False,
) -> None:
    """Write a V3 PNG card that imports again with nothing lost."""
    from personas.files import stamp, write_atomically
    from personas.lifecycle import as_card

    library = _library()
    persona = library.find(name)
    target = file or Path()
    if stamp(target) and target.is_dir():
        target /= f"{persona.id}.png"
    if stamp(target) and not force:
        raise PersonaError(f"{target} exists. Name another file, or add --force to overwrite it.")
    write_atomically(target, as_card(library, persona), is_private=False)
    typer.echo(f"Wrote {persona.name} to {target}")


@app.command()
def remove(name: Annotated[str, typer.Argument(metavar="ID", help="The persona's id or name.")]) -> None:
    """Take a persona away. People's bonds with it are kept, and `restore` brings it back."""
    from personas.lifecycle import find_removed
    from personas.names import make_id

    library = _library()
    if gone := find_removed(library, make_id(name)):  # or else a second run would remove its namesake
        raise PersonaError(f'"{gone.id}" is already removed. Undo: moodring persona restore {gone.id}')
    persona = library.find(name)
    library.remove(persona.id)
    typer.echo(f'Removed {persona.name} ("{persona.id}"). People\'s bonds and memories are kept.')
    typer.echo(f"Undo: moodring persona restore {persona.id}")


@app.command()
def restore(persona_id: Annotated[str, typer.Argument(metavar="ID", help="As `list` shows it.")]) -> None:
    """Bring back a removed persona, with its pictures and people's bonds."""
    from personas.lifecycle import bring_back
    from personas.names import fold

    library = _library()
    persona = bring_back(library, fold(persona_id))
    typer.echo(f'Restored {persona.name} as "{persona.id}".')
    _say_what_next(library, persona.id)


def _library() -> "PersonaLibrary":
    from personas.library import PersonaLibrary
    from storage.data_folder import make_private

    make_private(data_dir := start().data_dir)
    return PersonaLibrary(data_dir / "personas")


def _read(file: Path) -> "Card":
    from personas.cards import MAX_CARD_BYTES, read_card

    try:
        with file.open("rb") as stream:
            return read_card(stream.read(MAX_CARD_BYTES + 1), file.name)
    except OSError as error:
        raise PersonaError(f"Cannot read {file}: {error.strerror}. Check the path.") from None


def _source(library: "PersonaLibrary", persona_id: str, server: str) -> str:
    if library.is_bundled(persona_id):
        return "bundled, edited" if library.has_own_files(persona_id) else "bundled"
    return server or "yours"


def _say_what_next(library: "PersonaLibrary", persona_id: str) -> None:
    if library.path(persona_id).exists():
        typer.echo(f"Edit: {library.path(persona_id)}")
    typer.echo(f"Talk: moodring chat --persona {persona_id}")
