"""What a persona remembers of a person: earlier talk and lasting facts."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from bot.memory.terms import terms_of
from bot.scene import Memory
from storage.database import Connection, Database
from storage.history import Owner
from storage.memory import facts, index
from storage.memory.tables import facts as facts_table
from storage.tables import messages

if TYPE_CHECKING:
    from bot.encoder.encoder import Encoder

EXPIRY_BATCH = 200


class Memories:
    def __init__(self, database: Database, encoder: "Encoder | None") -> None:
        self._database = database
        self._encoder = encoder

    async def index(
        self,
        db: Connection,
        owner: Owner,
        message_id: int,
        text: str,
        *,
        by_persona: bool,
        speaker: str,
        at: float,
    ) -> None:
        await index.add(db, message_id, " ".join(terms_of(text)))

    async def keep_facts(
        self, db: Connection, owner: Owner, suggestions: Sequence[str], said: str, at: float
    ) -> None:
        for text in suggestions:
            if set(terms := terms_of(text)) & set(terms_of(said)):
                await facts.add(db, owner, text=text, terms=" ".join(terms), pinned=False, at=at)

    async def recall(self, owner: Owner, query: str, *, in_view: Collection[int]) -> tuple[Memory, ...]:
        """Opens its own connection, so call it outside any other."""
        wanted = set(terms_of(query))
        async with self._database.read() as db:
            known = [row for row in await facts.of(db, owner) if wanted & set(row["terms"].split())]
            entries = await index.entries(db, owner, 0, 10000)
            ids = [e["id"] for e in entries if e["id"] not in in_view and wanted & set(e["terms"].split())]
            lines = await index.lines(db, owner, ids[:5])
        return (
            *(Memory(row["text"], row["at"], is_fact=True) for row in known),
            *(Memory(row["text"], row["at"], by_persona=row["by_persona"]) for row in lines.values()),
        )

    async def catch_up(self) -> None:
        """Embed whatever lacks a vector."""

    async def erase_facts(
        self, db: Connection, person_id: int, *, persona_id: str | None = None, place: str | None = None
    ) -> None:
        await facts.erase(db, person_id, persona_id=persona_id, place=place)

    async def expire(self, before: float) -> None:
        for table in (messages, facts_table):
            erased = EXPIRY_BATCH
            while erased == EXPIRY_BATCH:
                async with self._database.write() as db:
                    erased = await index.expire(db, table, before, EXPIRY_BATCH)
