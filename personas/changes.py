"""What differs between two versions of a persona, in words for the operator."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from personas.schema import Entry, Persona
from personas.yaml_files import dump_yaml

LABELS = {
    "voice": "Description",
    "system_prompt": "System prompt",
    "post_history": "Post-history instructions",
    "length_scale": "Reply length",
    "roleplay": "Offers story mode",
    "lines": "Stock lines",
    "lorebook": "Lore settings",
    "card_data": "Card notes",
    "half_life_hours": "Half-life in hours",
}
"""Where a field's own name would not do."""
MAX_LORE_CHANGES = 100
_NOT_SHOWN = {"format", "id", "provenance"}


@dataclass(frozen=True)
class Change:
    label: str
    before: str
    """Empty for something new, as `after` is for something removed."""
    after: str


def changes_between(old: Persona, new: Persona) -> list[Change]:
    before, after = (
        persona.model_dump(mode="json", exclude=dict.fromkeys(_NOT_SHOWN, True) | {"lorebook": {"entries"}})
        for persona in (old, new)
    )
    fields = [change for name in before for change in _field_changes(name, before[name], after[name])]
    return fields + _lore_changes(old.lorebook.entries, new.lorebook.entries)


def picture_label(name: str) -> str:
    """`name` is "avatar", or a portrait's face."""
    return "Avatar" if name == "avatar" else f"Portrait: {name.replace('_', ' ')}"


def _field_changes(name: str, before: Any, after: Any) -> Iterator[Change]:
    """A mapping gives a change for each key."""
    if before == after:
        return
    if not isinstance(before, dict):
        yield Change(_label(name), _text(before), _text(after))
        return
    for key in before | after:
        if before.get(key) != after.get(key):
            label = f"{_label(name)}: {_label(key).lower()}"
            yield Change(label, _text(before.get(key)), _text(after.get(key)))


def _lore_changes(old: tuple[Entry, ...], new: tuple[Entry, ...]) -> list[Change]:
    """An entry that went and one that came are shown as one change when they have the same title."""
    if old == new:
        return []
    gone, come = _only_in(old, new), _only_in(new, old)
    if not gone and not come:
        return [Change("Lore: order", *("\n".join(map(_title, entries)) for entries in (old, new)))]
    titles = list(gone | come)
    changes = [
        Change(f"Lore: {title}", _entries_text(gone.get(title, [])), _entries_text(come.get(title, [])))
        for title in titles[:MAX_LORE_CHANGES]
    ]
    if more := len(titles[MAX_LORE_CHANGES:]):
        changes.append(Change(f"Lore: {more:,} more", f"{len(old):,} entries", f"{len(new):,} entries"))
    return changes


def _only_in(entries: tuple[Entry, ...], others: tuple[Entry, ...]) -> dict[str, list[Entry]]:
    """By title."""
    unmatched = Counter(entry.model_dump_json() for entry in others)
    found: dict[str, list[Entry]] = {}
    for entry in entries:
        unmatched[text := entry.model_dump_json()] -= 1
        if unmatched[text] < 0:
            found.setdefault(_title(entry), []).append(entry)
    return found


def _title(entry: Entry) -> str:
    return (entry.name or ", ".join(entry.keys) or entry.content)[:60] or "empty entry"


def _entries_text(entries: list[Entry]) -> str:
    return "\n\n".join(map(_entry_text, entries))


def _entry_text(entry: Entry) -> str:
    settings = entry.model_dump(mode="json", exclude_defaults=True, exclude={"name", "content"})
    return f"{entry.content}\n\n{_text(settings)}".strip()


def _label(name: str) -> str:
    return LABELS.get(name) or name.replace("_", " ").capitalize()


def _text(value: Any) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case float() | int():
            return f"{value:.10g}"
        case str():
            return value
        case list() if all(isinstance(item, str) for item in value):
            return "\n\n".join(value)
    return dump_yaml(value).strip() if value else ""
