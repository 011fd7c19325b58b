"""What `moodring persona import` asks and says."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from itertools import zip_longest

import typer

from adapters.cli.questions import ask
from bot.expression.budget import cuts
from personas.cards import Card
from personas.changes import Change
from personas.imports.importing import Report, import_card, preview_import
from personas.imports.plans import Wishes
from personas.library import PersonaLibrary
from personas.names import printable


def is_at_a_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def import_after_asking(library: PersonaLibrary, card: Card) -> Report:
    """A different card with a taken name is added only if the operator says so."""
    report = preview_import(library, card, Wishes())
    plan = report.plan
    if plan.outcome != "added" or plan.is_restored or not (plan.updatable or report.twins):
        return import_card(library, card, Wishes())
    if len(plan.updatable) != 1:
        typer.echo(f"There is already a {plan.persona.name}: {', '.join(plan.updatable or report.twins)}.")
        typer.echo("To update one from this card, cancel and add --update ID.")
        _choose(f'[k]eep both, adding this one as "{plan.persona.id}", or [c]ancel', "k")
        return import_card(library, card, Wishes())
    wishes = Wishes(update=plan.updatable[0])
    update = preview_import(library, card, wishes)
    typer.echo(f"{update.label} was imported from another version of this card. An update would change:")
    _list_changes(update.plan.changes)
    if _choose("[u]pdate, [k]eep both or [c]ancel", "uk") == "u":
        return import_card(library, card, wishes, update.revision)
    return import_card(library, card, Wishes())


def as_json(report: Report, card: Card, into: str | None, context_tokens: int) -> str:
    plan = report.plan
    fields = {
        "id": plan.persona.id,
        "name": plan.persona.name,
        "outcome": plan.outcome,
        "note": report.note("--replace", "--update ID"),
        "changes": list(map(asdict, plan.changes)),
        "lorebook_entries": card.lorebook_entries,
        "alternate_greetings": card.alternate_greetings,
        "portraits": len(card.portraits_taken(into)),
        "left_out": report.left_out,
        "cut": cuts(plan.persona, context_tokens),
    }
    return json.dumps(fields)


def tell(report: Report, card: Card, into: str | None, context_tokens: int) -> None:
    plan = report.plan
    typer.echo(_headline(report, card, into))
    if into is None:
        _list_changes(plan.changes)
    if plan.outcome == "added":
        typer.echo(f"Lore entries: {card.lorebook_entries}. Alternate greetings: {card.alternate_greetings}.")
    if note := report.note("--replace", "--update ID"):
        typer.echo(note)
    if portraits := card.portraits_taken(into):
        typer.echo(f"Portraits: {len(portraits)} ({', '.join(portraits)}).")
    for note in report.left_out:
        typer.echo(f"Not carried over: {note}")
    for note in cuts(plan.persona, context_tokens):
        typer.echo(f"Stored, but cut from prompts in a context of {context_tokens:,} tokens: {note}")


def _headline(report: Report, card: Card, into: str | None) -> str:
    persona, outcome = report.plan.persona, report.plan.outcome
    who = f'{persona.name} as "{persona.id}"'
    if outcome == "unchanged" and into is None:
        return f"Already here: {who}, unchanged. For a second one, add --copy."
    if outcome == "unchanged":
        return f"Already here: {report.label} has all of that, and is unchanged."
    if card.is_sprites:
        return f"Updated {report.label}. Added the portraits."
    if into is not None:
        return f"Updated {report.label}. Added the lore. Entries now: {len(persona.lorebook.entries)}."
    if report.plan.is_restored:
        return f"Added {who} again. It had been removed, and is back with your edits."
    return f"Updated {who}." if outcome == "updated" else f"Imported {who}, added as a new persona."


def _list_changes(changes: list[Change]) -> None:
    for change in changes:
        before, after = (_excerpt(text, change) for text in (change.before, change.after))
        typer.echo(f"  {printable(change.label)}\n    - {before}\n    + {after}")


def _excerpt(text: str, change: Change) -> str:
    """From just before the first difference."""
    pairs = enumerate(zip_longest(change.before, change.after))
    start = max(next((index for index, (old, new) in pairs if old != new), 0) - 30, 0)
    shown = printable(text[start : start + 100])
    return f"{'…' * bool(start)}{shown}{'…' * bool(text[start + 100 :])}" or "(nothing)"


def _choose(question: str, letters: str) -> str:
    """Anything but one of the letters cancels."""
    with suppress(EOFError):
        if (answer := ask(question)[:1].lower()) and answer in letters:
            return answer
    typer.echo("Nothing was imported.")
    raise typer.Exit(1)
