"""What an import does to a persona that is already stored."""

from collections import defaultdict, deque

from personas.errors import PersonaError
from personas.schema import MAX_ENTRIES, Entry, Lorebook, Persona


def with_lore(persona: Persona, book: Lorebook, *, replace: bool = False) -> Persona:
    """Entries that it already has are not added again. Only with `replace` do they take the new settings."""
    if not book.entries:
        raise PersonaError(f"This file holds no lore to add to {persona.name}. Import it by itself.")
    own = persona.lorebook
    if not own.entries:
        return persona.model_copy(update={"lorebook": book})
    given = [_moved(entry, book, own) for entry in book.entries]
    present = set(map(_identity, own.entries))
    updates: defaultdict[object, deque[Entry]] = defaultdict(deque)
    for entry in given if replace else ():
        updates[_identity(entry)].append(entry)
    entries = (
        *(newer.popleft() if (newer := updates.get(_identity(entry))) else entry for entry in own.entries),
        *(entry for entry in given if _identity(entry) not in present),
    )
    merged = own.model_copy(update={"entries": within_limit(persona, entries)})
    return persona.model_copy(update={"lorebook": merged})


def within_limit(persona: Persona, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    if len(entries) > MAX_ENTRIES:
        raise PersonaError(f"{persona.name} would have over {MAX_ENTRIES:,} lore entries. Remove some first.")
    return entries


def _moved(entry: Entry, source: Lorebook, target: Lorebook) -> Entry:
    """It takes its own book's settings along, so that the other book's need not change."""
    kept: dict[str, object] = {}
    if entry.scan_depth is None and source.scan_depth != target.scan_depth:
        kept["scan_depth"] = source.scan_depth
    if entry.recursive is None and source.recursive_scanning != target.recursive_scanning:
        kept["recursive"] = source.recursive_scanning
    return entry.model_copy(update=kept) if kept else entry


def _identity(entry: Entry) -> tuple[tuple[str, ...], str]:
    return entry.keys, entry.content
