"""Sticky, cooldown and delay. They are counted in messages, as SillyTavern counts them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b

from personas.schema import Entry, Lorebook


@dataclass(frozen=True)
class Timers:
    """One persona's timers in one scene. Each holds an entry's key, and the count at which it ends."""

    messages: int = 0
    """In the scene, up to and including the one that is being answered."""
    sticky: dict[str, int] = field(default_factory=dict)
    cooldown: dict[str, int] = field(default_factory=dict)

    def at(self, messages: int, book: Lorebook) -> "Timers":
        """For a later reply. A sticky entry's cooldown starts at the first reply that it no longer holds."""
        sticky = {key: end for key, end in self.sticky.items() if messages < end}
        cooldown = {key: end for key, end in self.cooldown.items() if messages < end}
        if ended := self.sticky.keys() - sticky.keys():
            cooling = ((_key(entry), entry.cooldown) for entry in book.entries if entry.cooldown)
            cooldown |= {key: messages + length for key, length in cooling if key in ended}
        return Timers(messages, sticky, cooldown)

    def started_by(self, entries: Iterable[Entry]) -> "Timers":
        """Once these are in a prompt. Matching again does not lengthen a timer."""
        sticky, cooldown = dict(self.sticky), dict(self.cooldown)
        for entry in entries:
            if entry.sticky:
                sticky.setdefault(_key(entry), self.messages + entry.sticky)
            elif entry.cooldown:
                cooldown.setdefault(_key(entry), self.messages + entry.cooldown)
        return Timers(self.messages, sticky, cooldown)

    def holds(self, entry: Entry) -> bool:
        return bool(entry.sticky and self.sticky) and _key(entry) in self.sticky

    def blocks(self, entry: Entry) -> bool:
        is_cooling = bool(entry.cooldown and self.cooldown) and _key(entry) in self.cooldown
        return is_cooling or self.messages < entry.delay


def is_timed(book: Lorebook) -> bool:
    return any(entry.sticky or entry.cooldown or entry.delay for entry in book.entries)


def _key(entry: Entry) -> str:
    """It survives a change of order. Editing the entry ends its timers."""
    identity = "\0".join([*entry.keys, entry.content, f"{entry.sticky} {entry.cooldown}"])
    return blake2b(identity.encode(errors="replace"), digest_size=6).hexdigest()
