"""A member's line in the history is made of parts: one for each message that its turn answered."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from bot.core.scene import Enclosure
from bot.models.enclosures import STORED_SENDER, describe, shortened
from bot.perception.media import Perceived
from bot.state.records import dump, load
from storage import history
from storage.database import Connection
from storage.engines.statement import Row

KEPT_TOKENS = 600
"""Of one message's files and forwards, so that a later question about them can be answered."""
PICTURE_LINE = "*sends a picture*"
QUOTE_LINE = "*points to an earlier message*"
# The quoted person's `/forget` could not reach their name or words here, so only this is kept of a quote.
_A_QUOTE = Enclosure("quote", "")


@dataclass(frozen=True)
class Part:
    typed: str = ""
    spoken: str = ""
    enclosures: tuple[Enclosure, ...] = ()
    has_picture: bool = False

    @property
    def words(self) -> str:
        """The sender's own."""
        return "\n".join(filter(None, (self.typed, self.spoken)))


def part_of(typed: str, perceived: Perceived) -> Part:
    typed = typed.strip()
    kept = shortened(
        [_A_QUOTE if each.kind == "quote" else each for each in perceived.enclosures], KEPT_TOKENS
    )
    return Part(typed, perceived.text.removeprefix(typed).strip(), tuple(kept), bool(perceived.pictures))


def words_of(parts: Collection[Part]) -> str:
    return "\n".join(part.words for part in parts if part.words)


def enclosures_of(parts: Collection[Part]) -> tuple[Enclosure, ...]:
    return tuple(dict.fromkeys(each for part in parts for each in part.enclosures))


def line_of(parts: Collection[Part]) -> str:
    """Enclosures come first and are marked, as they were in the turn's prompt."""
    enclosures = enclosures_of(parts)
    notes = [describe(each, STORED_SENDER) for each in enclosures if each != _A_QUOTE]
    if line := "\n".join(filter(None, [*notes, words_of(parts)])):
        return line
    return PICTURE_LINE if any(part.has_picture for part in parts) else QUOTE_LINE if enclosures else ""


def dump_parts(parts: Mapping[str, Part]) -> dict[str, Any]:
    """Most lines are one typed message, whose words need not be stored twice."""
    is_plain = list(parts.values()) == [Part(line_of(parts.values()))]
    return {key: None if is_plain else dump(part) for key, part in parts.items()}


async def load_parts(db: Connection, line: Row) -> dict[str, Part]:
    """By key. A line that no message can be traced to is one part."""
    contents = await history.parts_of(db, line["id"]) or {"": None}
    return {key: Part(line["text"]) if each is None else load(Part, each) for key, each in contents.items()}
