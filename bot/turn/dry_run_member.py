"""The made-up member of a dry run, and bringing their DM into the state that the caller asks for."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, get_args

from bot.core.appraisal import Appraisal, Emotion
from bot.core.clock import DAY
from bot.core.messages import Address, Inbound, Member
from bot.core.place import DM
from bot.core.scene import Line, Scene
from bot.expression.budget import Budget
from bot.perception.phrases import sounds_like_crisis
from bot.perception.wording import is_slang_or_fiction
from bot.rules.bond import Bond, shown
from bot.rules.decide import decide_message, valence_for_trend
from bot.rules.schema import Tables
from bot.rules.scoring import intimacy_of
from bot.state.bonds import load_bond, purse_of, put_purse, save_bond, set_score
from bot.state.languages import spoken_language
from bot.state.queue import chat_key, enqueue
from bot.state.records import Plan, decision_columns, dump, reading_columns
from bot.state.services import Services
from bot.turn.lore_timers import replayed_timers
from personas.schema import Persona
from storage import history, people, scenes, turns
from storage.database import Connection
from storage.owner import Owner
from storage.people import Person
from storage.turns import Kind, Turn

SPEAKER = "Sam"
ADDRESS, MEMBER = Address("dry_run", "dm"), Member("1", SPEAKER)


@dataclass(frozen=True)
class Exchange:
    text: str
    reply: str
    valence: float | None = None
    """None for a quarrel, which stays out of the trend."""


@dataclass(frozen=True)
class Setting:
    score: float | None = None
    intimacy: int | None = None
    """Either stays as it is when None."""
    hour: int | None = None
    """On the member's clock. With None they have set no time zone."""
    in_story: bool = False
    greeting: str = ""
    """Opens the story, unless that has begun."""
    earlier: Sequence[Exchange] = ()
    """Talk to put in the history."""


def zone_at(hour: int | None, now: float) -> str:
    """A time zone in which it is that hour now. Moving the clock instead would make the bond decay."""
    if hour is None:
        return ""
    ahead = (hour - datetime.fromtimestamp(now, UTC).hour + 12) % 24 - 12
    return f"Etc/GMT{-ahead:+d}"  # these names have their signs reversed


@dataclass(frozen=True)
class MadeUpMember:
    """For the length of one transaction."""

    services: Services
    db: Connection
    persona: Persona
    person: Person
    owner: Owner

    @classmethod
    async def meet(cls, services: Services, db: Connection, persona: Persona) -> "MadeUpMember":
        visitor = await people.meet(db, ADDRESS.platform, MEMBER.id, SPEAKER, DM.key, services.clock())
        owner = Owner(visitor.person.id, visitor.account_id, persona.id, DM.key)
        return cls(services, db, persona, visitor.person, owner)

    async def arrange(self, setting: Setting) -> None:
        if setting.score is not None:
            await self._set_score(setting.score)
        if setting.intimacy is not None:
            await self._set_intimacy(setting.intimacy)
        if (await scenes.current(self.db, self._chat)).is_story != setting.in_story:
            await self._begin_scene(setting)
        if setting.earlier:
            await self._add_talk(setting.earlier)

    def move_to(self, zone: str) -> bool:
        """True if that changes their clock."""
        has_moved: bool = zone != self.person.preferences.get("time_zone", "")
        self.person.preferences = {**self.person.preferences, "time_zone": zone}
        return has_moved

    def afford(self, gift_id: str) -> int:
        """The coins that they lacked, and have been given."""
        tables = self.services.tables
        purse = purse_of(self.person, tables, self.services.clock())
        lacking = max(tables.gifts[gift_id].price - purse.coins, 0)
        put_purse(self.person, replace(purse, coins=purse.coins + lacking))
        return lacking

    async def send(self, kind: Kind, text: str) -> Turn:
        """As admission leaves a message or a gift in the queue."""
        if kind == "message":
            self.person.language = spoken_language(self.person, MEMBER, text)
        self.person.talked_at = self.services.clock()
        await people.save(self.db, self.person)
        await people.mark_talked(self.db, self.person.id, DM.key)
        return await self._enqueue(kind, text)

    @property
    def _chat(self) -> str:
        return chat_key(ADDRESS.conversation, DM, self.persona.id)

    async def _enqueue(self, kind: Kind, text: str = "") -> Turn:
        # As `/chat`, a message is answered every time at the token limit, and not only once a day.
        command = "gift" if kind == "gift" else "chat"
        inbound = Inbound(ADDRESS, secrets.token_hex(8), MEMBER, text, command=command)
        lane = turns.lane_of(self.person.id, self.persona.id)
        turn = await enqueue(self.services, self.db, inbound, kind, self.owner, lane)
        assert turn, "a random id is no duplicate"
        return turn

    async def _bond(self) -> Bond:
        services = self.services
        return await load_bond(self.db, self.person.id, self.persona, services.tables, services.clock())

    async def _save(self, bond: Bond) -> None:
        await save_bond(self.db, self.person.id, self.persona, self.services.tables, bond)

    async def _set_score(self, score: float) -> None:
        """The score that they were last shown changes nothing, so a quarrel keeps its reason."""
        bond = await self._bond()
        if abs(bond.score - score) >= 1:
            await set_score(self.services, self.db, self.person.id, self.persona, score)
        elif score != shown(bond.score):  # it has decayed a little since
            await self._save(bond.moved("operator", score, self.services.clock()))

    async def _set_intimacy(self, level: int) -> None:
        """As if they had talked every day until yesterday, and had been shown each milestone on the way."""
        bond, tables = await self._bond(), self.services.tables
        if intimacy_of(bond, tables) != level:
            steps = tables.scoring.intimacy_days[:level]
            days = max(steps, default=0)
            met_at = self.services.clock() - days * DAY
            milestones = tuple(met_at + (each - 1) * DAY for each in steps)
            await self._save(replace(bond, friendly_days=days, met_at=met_at, milestones=milestones))

    async def _begin_scene(self, setting: Setting) -> None:
        now, words = self.services.clock(), setting.greeting
        await scenes.begin(self.db, self.owner, self._chat, now, is_story=setting.in_story, is_shared=False)
        if setting.in_story and words:
            turn = await self._enqueue("command")
            await turns.end(self.db, turn, "sent")
            await self._add_line(Line(self.persona.name, words, self.persona.id, turn=turn.id))

    async def _add_talk(self, earlier: Sequence[Exchange]) -> None:
        services, persona, lines = self.services, self.persona, list[Line]()
        for each in earlier:
            turn_id = await self._add_reading(each)
            lines.append(Line(SPEAKER, each.text, turn=turn_id))
            lines.append(Line(persona.name, each.reply, persona.id, turn=turn_id))
        scene = Scene(persona, SPEAKER, "", services.clock(), history=tuple(lines))
        budget = Budget(services.profile_for(persona).context_tokens)
        timers = await asyncio.to_thread(replayed_timers, scene, budget)
        for line in lines:
            await self._add_line(line, lore_timers=dump(timers) if timers and line is lines[-1] else None)

    async def _add_reading(self, exchange: Exchange) -> int:
        """A finished turn, so that the trend and the care after a crisis follow from it. Returns its id."""
        appraisal = _reading_of(exchange, self.services.tables)
        situation = self.services.situation(self.person, self.persona, DM)
        plan = Plan(decide_message(await self._bond(), appraisal, situation)[1], appraisal)
        columns = decision_columns(plan) | reading_columns(appraisal, self.services.tables)
        turn = await self._enqueue("message")
        await turns.end(self.db, await turns.advance(self.db, turn, **columns), "sent")
        return turn.id

    async def _add_line(self, line: Line, **columns: Any) -> None:
        key = self._chat + (await scenes.current(self.db, self._chat)).suffix
        columns |= {"turn_id": line.turn, "by_persona": bool(line.persona_id), "speaker": line.speaker}
        line_id = await history.add(
            self.db, self.owner, key, text=line.text, at=self.services.clock(), **columns
        )
        await self.services.memories.index(self.db, line_id, line.text)


def _reading_of(exchange: Exchange, tables: Tables) -> Appraisal:
    """Only its words and its valence are at hand, so this is the nearest reading that fits them."""
    if (valence := exchange.valence) is None:
        reading = Appraisal("neutral", confidence=1, trigger="rudeness")
    else:
        readings = (Appraisal(each, 1, intensity=level) for each in get_args(Emotion) for level in (1, 2, 3))
        reading = min(readings, key=lambda each: abs(valence_for_trend(each, tables) - valence))
    if not sounds_like_crisis(exchange.text):
        return reading
    is_slang = is_slang_or_fiction(exchange.text)
    return replace(reading, concern=is_slang, crisis=not is_slang)
