"""One owner's part of the index, held in memory while they talk.

The database is the truth. A shelf is checked against it before every search, so another process may add,
erase or move messages at any time.
"""

import asyncio
from array import array
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from itertools import takewhile

from bot.clock import HOUR
from bot.memory.terms import terms_of
from storage.database import Database
from storage.engines.statement import Row
from storage.history import Owner
from storage.memory import index

PAGE = 400
# Other turns get the event loop between slices.
SLICE = 25
PAUSE_BETWEEN_TALKS = HOUR
MEBIBYTE = 2**20
ROOM = 32 * MEBIBYTE
ROOM_WITH_VECTORS = 96 * MEBIBYTE


class Shelf:
    """Each message has a position, oldest first, and an entry at that position in every list."""

    def __init__(self) -> None:
        self.ids = array("q")
        self.lengths = array("I")
        self.talks = array("I")
        """Messages of one unbroken talk share a number."""
        self.wordings = array("q")
        """Equal for messages that say the same."""
        self.by_persona = bytearray()
        self.postings: dict[str, array[int]] = {}
        self.names: dict[bool, frozenset[str]] = {}
        """The terms of the member's name and of the persona's, by `by_persona`."""
        self.vectors = bytearray()
        self.embedded = 0
        """Vectors are made oldest first, so the first this many messages have one."""
        self.checksum = 0
        self.total_length = 0
        self._conversation, self._at = "", 0.0

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return 2000 + 30 * len(self) + 5 * self.total_length + 220 * len(self.postings) + len(self.vectors)

    def extend(self, rows: list[Row]) -> None:
        for row in rows:
            terms = (row["terms"] or "").split()
            position = len(self.ids)
            for term in terms:
                if term in self.postings:
                    self.postings[term].append(position)
                else:
                    self.postings[term] = array("I", [position])
            goes_on = (
                row["conversation"] == self._conversation and abs(row["at"] - self._at) < PAUSE_BETWEEN_TALKS
            )
            self.talks.append(self.talks[-1] if goes_on else position)
            self.ids.append(row["id"])
            self.lengths.append(len(terms))
            self.wordings.append(hash(row["terms"]))
            self.by_persona.append(row["by_persona"])
            self.checksum += row["id"]
            self.total_length += len(terms)
            self._conversation, self._at = row["conversation"], row["at"]
        for by_persona, name in {row["by_persona"]: row["speaker"] for row in rows}.items():
            self.names[by_persona] = frozenset(terms_of(name))

    def positions(self, ids: Iterable[int]) -> set[int]:
        found = ((bisect_left(self.ids, each), each) for each in ids)
        return {position for position, each in found if position < len(self) and self.ids[position] == each}

    def id_before(self, position: int) -> int:
        return self.ids[position - 1] if position else 0


Key = tuple[int, str, str]


class Shelves:
    """Keeps the shelves that were used last, within a fixed room. The very last is kept whatever its size."""

    def __init__(self, database: Database, *, with_vectors: bool) -> None:
        self._database = database
        self._with_vectors = with_vectors
        self._room = ROOM_WITH_VECTORS if with_vectors else ROOM
        self._kept: OrderedDict[Key, Shelf] = OrderedDict()
        self._size = 0

    @asynccontextmanager
    async def borrow(self, owner: Owner) -> AsyncIterator[Shelf]:
        """An up-to-date shelf that nobody else holds. One that an error interrupts is thrown away."""
        key = (owner.person_id, owner.persona_id, owner.place)
        shelf = self._take(key)
        if not await self._is_true(shelf, owner):
            shelf = Shelf()
        await self._add_messages(shelf, owner)
        if self._with_vectors:
            await self._add_vectors(shelf, owner)
        yield shelf
        self._put_back(key, shelf)

    def drop(self, person_id: int) -> None:
        for key in [key for key in self._kept if key[0] == person_id]:
            self._take(key)

    def _take(self, key: Key) -> Shelf:
        if key not in self._kept:
            return Shelf()
        self._size -= self._kept[key].size
        return self._kept.pop(key)

    def _put_back(self, key: Key, shelf: Shelf) -> None:
        self._take(key)
        while self._kept and self._size + shelf.size > self._room:
            self._take(next(iter(self._kept)))
        self._kept[key] = shelf
        self._size += shelf.size

    async def _is_true(self, shelf: Shelf, owner: Owner) -> bool:
        if not shelf:
            return True
        async with self._database.read() as db:
            return await index.checksum(db, owner, shelf.ids[-1]) == shelf.checksum

    async def _add_messages(self, shelf: Shelf, owner: Owner) -> None:
        while True:
            async with self._database.read() as db:
                rows = await index.entries(db, owner, shelf.id_before(len(shelf)), PAGE)
            for start in range(0, len(rows), SLICE):
                if start:
                    await asyncio.sleep(0)
                shelf.extend(rows[start : start + SLICE])
            if len(rows) < PAGE:
                return

    async def _add_vectors(self, shelf: Shelf, owner: Owner) -> None:
        while awaited := shelf.ids[shelf.embedded : shelf.embedded + PAGE]:
            async with self._database.read() as db:
                rows = await index.vectors(db, owner, shelf.id_before(shelf.embedded), len(awaited))
            made = {row["id"]: row["vector"] for row in rows}
            vectors = list(takewhile(bool, (made.get(each, b"") for each in awaited)))
            shelf.vectors += b"".join(vectors)
            shelf.embedded += len(vectors)
            if len(vectors) < len(awaited):
                return
