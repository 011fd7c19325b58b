"""Lorebooks as cards, SillyTavern, NovelAI, Agnai and RisuAI spell them."""

import re
from collections import Counter
from typing import Any

from personas.cards.decorators import read_decorators, write_decorators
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
from personas.schema import MAX_ENTRIES, Entry, Lorebook

MAX_CHECKED_PATTERNS = 200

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
    **{
        name: (name,)
        for name in ("enabled", "disable", "selective", "selectiveLogic", "position", "priority")
    },
}
_READ = {spelling for spellings in _SPELLINGS.values() for spelling in spellings}
_BOOKKEEPING = {"id", "uid", "display_index", "displayIndex", "addMemo", "extensions"}
# SillyTavern writes some thirty settings into every entry. At their defaults they would only bury the lore.
_DEFAULTS = {"probability": 100, "useProbability": True, "depth": 4, "group_weight": 100, "groupWeight": 100}
_UNSUPPORTED = {
    "probability": "trigger probability",
    "group": "inclusion groups",
    "sticky": "timed effects",
    "cooldown": "timed effects",
    "delay": "timed effects",
    "delay_until_recursion": "delay until recursion",
    "delayUntilRecursion": "delay until recursion",
    "vectorized": "vector matching",
    "decorators": "some @@ decorators",
}
_SEPARATOR = re.compile(r"[,，、\n]")


def read_book(value: Any) -> Lorebook:
    fields = {"entries": value} if isinstance(value, list) else as_fields(value)
    entries = [entry for entry in as_list(fields.get("entries")) if isinstance(entry, dict)]
    if len(entries) > MAX_ENTRIES:
        raise PersonaError(f"The lorebook has more than {MAX_ENTRIES:,} entries. Split it.")
    return Lorebook.model_validate(
        {
            "name": as_text(fields.get("name")),
            "scan_depth": as_count(first(fields, "scan_depth", "scanDepth")),
            "token_budget": as_count(first(fields, "token_budget", "tokenBudget")) or None,
            "recursive_scanning": as_flag(first(fields, "recursive_scanning", "recursiveScanning")),
            "entries": [_read_entry(entry) for entry in entries],
            "card_data": {key: fields[key] for key in ("description", "extensions") if fields.get(key)},
        }
    )


def write_book(book: Lorebook) -> Fields:
    settings = book.model_dump(exclude={"entries", "card_data"}, exclude_none=True)
    entries = [_write_entry(entry, number) for number, entry in enumerate(book.entries)]
    return {"extensions": {}} | book.card_data | settings | {"entries": entries}


def left_out_of(book: Lorebook) -> list[str]:
    features = Counter(
        feature
        for entry in book.entries
        for feature in dict.fromkeys(_UNSUPPORTED[key] for key in entry.card_data if key in _UNSUPPORTED)
    )
    notes = [f"lore setting: {feature} (entries: {count})" for feature, count in features.items()]
    patterns = [
        source
        for entry in book.entries
        for key in (*entry.keys, *entry.secondary_keys)
        if (source := pattern_source(key, entry))
    ]
    if broken := sum(compile_pattern(source) is None for source in patterns[:MAX_CHECKED_PATTERNS]):
        notes.append(f"lore keys with invalid or too costly patterns, which never match ({broken})")
    return notes


def _read_entry(given: Fields) -> Entry:
    extensions = as_fields(given.get("extensions"))
    fields = given | {key: value for key, value in extensions.items() if value is not None}
    found = {name: first(given, *names) for name, names in _SPELLINGS.items()}
    found |= {name: first(extensions, *names) for name, names in _SPELLINGS.items() if found[name] is None}
    extra = {
        key: value
        for key, value in fields.items()
        if key not in _READ and key not in _BOOKKEEPING and value and value != _DEFAULTS.get(key)
    }
    by_chance = as_flag(fields.get("useProbability"), default=True)
    if not by_chance:
        extra.pop("probability", None)
    never = as_flag(found["disable"]) or (by_chance and as_number(fields.get("probability")) == 0)
    selective = as_flag(found["selective"], default="selective" not in given)
    # SillyTavern sets use_regex on every entry, and means only its /slashed/ keys.
    from_sillytavern = "selectiveLogic" in extensions and "display_index" in extensions
    entry = {
        "name": as_text(found["name"]),
        "keys": _read_keys(found["keys"]),
        "secondary_keys": _read_keys(found["secondary_keys"]) if selective else (),
        "secondary_logic": _LOGIC[(as_count(found["selectiveLogic"]) or 0) % len(_LOGIC)],
        "content": as_text(found["content"]),
        "enabled": as_flag(found["enabled"], default=True) and not never,
        "constant": as_flag(found["constant"]),
        "case_sensitive": as_flag(found["case_sensitive"]),
        "whole_words": as_flag(found["whole_words"], default=True),
        "use_regex": as_flag(found["use_regex"]) and not from_sillytavern,
        "insertion_order": as_number(found["insertion_order"]),
        "priority": as_number(found["priority"]),
        "position": "before_char" if found["position"] in (None, 0, "0", "before_char") else "after_char",
        "scan_depth": as_count(found["scan_depth"]),
        "exclude_recursion": as_flag(found["exclude_recursion"]),
        "prevent_recursion": as_flag(found["prevent_recursion"]),
        "card_data": extra,
    }
    return Entry.model_validate(read_decorators(entry))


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
        "position",
    }
    extensions = {key: value for key, value in entry.card_data.items() if key != "decorators"} | {
        "selectiveLogic": _LOGIC.index(entry.secondary_logic),
        "case_sensitive": entry.case_sensitive,
        "match_whole_words": None if entry.whole_words else False,
        "scan_depth": entry.scan_depth,
        "exclude_recursion": entry.exclude_recursion,
        "prevent_recursion": entry.prevent_recursion,
    }
    ranks = {"insertion_order": entry.insertion_order, "priority": entry.priority}
    return {
        "id": number,
        **entry.model_dump(mode="json", include=shared),
        **{
            name: int(rank) if rank == int(rank) else rank for name, rank in ranks.items() if rank is not None
        },
        "comment": entry.name,
        "content": write_decorators(entry),
        "selective": bool(entry.secondary_keys),
        "extensions": extensions,
    }
