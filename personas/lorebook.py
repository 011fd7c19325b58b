"""Selects the lore entries for a conversation."""

import time
from collections.abc import Sequence

from personas.lore_keys import Haystack
from personas.schema import Entry, Lorebook

MAX_SCANNED_CHARACTERS = 16_000
MAX_RECURSION_STEPS = 8
SCAN_SECONDS = 0.1
"""Processor time for one scan. Past it no further key matches, and constant entries still apply."""


def activate(book: Lorebook, recent_texts: Sequence[str], budget_tokens: int) -> list[Entry]:
    """The entries for the prompt, in insertion order. `recent_texts` is oldest first."""
    deadline = time.thread_time() + SCAN_SECONDS
    budget = min(budget_tokens, book.token_budget or budget_tokens)
    waiting = {index: entry for index, entry in enumerate(book.entries) if entry.enabled and entry.content}
    found: dict[int, Entry] = {}
    lore = ""
    for _ in range(1 + MAX_RECURSION_STEPS if book.recursive_scanning else 1):
        matched = _scan(waiting, book.scan_depth, recent_texts, lore, deadline)
        found |= matched
        more = "\n".join(
            entry.content for entry in _within(budget, matched).values() if not entry.prevent_recursion
        )
        if not more:
            break
        lore += "\n" + more
        waiting = {
            index: entry
            for index, entry in waiting.items()
            if index not in found and not entry.exclude_recursion
        }
    kept = _within(budget, found)
    return [kept[index] for index in sorted(kept, key=lambda index: (kept[index].insertion_order, index))]


def estimate_tokens(text: str) -> int:
    """Four ASCII characters make a token, and any other character is one."""
    ascii_count = len(text.encode("ascii", "ignore"))
    return (ascii_count + 3) // 4 + len(text) - ascii_count


def _scan(
    entries: dict[int, Entry], book_depth: int, texts: Sequence[str], lore: str, deadline: float
) -> dict[int, Entry]:
    haystacks: dict[int, Haystack] = {}
    matched = {}
    for index, entry in entries.items():
        depth = min(book_depth if entry.scan_depth is None else entry.scan_depth, len(texts))
        if depth not in haystacks:
            talk = "\n".join(texts[len(texts) - depth :])[-MAX_SCANNED_CHARACTERS:]
            haystacks[depth] = Haystack(talk + lore, deadline)
        if _applies(entry, haystacks[depth]):
            matched[index] = entry
    return matched


def _applies(entry: Entry, haystack: Haystack) -> bool:
    if not (entry.constant or any(haystack.holds(key, entry) for key in entry.keys)):
        return False
    if any(haystack.holds(key, entry) for key in entry.exclude_keys):
        return False
    if entry.constant or not entry.secondary_keys:
        return True
    hits = [haystack.holds(key, entry) for key in entry.secondary_keys]
    outcomes = {
        "and_any": any(hits),
        "and_all": all(hits),
        "not_any": not any(hits),
        "not_all": not all(hits),
    }
    return outcomes[entry.secondary_logic]


def _within(budget: int, entries: dict[int, Entry]) -> dict[int, Entry]:
    kept = {}
    for index in sorted(entries, key=lambda index: _importance(entries[index]), reverse=True):
        cost = estimate_tokens(entries[index].content)
        if cost <= budget:
            kept[index] = entries[index]
            budget -= cost
    return kept


def _importance(entry: Entry) -> tuple[bool, float, float]:
    priority = entry.insertion_order if entry.priority is None else entry.priority
    return entry.constant, priority, entry.insertion_order
