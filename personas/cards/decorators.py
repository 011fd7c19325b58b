"""The `@@name value` lines that may open a V3 lorebook entry."""

from typing import get_args

from personas.cards.values import Fields, as_count, as_number, as_texts
from personas.schema import Entry, Role

FOR_GOOD = 10**9
"""More messages than any scene has."""

_SWITCHES: dict[str, Fields] = {
    "activate": {"constant": True},
    "dont_activate": {"enabled": False},
    "keep_activate_after_match": {"sticky": FOR_GOOD},
    "dont_activate_after_match": {"cooldown": FOR_GOOD},
}
_POSITIONS = {
    "before_desc": "before_char",
    "after_desc": "after_char",
    "personality": "after_char",
    "scenario": "after_char",
}


def read_decorators(entry: Fields) -> Fields:
    """Turn decorators into the entry's own fields. The rest leave the content, and are kept for export."""
    lines = entry["content"].split("\n")
    count = next((index for index, line in enumerate(lines) if line and line[:2] != "@@"), len(lines))
    changes: Fields = {}
    unknown = []
    understood = False
    for line in filter(None, lines[:count]):
        if line.startswith("@@@") and understood:  # a fallback for the decorator above it
            continue
        name, _, value = line.lstrip("@").partition(" ")
        fields = _fields_for(name, value.strip(), entry)
        understood = bool(fields)
        changes = fields | changes
        if not understood:
            unknown.append(line)
    if changes.get("constant"):  # @@activate overrules @@dont_activate
        changes.pop("enabled", None)
    if "depth" in changes:  # @@position overrules it
        changes.setdefault("position", "at_depth")
    if unknown:
        changes["card_data"] = entry["card_data"] | {"decorators": unknown}
    return entry | changes | {"content": "\n".join(lines[count:]).strip()}


def write_decorators(entry: Entry) -> str:
    lines = list(as_texts(entry.card_data.get("decorators")))
    if entry.exclude_keys:
        lines.append("@@exclude_keys " + ",".join(entry.exclude_keys))
    return "\n".join([*lines, entry.content])


def _fields_for(name: str, value: str, entry: Fields) -> Fields:
    keys = as_texts(value.split(","))
    match name:
        case "scan_depth" if as_count(value) is not None:
            return {"scan_depth": as_count(value)}
        case "position" if value in _POSITIONS:
            return {"position": _POSITIONS[value]}
        case "role" if value in get_args(Role):
            return {"role": value}
        case "exclude_keys" if keys:
            return {"exclude_keys": keys}
        case "additional_keys" if keys and not entry["secondary_keys"]:
            return {"secondary_keys": keys, "secondary_logic": "and_any"}
    return _SWITCHES.get(name) or _numeric_fields(name, as_number(value))


def _numeric_fields(name: str, number: float | None) -> Fields:
    if number is None:
        return {}
    count = as_count(number) or 0
    fields: dict[str, Fields] = {
        "depth": {"depth": count},
        "activate_only_after": {"delay": min(2 * count, FOR_GOOD)},  # it counts only the character's messages
        "probability": {"probability": min(max(number, 0), 100)},  # RisuAI's
    }
    return fields.get(name, {})
