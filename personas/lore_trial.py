"""What one message does to a lorebook, and why: a real scan, with its outcome put in words."""

from dataclasses import dataclass
from random import Random

from personas.lore_keys import Haystack, Keys, compile_pattern, pattern_source
from personas.lore_timers import Timers
from personas.lorebook import Scan, room_for
from personas.macros import Macros
from personas.schema import Entry, Lorebook

EXPLAINING_SECONDS = 1
_SECONDARY_RULES = {
    "and_any": "It also needs one of its second keys",
    "and_all": "It also needs all of its second keys",
    "not_any": "It stays out when the line has any of its second keys",
    "not_all": "It stays out when the line has all of its second keys",
}


@dataclass(frozen=True)
class Outcome:
    index: int
    """The entry's place in the book, from 0."""
    name: str
    fires: bool
    key: str
    """The first of its keys that was found, if any."""
    why: str


def try_line(book: Lorebook, line: str, macros: Macros, budget: int, spare: int) -> list[Outcome]:
    """For the first message of a scene. Entries that it does not concern are left out."""
    scan = Scan(book, [line], macros, Timers(1), Random(line))
    kept = scan.run(*room_for(book, budget, spare))
    keys = Keys(macros, EXPLAINING_SECONDS)
    said, lore = Haystack(line, keys), Haystack(scan.lore, keys)
    outcomes = []
    for index, entry in enumerate(book.entries):
        key = said_key = _first_found(entry.keys, entry, said)
        if index in scan.matched:
            key = key or _first_found(entry.keys, entry, lore)
            why = _why_in(entry, key, bool(said_key)) if index in kept else _why_dropped(entry, index, scan)
        elif key or (entry.constant and entry.enabled):
            why = _why_unmatched(entry, book, said)
        elif broken := _broken_key(entry, keys):
            why = f"“{broken}” is not a usable regular expression, so it never matches."
        else:
            continue
        outcomes.append(Outcome(index, entry.name, index in kept, key, why))
    return sorted(outcomes, key=lambda outcome: not outcome.fires)


def _first_found(keys: tuple[str, ...], entry: Entry, haystack: Haystack) -> str:
    return next((key for key in keys if haystack.holds(key, entry)), "")


def _why_in(entry: Entry, key: str, was_said: bool) -> str:
    chance = f" Its chance is {entry.probability:g}%." if entry.probability < 100 else ""
    if entry.constant:
        return f"It is always on.{chance}"
    where = "The line" if was_said else "Another entry's text"
    return f"{where} has “{key}”.{chance}"


def _why_dropped(entry: Entry, index: int, scan: Scan) -> str:
    if index not in scan.chosen:
        return f"Another entry won its group ({', '.join(entry.groups)})."
    if index not in scan.found:
        return f"It lost the draw this time: its chance is {entry.probability:g}%."
    return "There is no room left for it in the prompt."


def _why_unmatched(entry: Entry, book: Lorebook, said: Haystack) -> str:
    depth = book.scan_depth if entry.scan_depth is None else entry.scan_depth
    barred = _first_found(entry.exclude_keys, entry, said)
    reasons = (
        (not entry.enabled, "It is switched off."),
        (not entry.content, "It has no text."),
        (Timers(1).blocks(entry), f"It waits until the scene has {entry.delay} messages."),
        (barred, f"“{barred}” keeps it out."),
        (entry.delay_until_recursion, "It waits for another entry to bring it in."),
        (not depth, "It searches no messages: its depth of search is 0."),
        (
            entry.secondary_keys and not said.activates(entry),
            f"{_SECONDARY_RULES[entry.secondary_logic]}: {', '.join(entry.secondary_keys)}.",
        ),
    )
    return next(
        (why for applies, why in reasons if applies), "The search ran out of time before reaching it."
    )


def _broken_key(entry: Entry, keys: Keys) -> str:
    for key in entry.keys if entry.enabled else ():
        source = pattern_source(key, entry)
        if source and keys.may_search(is_pattern=True) and not compile_pattern(keys.as_pattern(source)):
            return key
    return ""
