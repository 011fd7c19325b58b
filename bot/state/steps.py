"""What a step of a turn is given, and what it returns for the runner to store."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from bot.core.appraisal import Appraisal
from bot.core.messages import Inbound
from bot.core.place import Place
from bot.rules.arc import AFTERCARE_SECONDS, TREND_MESSAGES, TREND_SECONDS
from bot.rules.bond import Bond
from bot.rules.decide import with_trend
from bot.rules.gifts import Purse
from bot.rules.situation import Situation
from bot.rules.topics import has_topic
from bot.state.bonds import load_bond
from bot.state.cast import Cast, load_cast, who_answers
from bot.state.own_characters import persona_for
from bot.state.parts import Part
from bot.state.queue import chat_key
from bot.state.records import Plan, Reply, Why, load
from bot.state.services import Services
from personas.schema import Persona
from storage import people, scenes, turn_log
from storage.database import Connection
from storage.owner import Owner
from storage.people import Person
from storage.turns import Turn, TurnGoneError

Write = Callable[[Connection], Awaitable[object]]


@dataclass(frozen=True)
class TurnContext:
    services: Services
    turn: Turn
    inbound: Inbound
    persona: Persona

    def at(self, turn: Turn) -> "TurnContext":
        """The same context, after a step has been stored."""
        return TurnContext(self.services, turn, self.inbound, self.persona)

    @property
    def place(self) -> Place:
        return Place.from_key(self.turn.place)

    @property
    def owner(self) -> Owner:
        return Owner(self.turn.person_id or 0, self.turn.account_id, self.persona.id, self.turn.place)

    @property
    def history_key(self) -> str:
        return chat_key(self.turn.conversation, self.place, self.persona.id) + self.turn.scene

    @property
    def in_story(self) -> bool:
        return scenes.is_story(self.turn.scene)

    @property
    def text(self) -> str:
        """What they said. Once the turn is decided, it includes transcripts and later fragments."""
        plan = self.turn.plan or {}
        return plan.get("text", "") if "decision" in plan else self.inbound.text

    async def load_person(self, db: Connection, *, lock: bool = False) -> Person:
        if (person := await (people.lock if lock else people.get)(db, self.owner.person_id)) is None:
            raise TurnGoneError  # they have used `/forget`
        return person

    async def load_cast(self, db: Connection) -> Cast:
        cast = await load_cast(self.services.personas, db, self.inbound.address)
        return await cast.with_own(self.services, db, self.owner.person_id)

    async def load_personas(self, db: Connection, *ids: str) -> list[Persona]:
        """Those that still exist, this person's own included."""
        found = [await persona_for(self.services, db, self.owner.person_id, each) for each in ids]
        return [persona for persona in found if persona]

    async def lock_with_target(self, db: Connection) -> Person:
        """Any member that the command names is locked too, in the order of ids so that none can deadlock."""
        turn, target = self.turn, self.inbound.target
        other = await people.find(db, turn.platform, target.id, turn.place) if target else None
        for person_id in sorted({other.person.id, self.owner.person_id}) if other else ():
            await people.lock(db, person_id)
        return await self.load_person(db, lock=True)

    async def load_for_rules(self, db: Connection, person: Person) -> tuple[Bond, Situation]:
        situation = self.services.situation(person, self.persona, self.place)
        after_crisis = await turn_log.had_crisis(
            db, person.id, self.turn.place, situation.now - AFTERCARE_SECONDS
        )
        bond = await load_bond(db, person.id, self.persona, situation.tables, situation.now)
        return bond, replace(situation, after_crisis=after_crisis, in_story=self.in_story)

    async def load_with_trend(self, db: Connection, person: Person) -> tuple[Bond, Situation]:
        """As `load_for_rules`, with how their last messages were read."""
        bond, situation = await self.load_for_rules(db, person)
        rows = [
            row
            for row in reversed(await turn_log.readings(db, self.owner, TREND_MESSAGES))
            if situation.now - row["at"] <= TREND_SECONDS
        ]
        recent = [load(Appraisal, row["why"]["appraisal"]) for row in rows]
        after_topic = any(
            row["state"] == "sent" and has_topic(row["why"]["decision"].get("rules", ())) for row in rows[-1:]
        )
        return bond, replace(with_trend(situation, recent), after_topic=after_topic)


async def load_context(services: Services, turn: Turn, db: Connection | None = None) -> TurnContext:
    """A caller that holds a connection must pass it."""
    inbound, persona = load(Inbound, turn.inbound), services.personas.get(turn.persona_id)
    if persona is None:  # it is a member's own, or was removed while the turn waited
        async with nullcontext(db) if db else services.database.read() as held:
            persona = await persona_for(services, held, turn.person_id or 0, turn.persona_id, for_prompt=True)
            persona = persona or await who_answers(
                held, await load_cast(services.personas, held, inbound.address)
            )
    return TurnContext(services, turn, inbound, persona)


@dataclass(frozen=True)
class Decided:
    plan: Plan
    bond: Bond | None = None
    """The bond and the purse after the decision. None leaves one as it is."""
    purse: Purse | None = None
    line: str = ""
    """The person's line in the history."""
    facts: tuple[str, ...] = ()
    also: Write | None = None
    """A command's own change, made in the same transaction."""
    parts: Mapping[str, Part] = field(default_factory=dict)
    """What `line` was made from, by each message's key."""
    read: Sequence[Turn] = ()
    """The turns whose words were scored. The first is this one, and the rest are folded into it."""


@dataclass(frozen=True)
class Composed:
    reply: Reply
    why: Why | None = None
    is_limit_notice: bool = False
    """Each conversation gets one of these a day."""
    may_need_summary: bool = False
    also: Write | None = None


@dataclass(frozen=True)
class Done:
    """A step has made its own change, and there may be nothing left to send."""

    replies: tuple[Reply, ...]
