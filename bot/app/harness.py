"""The bot's interface for adapters."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from bot.commands.dispatch import suggest
from bot.commands.remind import preload_time_parsing
from bot.core.messages import Address, Attachment, Inbound, Member, Outlet, Quotation, Room
from bot.intake.addressing import Addressed
from bot.intake.admission import admit
from bot.intake.albums import HeldParts
from bot.intake.buttons import text_to_edit
from bot.intake.limits import ReadFirstError, Readings
from bot.intake.overhearing import revise_overheard
from bot.intake.reminders import queue_reminders
from bot.intake.revisions import find_stored, revise
from bot.intake.sorting import Sorter
from bot.perception.story_reader import read_without_model
from bot.rules.bond import shown
from bot.state.bonds import load_bond
from bot.state.cast import load_cast, who_answers
from bot.state.queue import key_of, message_key
from bot.state.relay import with_copies
from bot.state.server_settings import load_server
from bot.state.services import Services
from bot.turn.lanes import Lanes
from personas.errors import PersonaError
from personas.text import encodable
from storage import boards, people, servers
from storage.errors import StorageError
from storage.turns import Turn

log = logging.getLogger(__name__)

GRACE_SECONDS = 5


class Harness:
    def __init__(self, services: Services) -> None:
        self.services = services
        self._outlets: dict[str, Outlet] = {}
        self._lone_chats: dict[str, str] = {}
        self.lanes = Lanes(services, self._outlets)
        self._resuming: asyncio.Task[None] | None = None
        self._queueing_reminders = asyncio.Lock()
        self._held_parts = HeldParts()
        self._sorter = Sorter(services, self._held_parts, self.lanes.wake)

    def attach(self, outlet: Outlet, only: Address | None = None) -> None:
        """Register an outlet, and resume the turns that a crash left unanswered. A terminal has one chat."""
        if only:
            self._lone_chats[outlet.platform] = only.conversation
        self._outlets[outlet.platform] = outlet
        self._resuming = asyncio.create_task(self._resume(self._resuming))

    async def accept(self, inbound: Inbound) -> bool:
        """Durable on return. True if an answer will come. Raises `StorageError` if it could not be stored."""
        inbound = _encodable(inbound)
        if (addressed := await self._sorter.sort(inbound)) is None:
            return False
        if inbound.command == "remind":
            await preload_time_parsing(inbound.options.get("what") or inbound.text, self.services.clock())
        admitted = await self._admit(inbound, addressed, {})
        self._held_parts.release(inbound)
        return bool(admitted)

    async def edit(self, inbound: Inbound) -> None:
        """A message as it now reads. Raises `StorageError`."""
        await self._revise(inbound.address, [key_of(inbound)], _encodable(inbound))

    async def delete(self, address: Address, message_ids: Iterable[str]) -> None:
        """Messages, a persona's included, that were deleted on the platform. Raises `StorageError`."""
        await self._revise(address, [message_key(address.conversation, each) for each in message_ids], None)

    async def text_to_edit(self, pressed: Inbound) -> str:
        """For a button that `edits`. Empty if it is stale, or somebody else's. Raises `StorageError`."""
        async with self.services.database.read() as db:
            server = await load_server(db, pressed.address)
            return await text_to_edit(db, _encodable(pressed), server, self.services.clock())

    async def suggest(
        self, address: Address, member: Member, option: str, typed: str, action: str = ""
    ) -> list[tuple[str, str]]:
        """Labels and values that complete an option. `action` is what the command has been told to do."""
        return await suggest(self.services, address, member, option, typed, action)

    async def move(self, old: Address, new: Address) -> None:
        """Move a group's data to its new id."""
        async with self.services.database.write() as db:
            await servers.move(db, old.place.key, new.place.key)
        await asyncio.to_thread(self._move_personas, old.place.key, new.place.key)

    async def member_left(self, address: Address, member_id: str) -> None:
        """Take someone who has left a group off its board. Raises `StorageError`."""
        async with self.services.database.write() as db:
            if visitor := await people.find(db, address.platform, member_id, address.place.key, lock=True):
                await boards.leave(db, visitor.person.id, address.place.key)

    async def choose_persona(
        self, address: Address, member: Member, persona_id: str, *, if_none: bool = False
    ) -> None:
        """As `/persona` does, but without an answer."""
        now = self.services.clock()
        async with self.services.database.write() as db:
            visitor = await people.meet(
                db, address.platform, member.id, member.name, address.place.key, now, member.username
            )
            if not (if_none and visitor.chosen_persona):
                await people.choose_persona(db, visitor.person.id, address.place.key, persona_id)

    async def mood_toward(
        self, address: Address, member: Member, persona_id: str = ""
    ) -> dict[str, int | str]:
        """The score and mood of this persona, or else of the one who answers this member here."""
        services = self.services
        async with services.database.read() as db:
            visitor = await people.find(db, address.platform, member.id, address.place.key)
            cast = await (await load_cast(services.personas, db, address)).for_visitor(services, db, visitor)
            persona = await who_answers(db, cast, visitor, addressed=persona_id)
            bond = await load_bond(
                db, visitor.person.id if visitor else 0, persona, services.tables, services.clock()
            )
        return {"score": shown(bond.score), "mood": bond.mood}

    async def send_reminders(self) -> None:
        """Those that are due, in the chats that this process can reach. Raises `StorageError`."""
        platforms, chats = self.platforms - self._lone_chats.keys(), self._lone_chats.values()
        async with self._queueing_reminders:  # so that `idle` then covers those that the job has just taken
            async for turn in queue_reminders(self.services, platforms, chats):
                self.lanes.wake(turn.lane)

    @property
    def platforms(self) -> set[str]:
        return set(self._outlets)

    async def idle(self, *, but_for_speech: bool = False) -> None:
        """Wait until every accepted turn has ended, or until only voice notes are left to send."""
        if self._resuming:
            await asyncio.shield(self._resuming)
        await self.lanes.idle(but_for_speech=but_for_speech)

    async def close(self, grace_seconds: float = GRACE_SECONDS) -> None:
        if self._resuming:
            await self._resuming
        await self.lanes.close(grace_seconds)
        with suppress(StorageError):
            await self.services.meter.faults.save()

    async def _admit(self, inbound: Inbound, addressed: Addressed, readings: Readings) -> list[Turn]:
        services, outlet = self.services, self._outlets.get(inbound.address.platform)
        can_whisper = bool(outlet and outlet.can_whisper)
        try:
            async with services.database.write() as db:
                admitted = [
                    turn
                    for part in (*self._held_parts.before(inbound), inbound)
                    if (turn := await admit(services, db, part, addressed, readings, can_whisper=can_whisper))
                ]
                # The model can start reading before the commit is flushed. Sending still waits for that.
                to_read = {each.lane for each in admitted if each.state == "accepted"}
                db.after_commit += [partial(self.lanes.wake, lane) for lane in to_read]
        except ReadFirstError as unread:
            text, in_story = unread.text, unread.in_story
        else:
            for lane in db.queued_lanes:
                if lane not in to_read:
                    self.lanes.wake(lane)
            return admitted
        reading = await read_without_model(services.readers, text, in_story=in_story)
        return await self._admit(inbound, addressed, {**readings, text: reading})

    async def _revise(self, address: Address, keys: list[str], edited: Inbound | None) -> None:
        if address.in_group:
            await revise_overheard(self.services, keys, edited)
        async with self.services.database.read() as db:
            stored = await find_stored(db, keys if address.in_group else with_copies(keys))
        for key, person_id in stored.items():
            async with self.services.database.write() as db:
                turn = await revise(self.services, db, address, key, person_id, edited)
            if turn:
                self.lanes.wake(turn.lane)

    async def _resume(self, earlier: asyncio.Task[None] | None) -> None:
        if earlier:
            await earlier
        with suppress(StorageError):  # the scheduler tries again in a moment
            await self.lanes.resume()

    def _move_personas(self, old: str, new: str) -> None:
        for persona in self.services.personas.all():
            if persona.server == old:
                try:
                    self.services.personas.edit(persona.id, lambda it: it.model_copy(update={"server": new}))
                except PersonaError as error:
                    log.error("%s could not follow its group to %s. %s", persona.id, new, error)


def _encodable(value: Any) -> Any:
    """Every string in an `Inbound`, since any name or text from a platform may hold an unpaired surrogate."""
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, tuple):
        return tuple(map(_encodable, value))
    if isinstance(value, dict):
        return {name: _encodable(each) for name, each in value.items()}
    is_record = isinstance(value, Inbound | Address | Member | Attachment | Quotation | Room)
    return type(value)(**_encodable(vars(value))) if is_record else value
