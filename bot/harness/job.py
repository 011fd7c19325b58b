"""One turn while it runs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from bot.clock import DAY, MINUTE
from bot.harness.records import history_key
from bot.messages import Attachment, Inbound, Outlet, UndeliverableError
from bot.meter import Tab
from bot.models.opening import turn_seconds
from bot.perception.media.senses import Perceived
from bot.services import Services
from personas.schema import Persona
from storage import history, people, turns
from storage.database import Connection
from storage.engines.statement import Row
from storage.errors import StorageError
from storage.history import Owner
from storage.people import Person
from storage.turns import Ending, Turn, TurnGoneError

log = logging.getLogger(__name__)

LATEST_REPLY = 10 * MINUTE
LATEST_IN_CRISIS = DAY
"""Helplines and alerts are better late than never."""

Result = TypeVar("Result")


def backoff() -> Iterator[float]:
    seconds = 0.05
    while True:
        yield seconds
        seconds = min(seconds * 2, 5)


@dataclass
class Job:
    services: Services
    outlets: Mapping[str, Outlet]
    turn: Turn
    inbound: Inbound
    persona: Persona
    tab: Tab
    queue: list[Turn]
    """The lane as last seen, this turn first."""
    history: list[Row] | None = None
    perceived: dict[int, Perceived] = field(default_factory=dict)
    """By turn, so that no file is fetched or transcribed twice."""
    person: Person | None = None
    own_lines: list[int] = field(default_factory=list)
    """The ids of what this turn has added to the history."""
    _began: float | None = None

    @property
    def owner(self) -> Owner:
        turn = self.turn
        return Owner(turn.person_id or 0, turn.account_id, self.persona.id, turn.place)

    @property
    def conversation(self) -> str:
        return history_key(self.turn.conversation, self.turn.place, self.persona.id)

    @property
    def is_late(self) -> bool:
        is_crisis = self.turn.route == "crisis" or self.turn.kind == "alert"
        return self.services.clock() - self.turn.at > (LATEST_IN_CRISIS if is_crisis else LATEST_REPLY)

    async def end_unsent(self, ending: Ending) -> None:
        if ending == "late":
            log.warning(
                "Turn %d is too old to get a reply. If it is new, check the clock.",
                self.turn.id,
            )
        await self.write(lambda db: turns.end(db, self.turn, ending))

    def allow_model(self, share: float = 1, *, afresh: bool = False) -> None:
        """Reading and writing share one deadline, which starts once any voice note has been heard."""
        if afresh or self._began is None:
            self._began = asyncio.get_running_loop().time()
        self.tab.deadline = self._began + share * turn_seconds(self.services.settings)

    def outlet(self, platform: str) -> Outlet:
        if platform not in self.outlets:
            raise UndeliverableError(f"This process is not connected to {platform}.")
        return self.outlets[platform]

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        return await self.outlet(self.turn.platform).fetch(attachment, max_bytes)

    async def lock_person(self, db: Connection) -> Person:
        if (person := await people.lock(db, self.owner.person_id)) is None:
            raise TurnGoneError
        self.person = person
        return person

    async def record_line(
        self, db: Connection, text: str, *, speaker: str, turn_id: int, by_persona: bool = False
    ) -> None:
        """Add a line to the history, and to what can be recalled."""
        owner, now = self.owner, self.services.clock()
        message_id = await history.add(
            db,
            owner,
            self.conversation,
            turn_id=turn_id,
            by_persona=by_persona,
            speaker=speaker,
            text=text,
            at=now,
        )
        self.own_lines.append(message_id)
        await self.services.memories.index(db, message_id, text)

    async def write(self, step: Callable[[Connection], Awaitable[Result]], *, durable: bool = True) -> Result:
        """Wait out a locked or absent database, rather than pay for a model call or send a reply again."""
        delays = backoff()
        while True:
            try:
                async with self.services.database.write(durable=durable) as db:
                    result = await step(db)
                    await self.tab.settle(db)
                return result
            except StorageError as error:
                log.warning("%s", error)
                await asyncio.sleep(next(delays))
