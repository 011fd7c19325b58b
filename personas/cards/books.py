"""Lorebooks as cards, SillyTavern, NovelAI, Agnai and RisuAI spell them."""

import re
from collections import Counter
from typing import Any

from personas.cards.decorators import read_decorators, write_decorators
from personas.cards.entry_settings import SETTING_NAMES, read_settings, unsupported_in, write_settings
from personas.cards.values import (
    Fields,
    as_count,
    as_fields,
    as_flag,
    as_list,
    as_number,
    as_text,
    as_texts,
    first,
)
from personas.errors import PersonaError
from personas.lore_keys import compile_pattern, pattern_source
from personas.lorebook import estimate_tokens
from personas.macros import expand
from personas.schema import MAX_ENTRIES, Entry, Lorebook

MAX_CHECKED_PATTERNS = 200

EXTENSION = "moodring"

_LOGIC = ("and_any", "not_all", "not_any", "and_all")  # in the order of SillyTavern's numbers
_SPELLINGS = {
    "name": ("name", "comment", "displayName"),
    "keys": ("keys", "key", "keywords"),
    "secondary_keys": ("secondary_keys", "keysecondary", "secondkey"),
    "content": ("content", "text", "entry"),
    "constant": ("constant", "forceActivation", "alwaysActive"),
    "insertion_order": ("insertion_order", "order", "insertorder", "weight"),
    "case_sensitive": ("case_sensitive", "caseSensitive"),
    "whole_words": ("match_whole_words", "matchWholeWords"),
    "scan_depth": ("scan_depth", "scanDepth"),
    "exclude_recursion": ("exclude_recursion", "excludeRecursion"),
    "prevent_recursion": ("prevent_recursion", "preventRecursion"),
    "use_regex": ("use_regex", "useRegex"),
    **{name: (name,) for name in ("enabled", "disable", "selective", "selectiveLogic", "priority")},
}
_READ = {spelling for spellings in _SPELLINGS.values() for spelling in spellings} | SETTING_NAMES
_BOOKKEEPING = {"id", "uid", "display_index", "displayIndex", "addMemo", "extensions"}
_ON_IN_AN_IMPORT = ("macros_in_recursion", "nearest_first")
"""They are off by default, so that a stored book behaves as it did before they existed."""
_SEPARATOR = re.compile(r"[,，、\n]")


def read_book(value: Any) -> Lorebook:
    fields = {"entries": value} if isinstance(value, list) else as_fields(value)
    given = [entry for entry in as_list(fields.get("entries")) if isinstance(entry, dict)]
    if len(given) > MAX_ENTRIES:
        raise PersonaError(f"The lorebook has more than {MAX_ENTRIES:,} entries. Split it.")
    entries = [_read_entry(entry) for entry in given]
    extensions = dict(as_fields(fields.get("extensions")))
    own = as_fields(extensions.pop(EXTENSION, None))
    budget = as_count(first(fields, "token_budget", "tokenBudget")) or None
    is_kept = as_flag(own.get("keeps_budget"), default=_keeps_budget(budget, given, entries))
    extra = {"description": fields.get("description"), "extensions": extensions}
    extra["token_budget"] = None if is_kept else budget
    # SillyTavern has no setting in the book for it, and recursion is on in a new installation.
    recursive = as_flag(first(fields, "recursive_scanning", "recursiveScanning"), default=bool(entries))
    return Lorebook.model_validate(
        {
            "name": as_text(fields.get("name")),
            "scan_depth": as_count(first(fields, "scan_depth", "scanDepth")),
            "token_budget": budget if is_kept else None,
            "recursive_scanning": recursive,
            **{name: as_flag(own.get(name), default=bool(entries)) for name in _ON_IN_AN_IMPORT},
            "entries": entries,
            "card_data": {key: value for key, value in extra.items() if value},
        }
    )


def write_book(book: Lorebook) -> Fields:
    settings = book.model_dump(exclude={"entries", "card_data", *_ON_IN_AN_IMPORT}, exclude_none=True)
    own = book.model_dump(include=set(_ON_IN_AN_IMPORT)) | {"keeps_budget": book.token_budget is not None}
    extensions = as_fields(book.card_data.get("extensions")) | {EXTENSION: own}
    entries = [_write_entry(entry, number) for number, entry in enumerate(book.entries)]
    return book.card_data | settings | {"extensions": extensions, "entries": entries}


def left_out_of(book: Lorebook) -> list[str]:
    features = Counter(feature for entry in book.entries for feature in unsupported_in(entry))
    notes = [f"lore setting: {feature} (entries: {count})" for feature, count in features.items()]
    if budget := book.card_data.get("token_budget"):
        notes.append(f"the lorebook's token_budget of {budget}, which SillyTavern ignores too")
    patterns = [
        expand(source, char="name", user="name")
        for entry in book.entries
        for key in (*entry.keys, *entry.secondary_keys)
        if (source := pattern_source(key, entry))
    ]
    if broken := sum(compile_pattern(source) is None for source in patterns[:MAX_CHECKED_PATTERNS]):
        notes.append(f"lore keys with invalid or too costly patterns, which never match ({broken})")
    return notes


def _keeps_budget(budget: int | None, given: list[Fields], entries: list[Entry]) -> bool:
    """SillyTavern ignores a book's budget, so in a book from there it is only some editor's default."""
    if not budget or any("useProbability" in each | as_fields(each.get("extensions")) for each in given):
        return False
    return all(estimate_tokens(entry.content) <= budget for entry in entries if entry.enabled)


def _read_entry(given: Fields) -> Entry:
    extensions = as_fields(given.get("extensions"))
    fields = given | {key: value for key, value in extensions.items() if value is not None}
    found = {name: first(given, *names) for name, names in _SPELLINGS.items()}
    found |= {name: first(extensions, *names) for name, names in _SPELLINGS.items() if found[name] is None}
    # SillyTavern writes some thirty settings into every entry. Empty ones would only bury the lore.
    extra = {
        key: value for key, value in fields.items() if key not in _READ and key not in _BOOKKEEPING and value
    }
    selective = as_flag(found["selective"], default="selective" not in given)
    # SillyTavern sets use_regex on every entry, and means only its /slashed/ keys.
    from_sillytavern = "selectiveLogic" in extensions and "display_index" in extensions
    entry = {
        "name": as_text(found["name"]),
        "keys": _read_keys(found["keys"]),
        "secondary_keys": _read_keys(found["secondary_keys"]) if selective else (),
        "secondary_logic": _LOGIC[(as_count(found["selectiveLogic"]) or 0) % len(_LOGIC)],
        "content": as_text(found["content"]),
        "enabled": as_flag(found["enabled"], default=True) and not as_flag(found["disable"]),
        "constant": as_flag(found["constant"]),
        "case_sensitive": as_flag(found["case_sensitive"]),
        "whole_words": as_flag(found["whole_words"], default=True),
        "use_regex": as_flag(found["use_regex"]) and not from_sillytavern,
        "insertion_order": as_number(found["insertion_order"]),
        "priority": as_number(found["priority"]),
        "scan_depth": as_count(found["scan_depth"]),
        "exclude_recursion": as_flag(found["exclude_recursion"]),
        "prevent_recursion": as_flag(found["prevent_recursion"]),
        "card_data": extra,
    }
    return Entry.model_validate(read_decorators(entry | read_settings(fields)))


def _read_keys(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and not value.startswith("/"):
        value = _SEPARATOR.split(value)
    return as_texts(value)


def _write_entry(entry: Entry, number: int) -> Fields:
    shared = {
        "name",
        "keys",
        "secondary_keys",
        "enabled",
        "constant",
        "case_sensitive",
        "use_regex",
    }
    matching = {"case_sensitive", "scan_depth", "exclude_recursion", "prevent_recursion"}
    extensions = {key: value for key, value in entry.card_data.items() if key != "decorators"} | {
        "selectiveLogic": _LOGIC.index(entry.secondary_logic),
        # With every default written out, the largest books would pass the limits of a card.
        **entry.model_dump(include=matching, exclude_defaults=True),
        **({} if entry.whole_words else {"match_whole_words": False}),
        **write_settings(entry),
    }
    ranks = {"insertion_order": entry.insertion_order, "priority": entry.priority}
    return {
        "id": number,
        **entry.model_dump(mode="json", include=shared),
        **{
            name: int(rank) if rank == int(rank) else rank for name, rank in ranks.items() if rank is not None
        },
        "position": "before_char" if entry.position == "before_char" else "after_char",
        "comment": entry.name,
        "content": write_decorators(entry),
        "selective": bool(entry.secondary_keys),
        "extensions": extensions,
    }
