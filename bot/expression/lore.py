"""The lore of one turn, and where each entry goes in the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.core.scene import Scene
from bot.expression.budget import Budget
from bot.expression.card_text import card_text, macros_of
from bot.models.base import ChatMessage
from bot.models.tokens import count_tokens
from personas.lorebook import activate
from personas.schema import Entry, Position

BACKGROUND = "Background, for your knowledge. Nobody has said it in this chat:"
NEAR_DEPTH = 4
"""Deeper than this, an entry does not need to follow the end of a cued prompt."""


@dataclass(frozen=True)
class Lore:
    """Each part is in insertion order."""

    in_sheet: Sequence[Entry] = ()
    """Beside the description or the examples."""
    keyed: Sequence[Entry] = ()
    """These come and go, so they follow the sheet, which then stays cached."""
    in_chat: Sequence[Entry] = ()

    def at(self, position: Position, scene: Scene) -> str:
        return background([entry for entry in self.in_chat if entry.position == position], scene)

    def by_depth(self, scene: Scene) -> list[tuple[int, ChatMessage]]:
        """Deepest first. Many providers refuse a system message mid-chat, so a user message stands in."""
        entries = [entry for entry in self.in_chat if entry.position == "at_depth"]
        entries.sort(key=lambda entry: -entry.depth)
        messages = []
        # At depth 0, the persona's own message would be taken for the start of its reply.
        for (depth, role), run in groupby(entries, lambda e: (e.depth, e.role if e.depth else "system")):
            alike = list(run)
            text = background(alike, scene) if role == "system" else "\n".join(_texts(alike, scene))
            messages.append((depth, ChatMessage("assistant" if role == "assistant" else "user", text)))
        return messages


@dataclass(frozen=True)
class CuedLore:
    """For a prompt that grows only at its end, where changing an earlier message loses the cache."""

    in_sheet: Sequence[Entry]
    told_once: list[str]
    """Each stays with the message that brought it in, for as long as it is active."""
    before: str
    """This and `after` stand beside the latest message, on this turn alone."""
    after: str


def active_lore(scene: Scene, budget: Budget, *, ceiling: Budget | None = None) -> Lore:
    """One long entry may go over the `budget`, as far as the `ceiling` allows."""
    book, turn = scene.persona.lorebook, scene.lore_turn
    if not book.entries:
        return Lore()
    # Keys are looked for in what people wrote, so they take the names as those are written.
    macros = replace(macros_of(scene), char=scene.persona.char, user=scene.speaker)
    active = activate(
        book,
        [*(line.text for line in scene.history), scene.text],
        budget.lore,
        spare_tokens=(ceiling or budget).most_lore - budget.lore,
        macros=macros,
        timers=turn.timers if turn else None,
        seed=macros.turn,
    )
    if turn:
        turn.shown = active
    varying = (each for each in book.entries if each.enabled and not each.is_in_chat and _varies(each))
    first_keyed = min((entry.insertion_order for entry in varying), default=float("inf"))

    def is_in_sheet(entry: Entry) -> bool:
        is_static = not (_varies(entry) or entry.exclude_keys) and entry.insertion_order <= first_keyed
        return is_static or entry.position in ("before_examples", "after_examples")

    at_start = [entry for entry in active if not entry.is_in_chat]
    return Lore(
        [entry for entry in at_start if is_in_sheet(entry)],
        [entry for entry in at_start if not is_in_sheet(entry)],
        [entry for entry in active if entry.is_in_chat],
    )


def cued_lore(scene: Scene, budget: Budget) -> CuedLore:
    lore = active_lore(scene, budget)
    in_sheet = [entry for entry in lore.in_sheet if not _varies(entry)]
    told_once, before, after = [], [], []
    for entry in (*lore.keyed, *filter(_varies, lore.in_sheet), *lore.in_chat):
        if entry.is_in_chat and (entry.position != "at_depth" or not entry.depth):
            after.append(entry)
        elif entry.is_fleeting or (entry.is_in_chat and entry.depth <= NEAR_DEPTH):
            before.append(entry)
        else:
            told_once.append(background([entry], scene))
    after.sort(key=lambda entry: ("at_depth", "before_note", "after_note").index(entry.position))
    return CuedLore(in_sheet, told_once, background(before, scene), background(after, scene))


def background(lore: Sequence[Entry], scene: Scene) -> str:
    """Lore is often written as dialogue, so it is labelled and closed off."""
    return "\n".join([BACKGROUND, *_texts(lore, scene), "(End of background.)"]) if lore else ""


def _texts(lore: Sequence[Entry], scene: Scene) -> list[str]:
    # Each entry already fits the lore budget. The limit here is only on what its macros add.
    return [
        card_text(entry.content, scene, 2 * count_tokens(entry.content) + 20, is_fresh=entry.is_fleeting)
        for entry in lore
    ]


def _varies(entry: Entry) -> bool:
    return not entry.constant or entry.is_fleeting or bool(entry.delay or entry.delay_until_recursion)
