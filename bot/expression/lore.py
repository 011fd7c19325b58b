"""The lore of one turn, and where each entry goes in the prompt."""

from collections.abc import Sequence

from bot.core.scene import Scene
from bot.expression.budget import Budget
from bot.expression.card_text import card_text
from bot.models.tokens import count_tokens
from personas.lorebook import activate
from personas.schema import Entry

BACKGROUND = "Background, for your knowledge. Nobody has said it in this chat:"


def active_lore(scene: Scene, budget: Budget) -> tuple[list[Entry], list[Entry]]:
    """Entries that are always there, and those that come and go. The insertion order holds across the two."""
    book = scene.persona.lorebook
    if not book.entries:
        return [], []
    texts = [*(line.text for line in scene.history), scene.text]
    active = activate(book, texts, budget.lore)
    keyed = [entry.insertion_order for entry in book.entries if entry.enabled and not entry.constant]
    first_keyed = min(keyed, default=float("inf"))

    def is_static(entry: Entry) -> bool:
        return entry.constant and not entry.exclude_keys and entry.insertion_order <= first_keyed

    return [each for each in active if is_static(each)], [each for each in active if not is_static(each)]


def background(lore: Sequence[Entry], scene: Scene) -> str:
    """Lore is often written as dialogue, so it is labelled and closed off."""
    # Each entry already fits the lore budget. The limit here is only on what its macros add.
    texts = [card_text(entry.content, scene, 2 * count_tokens(entry.content) + 20) for entry in lore]
    return "\n".join([BACKGROUND, *texts, "(End of background.)"]) if lore else ""
