"""What an imported file held."""

from dataclasses import dataclass

from personas.schema import Lorebook, Persona


@dataclass(frozen=True)
class Card:
    persona: Persona | None
    """None for a world-info file, which holds only lore."""
    lorebook: Lorebook
    avatar: bytes | None = None
    left_out: tuple[str, ...] = ()
    """What was not carried over, as phrases to show the importer."""
    alternate_greetings: int = 0

    @property
    def lorebook_entries(self) -> int:
        """Disabled and empty ones included."""
        return len(self.lorebook.entries)
