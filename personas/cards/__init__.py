"""Character cards: reading them as people share them, and writing them."""

from personas.cards.card import Card
from personas.cards.export import export_card
from personas.cards.limits import MAX_CARD_BYTES
from personas.cards.reader import read_card

__all__ = ["MAX_CARD_BYTES", "Card", "export_card", "read_card"]
