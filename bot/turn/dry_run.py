"""Real turns in a made-up DM, for the playground.

The real runner answers each message, on a database in memory that holds this one conversation. The caller
gets that back as the `state`, to carry on from. Nothing is stored but the token usage, and nothing is sent.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import copy
from dataclasses import dataclass, replace

from bot.core.appraisal import Appraisal
from bot.core.clock import date_at
from bot.core.messages import Address, Attachment, Outbound, UndeliverableError
from bot.expression.cued_prompt import CueLog, KeptNotes
from bot.perception.cache import ReadingCache
from bot.rules.decide import is_quarrel, valence_for_trend
from bot.rules.decision import Decision
from bot.rules.schema import Tables
from bot.state.records import Plan, Reply, load
from bot.state.services import Services
from bot.state.usage import ChargedTo
from bot.turn.dry_run_calls import ModelCall, RecordingMeter
from bot.turn.dry_run_member import ADDRESS, Exchange, MadeUpMember, Setting, zone_at
from bot.turn.lanes import Lanes
from personas.schema import Persona
from storage import history, turns
from storage.database import Database
from storage.engines.in_memory import InMemory
from storage.owner import Owner, Scope
from storage.turns import Kind, Turn


class NoReplyError(Exception):
    """The turn kept failing before it was decided, or was too late to answer."""


@dataclass(frozen=True)
class State:
    """All that carries over from turn to turn."""

    database: str = ""
    cues: tuple[KeptNotes, ...] = ()


@dataclass(frozen=True)
class HandOff:
    """The answer of the persona that a rule handed the message to."""

    rule: str
    persona_id: str
    name: str
    reply: str


@dataclass(frozen=True)
class DryTurn:
    exchange: Exchange
    words: str | None
    """The model's part of the reply. None when a stock line took its place."""
    appraisal: Appraisal
    decision: Decision
    calls: tuple[ModelCall, ...]
    hand_off: HandOff | None = None
    follow_ups: tuple[str, ...] = ()
    """The bot's own messages after the reply, such as the offer of story mode."""
    coins_added: int = 0
    """What the member lacked for a gift."""


class DryRun:
    """One DM with one persona. Neither `persona` nor `tables` need have been saved."""

    def __init__(
        self,
        services: Services,
        persona: Persona,
        charged_to: ChargedTo,
        setting: Setting | None = None,
        *,
        tables: Tables | None = None,
        state: State | None = None,
    ) -> None:
        self._real, self._charged_to, self._tables = services, charged_to, tables or services.tables
        self._persona = persona.model_copy(update={"server": ""})  # or it could not speak in a DM
        self._setting, self.state = setting or Setting(), state or State()

    async def say(self, text: str) -> DryTurn:
        return await self._take_turn("message", text, self._tables)

    async def give(self, gift_id: str) -> DryTurn:
        """Any gift in the tables, whatever its price and its season."""
        gifts = self._tables.gifts
        if (season := gifts[gift_id].season) and date_at(self._real.clock()) not in season:
            gifts = gifts | {gift_id: gifts[gift_id].model_copy(update={"season": None})}
        return await self._take_turn("gift", gift_id, self._tables.model_copy(update={"gifts": gifts}))

    async def _take_turn(self, kind: Kind, text: str, tables: Tables) -> DryTurn:
        real, setting, cues = self._real, self._setting, CueLog(self.state.cues)
        async with _opened(self.state.database) as database:
            meter = RecordingMeter(
                real.settings,
                database,
                real.clock,
                real.meter.model,
                real=real.meter,
                account=self._charged_to,
            )
            services = self._apart(database, tables, meter, cues)
            while await services.memories.catch_up():
                pass
            async with database.write() as db:
                member = await MadeUpMember.meet(services, db, self._persona)
                if member.move_to(zone_at(setting.hour, real.clock())):
                    cues.clear()  # or a small model would not be told the time again for a while
                await member.arrange(setting)
                coins_added = member.afford(text) if kind == "gift" else 0
                turn = await member.send(kind, text)
            sent = await _answers_to(turn, services, member.owner)
            result = await _summed_up(sent, text, services, member.owner)
            self.state = State(await database.save(), cues.kept())
        self._setting = Setting(hour=setting.hour, in_story=setting.in_story)
        return replace(result, calls=tuple(meter.calls), coins_added=coins_added)

    def _apart(self, database: Database, tables: Tables, meter: RecordingMeter, cues: CueLog) -> Services:
        """The same models, with its own of everything that a turn can change."""
        real, rulebook = self._real, copy(self._real.rulebook)
        rulebook.tables = tables
        return replace(
            real,
            settings=real.settings.model_copy(update={"crisis_contact": "", "pace_sends": False}),
            database=database,
            personas=real.personas.with_unsaved(self._persona),
            rulebook=rulebook,
            readers=replace(real.readers, cache=ReadingCache()),
            memories=real.memories.on(database),
            meter=meter,
            composer=replace(real.composer, cues=cues),
            synthesiser=None,
        )


@asynccontextmanager
async def _opened(saved: str) -> AsyncIterator[InMemory]:
    database = InMemory(saved)
    try:
        await database.open()
        yield database
    finally:
        await database.close()


@dataclass(frozen=True)
class _Sent:
    message: Outbound
    turn: Turn
    """As it was while sending, with the plan that is cleared when it ends."""


class _Outlet:
    platform = ADDRESS.platform
    can_whisper = False

    def __init__(self, database: Database, person_id: int) -> None:
        self._database, self._scope = database, Scope(person_id)
        self.sent: list[_Sent] = []

    async def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        async with self._database.read() as db:
            open_turns = await turns.in_flight(db, self._scope)
        self.sent += [_Sent(message, turn) for turn in open_turns if message.key.startswith(turn.key)]
        yield message.key

    async def keep_typing(self, address: Address) -> None:
        await asyncio.Event().wait()

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        raise UndeliverableError("A dry run has no attachments.")


async def _answers_to(turn: Turn, services: Services, owner: Owner) -> list[_Sent]:
    outlet = _Outlet(services.database, owner.person_id)
    lanes = Lanes(services, {outlet.platform: outlet})
    try:
        lanes.wake(turn.lane)
        await lanes.settle()
    finally:
        await lanes.close(0)
    return outlet.sent


async def _summed_up(sent: list[_Sent], said: str, services: Services, owner: Owner) -> DryTurn:
    if not (sent and sent[0].turn.plan):
        raise NoReplyError("The turn failed, or took too long. Moodring's log has the cause.")
    answer, *later = sent
    plan, reply = load(Plan, answer.turn.plan), load(Reply, (answer.turn.replies or [])[-1])
    async with services.database.read() as db:
        lines = await history.exchange(db, owner, answer.turn.id)
    appraisal, valence = plan.appraisal, None
    if appraisal and not (is_quarrel(appraisal) or appraisal.is_fiction):
        valence = valence_for_trend(appraisal, services.tables)
    hand_offs = (
        HandOff(plan.relay.rule, speaker.id, speaker.name, each.message.text)
        for each in later
        if plan.relay and (speaker := each.message.speaker)
    )
    return DryTurn(
        Exchange(next((line["text"] for line in lines if not line["by_persona"]), said), reply.text, valence),
        None if reply.is_stock_line else reply.for_history,
        appraisal or Appraisal(),
        plan.decision,
        calls=(),
        hand_off=next(hand_offs, None),
        follow_ups=tuple(each.message.text for each in later if not each.message.speaker),
    )
