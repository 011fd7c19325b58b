"""What an imported file held."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from personas.portraits import Face
from personas.schema import Lorebook, Persona


@dataclass(frozen=True)
class Card:
    persona: Persona | None
    """None for a world-info file, which holds only lore, and for a zip of sprites."""
    lorebook: Lorebook
    avatar: bytes | None = None
    left_out: tuple[str, ...] = ()
    """What was not carried over, as phrases to show the importer."""
    alternate_greetings: int = 0
    portraits: Mapping[Face, bytes] = field(default_factory=dict)
    has_guesses: bool = False
    """It has no Moodring settings, so its tagline, temperament, tastes and reply length were guessed."""

    @property
    def pictures(self) -> dict[str, bytes]:
        """The avatar, and the portraits by their faces."""
        return ({"avatar": self.avatar} if self.avatar else {}) | dict(self.portraits.items())

    @property
    def is_sprites(self) -> bool:
        return self.persona is None and bool(self.portraits)

    def portraits_taken(self, into: str | None) -> list[Face]:
        """A character that is added to another persona gives only its lore."""
        return [] if into and self.persona else list(self.portraits)

    @property
    def lorebook_entries(self) -> int:
        """Disabled and empty ones included."""
        return len(self.lorebook.entries)
