"""SillyTavern's settings for when a lore entry applies, and where it goes."""

from typing import Any, get_args

from personas.cards.values import Fields, as_count, as_fields, as_flag, as_number, as_text, as_texts, first
from personas.schema import Entry, Position, Role

_POSITIONS: tuple[Position, ...] = get_args(Position)
_ROLES: tuple[Role, ...] = get_args(Role)
# As a card's `extensions` spell it, and then as a world-info file does.
_SPELLINGS = {
    "groups": ("group",),
    "group_weight": ("group_weight", "groupWeight"),
    "group_override": ("group_override", "groupOverride"),
    "group_scoring": ("use_group_scoring", "useGroupScoring"),
    "delay_until_recursion": ("delay_until_recursion", "delayUntilRecursion"),
    **{
        name: (name,)
        for name in ("position", "depth", "role", "probability", "sticky", "cooldown", "delay", "recursive")
    },
}
SETTING_NAMES = {"useProbability", *(name for names in _SPELLINGS.values() for name in names)}
# By the start of the setting's name, in lower case and without underscores.
_UNSUPPORTED = {
    "vectorized": "vector matching",
    "decorators": "some @@ decorators",
    "triggers": "generation triggers",
    "characterfilter": "character filters",
    "ignorebudget": "ignoring the budget",
    "automationid": "automation ids",
    "outletname": "outlets",
    **dict.fromkeys(
        ("matchpersona", "matchcharacter", "matchscenario", "matchcreator"),
        "matching keys in the card's text",
    ),
}


def read_settings(fields: Fields) -> Fields:
    """A number out of range becomes the nearest in range. Anything else that is odd gives the default."""
    found = {name: first(fields, *names) for name, names in _SPELLINGS.items()}
    by_chance = as_flag(fields.get("useProbability"), default=True)
    level = found["delay_until_recursion"]
    return {
        "position": _named(found["position"], _POSITIONS, "after_char"),
        "depth": as_count(_within(found["depth"], 10**9)),
        "role": _named(found["role"], _ROLES, "system"),
        "probability": _within(found["probability"], 100) if by_chance else None,
        "groups": tuple(dict.fromkeys(as_texts(as_text(found["groups"]).replace("\n", ",").split(",")))),
        "group_weight": _within(found["group_weight"], 10**9),
        "group_override": as_flag(found["group_override"]),
        "group_scoring": as_flag(found["group_scoring"]),
        "delay_until_recursion": int(as_flag(level)) if as_number(level) is None else as_count(level),
        "recursive": None if found["recursive"] is None else as_flag(found["recursive"]),
        **{name: as_count(found[name]) for name in ("sticky", "cooldown", "delay")},
    }


def write_settings(entry: Entry) -> Fields:
    """Only those that differ from the defaults, which are SillyTavern's too."""
    values = entry.model_dump(include=set(_SPELLINGS), exclude_defaults=True)
    numbers = {"position": _POSITIONS.index(entry.position), "role": _ROLES.index(entry.role)}
    spelled = numbers | {"groups": ", ".join(entry.groups)}
    if entry.position == "at_depth":
        values |= {"depth": entry.depth, "role": entry.role}
    elif entry.position == "after_char":
        del values["position"]  # the card's own field says it
    settings = {_SPELLINGS[name][0]: spelled.get(name, value) for name, value in values.items()}
    return settings | ({"useProbability": True} if "probability" in settings else {})


def unsupported_in(entry: Entry) -> list[str]:
    names = [
        name.replace("_", "").lower()
        for name, value in entry.card_data.items()
        if not isinstance(value, dict) or first(as_fields(value), "names", "tags")  # an empty filter is none
    ]
    return list(
        dict.fromkeys(
            label for name in names for start, label in _UNSUPPORTED.items() if name.startswith(start)
        )
    )


def _named(value: Any, names: tuple[str, ...], otherwise: str) -> str | None:
    """By SillyTavern's number, or by name."""
    if value is None or value in names:
        return None if value is None else str(value)
    number = as_count(value)
    return names[number] if number is not None and number < len(names) else otherwise


def _within(value: Any, most: int) -> float | None:
    number = None if isinstance(value, bool) else as_number(value)
    return None if number is None else min(max(number, 0), most)
