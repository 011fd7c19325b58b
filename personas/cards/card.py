"""What an imported file held."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from personas.merging import with_lore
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

    def left_out_of(self, stored: Persona, into: str | None) -> tuple[str, ...]:
        """Also what was not applied because `stored`, the result of the import, was there already."""
        newer = stored
        if into is not None and self.lorebook.entries:
            newer = with_lore(stored, self.lorebook, replace=True)
        elif into is None and self.persona:
            newer = self.persona
        if (newer.lorebook, newer.length_scale) == (stored.lorebook, stored.length_scale):
            return self.left_out
        what = "reply length" if newer.lorebook == stored.lorebook else "lore settings"
        kept = f'its {what}: "{stored.id}" already has this from an earlier import, and stays as it is'
        return (*self.left_out, f"{kept}. To update it, the operator can import it with --replace")

    @property
    def lorebook_entries(self) -> int:
        """Disabled and empty ones included."""
        return len(self.lorebook.entries)
