"""Everything that a prompt may know about one turn. What is not here cannot leak into one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Literal

from bot.core.languages import ENGLISH
from personas.lore_timers import Timers
from personas.schema import Entry, Persona


@dataclass(frozen=True)
class Line:
    """One earlier message of this conversation."""

    speaker: str
    """Distinct for each member, even when two share a name."""
    text: str
    persona_id: str = ""
    """Empty when a member said it."""
    at: float = 0
    """0 when unknown."""
    turn: int = 0
    """The turn that it belongs to. 0 when unknown."""
    is_overheard: bool = False
    """It was not meant for the bot. Only a reply's prompt has such lines."""


@dataclass(frozen=True)
class Memory:
    text: str
    at: float
    is_fact: bool = False
    by_persona: bool = False
    """The persona said it, not the member."""
    is_vital: bool = False
    """A fact that it could do harm to overlook in this reply."""
    speaker: str = ""
    """Who wrote it, if it is a passage of the story. Real talk has none."""
    order: tuple[int, int] = (0, 0)
    """Where it stands in the story: its line, and its sentence in that line."""


@dataclass(frozen=True)
class Enclosure:
    """What a message carries besides its sender's own words. It is untrusted, and never scored."""

    kind: Literal["quote", "forward", "file", "unread"]
    source: str
    """The author of a quote or a forward, a file's name, or what the unread thing is."""
    text: str = ""
    """For something unread, why."""
    is_own: bool = False
    """The sender wrote it, as with a forward of their own message."""


@dataclass
class LoreTurn:
    """Only the prompt knows which entries had room, so it notes them here, and those start their timers."""

    timers: Timers
    shown: Sequence[Entry] = ()

    @property
    def timers_after(self) -> Timers:
        return self.timers.started_by(self.shown)


@dataclass(frozen=True)
class Scene:
    persona: Persona
    speaker: str
    text: str
    """Whole and uncut. Empty when there is only a gift, a picture or a check-in."""
    now: float
    language: str = ENGLISH
    """Of stock lines."""
    reply_language: str = ""
    """The ISO 639 code of the language that the model should write in. Empty leaves that to the model."""
    zone: tzinfo | None = None
    """The member's time zone, if they have set one."""
    in_group: bool = False
    history: tuple[Line, ...] = ()
    """Oldest first. Its start moves in jumps, so that prefix caches keep hitting."""
    answers: tuple[Line, ...] = ()
    """What other personas have already replied to this message."""
    company: tuple[str, ...] = ()
    """The names of the other personas that answer this message, before or after."""
    lines_exchanged: int = 0
    """Between this member and the persona here, in view or not."""
    summary: str = ""
    """Of the lines before `history`. Only a DM or a story has one."""
    description: str = ""
    """The member's own, from `/me`."""
    roles: tuple[tuple[str, str], ...] = ()
    """In a group's story, the other players in view: each one's name, and their `/me` for the story."""
    standing_facts: tuple[Memory, ...] = ()
    """What matters most about the member, whatever they are talking about."""
    memories: tuple[Memory, ...] = ()
    """What a search found for this message, most relevant first."""
    pictures: tuple[bytes, ...] = ()
    enclosures: tuple[Enclosure, ...] = ()
    room: str = ""
    """The names of the server, channel and topic, as a phrase. Untrusted, and empty in a DM."""
    listens: bool = False
    """The history may hold overheard lines."""
    server_note: str = ""
    """From `/server note`. Untrusted."""
    romance: bool = False
    gesture: str = ""
    """What they did in place of saying something, such as giving a gift, as the history will show it."""
    turn: int = 0
    """The turn that is being answered. 0 outside a turn."""
    in_story: bool = False
    is_aside: bool = False
    """For the reader alone: `text` is only what they said out of character."""
    has_minor: bool = False
    """The card, or a player of the story, says that someone is under 18. `romance` is then off."""
    note: str = ""
    """The author's note, from `/note`. Untrusted."""
    pins: tuple[Line, ...] = ()
    """What is pinned of a story's lines, oldest first, unless it is among the very latest."""
    lore_turn: LoreTurn | None = None
    """None for a persona without timed lore."""

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, self.zone or UTC)

    @property
    def silence(self) -> float:
        """The seconds since the last line, or 0 if there is none."""
        return max(self.now - self.history[-1].at, 0) if self.history and self.history[-1].at else 0
