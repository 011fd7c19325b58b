"""Selects the lore entries for a conversation."""

from collections.abc import Sequence
from functools import partial
from random import Random

from personas.lore_groups import one_of_each_group
from personas.lore_keys import Haystack, Keys
from personas.lore_timers import Timers
from personas.macros import Macros, hidden_keys
from personas.schema import Entry, Lorebook

MAX_SCANNED_CHARACTERS = 16_000
MAX_RECURSION_STEPS = 8
LONG_SHARE = 2 / 3
"""An entry is long if it takes more than this of the budget."""
SCAN_SECONDS = 0.1
"""Processor time for a scan. Past it no further key matches. Constant and sticky entries still apply."""

_Rank = tuple[float, ...]


def activate(
    book: Lorebook,
    recent_texts: Sequence[str],
    budget_tokens: int,
    *,
    spare_tokens: int = 0,
    macros: Macros | None = None,
    timers: Timers | None = None,
    seed: str = "",
) -> list[Entry]:
    """The entries for the prompt, in insertion order. `recent_texts` is oldest first.

    One long entry may use `spare_tokens`, on top of the budget. The same seed draws the same entries.
    """
    scan = Scan(book, recent_texts, macros or Macros(), timers or Timers(len(recent_texts)), Random(seed))
    kept = scan.run(*room_for(book, budget_tokens, spare_tokens))
    return [kept[index] for index in sorted(kept, key=lambda index: (kept[index].insertion_order, index))]


def room_for(book: Lorebook, budget_tokens: int, spare_tokens: int) -> tuple[int, int]:
    """The budget and the spare tokens, within the book's own limit."""
    most = min(budget_tokens + spare_tokens, book.token_budget or budget_tokens + spare_tokens)
    return min(budget_tokens, most), max(most - budget_tokens, 0)


def estimate_tokens(text: str) -> int:
    """Four ASCII characters make a token, and any other character is one."""
    ascii_count = len(text.encode("ascii", "ignore"))
    return (ascii_count + 3) // 4 + len(text) - ascii_count


class Scan:
    """Entries are known by their index in the book.

    After `run`, those in `matched` had their keys, those in `chosen` also won their groups, and those in
    `found` also won their draw.
    """

    def __init__(
        self, book: Lorebook, texts: Sequence[str], macros: Macros, timers: Timers, chance: Random
    ) -> None:
        self._keys = Keys(macros, SCAN_SECONDS)
        self._book, self._texts, self._macros, self._chance = book, texts, macros, chance
        self._waiting = {
            index: entry
            for index, entry in enumerate(book.entries)
            if entry.enabled and entry.content and not timers.blocks(entry)
        }
        self._sticky = {index for index, entry in self._waiting.items() if timers.holds(entry)}
        self.matched: set[int] = set()
        self.chosen: set[int] = set()
        self.found: dict[int, Entry] = {}
        self.lore = ""
        """The entries' text that recursion searched."""
        self._ranks: dict[int, _Rank] = {}
        self._latest = Haystack("".join(texts[-1:])[-MAX_SCANNED_CHARACTERS:], self._keys)

    def run(self, budget: int, spare: int) -> dict[int, Entry]:
        levels = sorted({entry.delay_until_recursion for entry in self._waiting.values()} - {0})
        level = 0
        for step in range(1 + MAX_RECURSION_STEPS):
            entered = self._within(budget, spare, self._step(step, level))
            more = "".join(self._text_to_scan(entry) for entry in entered.values())
            if self._keys.is_out_of_time or not (more or (self.lore and levels)):
                break
            if levels and not (more and level):  # the next level opens when this one finds nothing more
                level = levels.pop(0)
            self.lore += more
            self._waiting = {
                index: entry
                for index, entry in self._waiting.items()
                if self._recurses(entry) and not entry.exclude_recursion
            }
        return self._within(budget, spare, self.found)

    def _step(self, step: int, level: int) -> dict[int, Entry]:
        """Keys, then inclusion groups, then probability. An entry that loses gets no second try."""
        haystack = partial(self._haystack, {})
        matched = {
            index: entry
            for index, entry in self._waiting.items()
            if index in self._sticky
            or (entry.delay_until_recursion <= level and haystack(entry).activates(entry))
        }
        for index in matched:
            del self._waiting[index]
        taken = {name for entry in self.found.values() for name in entry.groups}
        chosen = one_of_each_group(
            matched, taken, self._sticky, lambda entry: haystack(entry).score(entry), self._chance
        )
        drawn = {
            index: entry
            for index, entry in chosen.items()
            if index in self._sticky or self._chance.random() * 100 < entry.probability
        }
        self.matched.update(matched)
        self.chosen.update(chosen)
        self.found |= drawn
        self._ranks |= {index: self._rank(index, entry, step) for index, entry in drawn.items()}
        return drawn

    def _haystack(self, made: dict[int, Haystack], entry: Entry) -> Haystack:
        texts = self._texts
        depth = min(self._book.scan_depth if entry.scan_depth is None else entry.scan_depth, len(texts))
        if depth not in made:
            talk = "\n".join(texts[len(texts) - depth :])[-MAX_SCANNED_CHARACTERS:]
            made[depth] = Haystack(talk + self.lore, self._keys)
        return made[depth]

    def _recurses(self, entry: Entry) -> bool:
        return self._book.recursive_scanning if entry.recursive is None else entry.recursive

    def _text_to_scan(self, entry: Entry) -> str:
        if entry.prevent_recursion or not self._recurses(entry):
            return ""
        if not (self._book.macros_in_recursion or entry.recursive):
            return f"\n{entry.content}"
        texts = [entry.content, *hidden_keys(entry.content)]
        return "".join(f"\n{self._macros.fill(text, is_fresh=entry.is_fleeting)}" for text in texts)

    def _rank(self, index: int, entry: Entry, step: int) -> _Rank:
        """Who gets the budget first."""
        priority = entry.insertion_order if entry.priority is None else entry.priority
        distance, is_just_named = 0, False
        # An entry that brought its own recursion into the book must not push out those that were there.
        if self._book.nearest_first or entry.recursive:
            distance, is_just_named = step, any(self._latest.holds(key, entry) for key in entry.keys)
        return (
            entry.constant,
            index in self._sticky,
            -distance,
            priority,
            entry.insertion_order,
            is_just_named,
        )

    def _within(self, budget: int, spare: int, entries: dict[int, Entry]) -> dict[int, Entry]:
        ranked = sorted(entries, key=self._ranks.__getitem__, reverse=True)
        kept, left = {}, budget
        # Without `nearest_first`, a long entry waits for the second round, where it can push out no other.
        for may_overrun in (True,) if self._book.nearest_first else (False, True):
            for index in ranked:
                if index in kept:
                    continue
                cost = estimate_tokens(entries[index].content)
                if may_overrun and left < cost <= left + spare and cost > LONG_SHARE * budget:
                    left, spare = left + spare, 0
                if cost <= left:
                    kept[index] = entries[index]
                    left -= cost
        return kept
