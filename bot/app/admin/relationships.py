"""Reading and changing bonds. People have pseudonyms unless the settings show them."""

import asyncio
from typing import Literal

from pydantic import BaseModel, Field

from bot.app.admin.identities import Identity, identities_of
from bot.care.erasure import fresh_start
from bot.rules.bond import shown
from bot.rules.decay import thaw_time
from bot.rules.scoring import intimacy_of, resting_point
from bot.state.bonds import bond_from_row, set_score
from bot.state.own_characters import is_own, persona_for
from bot.state.services import Services
from personas.lifecycle import find_removed
from personas.schema import Mood, Persona
from storage import bonds, people, reports, scenes, servers
from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope
from storage.people import Person

OPERATOR = "operator"
OWN_CHARACTER = "A character of their own"
AUDIT_PLACE = "dashboard"
ARC_MESSAGES, SHOWN_MESSAGES, SHOWN_ACTIONS = 60, 40, 50


class NoSuchBondError(Exception):
    def __init__(self, user_id: int, *, is_known: bool) -> None:
        unmet = f"persona_id: Person {user_id} has not met this persona."
        super().__init__(unmet if is_known else f"user_id: There is nobody with the id {user_id}.")


class Relationship(Identity):
    persona_id: str
    persona_name: str
    persona_kind: Literal["library", "own", "removed"] = Field(
        description="`own` is a member's own character, whose name is never shown."
    )
    score: int = Field(description="From -100 to 100, with decay up to now.")
    mood: Mood
    intimacy: int
    resting_point: int = Field(description="What the score drifts to: the baseline, raised by intimacy.")
    times_angered: int
    times_hurt: int
    cold_wars: int
    thaws_at: float | None = Field(description="When the cold war ends by itself. Null outside one.")
    talked_at: float | None = Field(description="Their last message or gift. Null if none since a reset.")


class Feeling(BaseModel):
    at: float
    emotion: str
    plutchik: str
    valence: float
    arousal: float


class Action(BaseModel):
    at: float
    place: str
    actor: str = Field(description="`operator`, `moderator`, or where people are shown the moderator's id.")
    action: str


class Message(BaseModel):
    at: float
    place: str
    by_persona: bool
    in_story: bool = Field(description="It is from a story, so only its asides are real talk.")
    text: str


class Story(Relationship):
    """Each list is newest first."""

    other_personas: list[Relationship]
    arc: list[Feeling]
    audit: list[Action]
    messages: list[Message] | None = Field(description="Null unless MOODRING_ADMIN_SHOWS_PEOPLE is on.")


async def read_story(services: Services, user_id: int, persona_id: str) -> Story:
    shows_people, scope = services.settings.admin_shows_people, Scope(user_id, persona_id)
    async with services.database.read() as db:
        by_persona = await _by_persona(services, db, user_id)
        if persona_id not in by_persona:
            raise NoSuchBondError(user_id, is_known=bool(by_persona))
        arc = await reports.arc(db, scope, ARC_MESSAGES)
        actions = [Action(**row) for row in await reports.actions_on(db, user_id, SHOWN_ACTIONS)]
        talk = await reports.talk(db, scope, SHOWN_MESSAGES) if shows_people else None
    for action in actions:
        if not shows_people and action.actor != OPERATOR:
            action.actor = "moderator"
    return Story(
        **by_persona.pop(persona_id).model_dump(),
        other_personas=list(by_persona.values()),
        arc=[Feeling(**row) for row in arc],
        audit=actions,
        messages=None if talk is None else [_message(row) for row in talk],
    )


async def change_score(services: Services, user_id: int, persona: Persona, score: float) -> Relationship:
    async with services.database.write() as db:
        await _lock_and_audit(services, db, user_id, f"set {persona.id} to {score:g}")
        await set_score(services, db, user_id, persona, score)
        return (await _by_persona(services, db, user_id))[persona.id]


async def reset(services: Services, user_id: int, persona: Persona) -> Relationship:
    async with services.database.write() as db:
        person = await _lock_and_audit(services, db, user_id, f"reset {persona.id}")
        await fresh_start(services, db, person, persona)
        return (await _by_persona(services, db, user_id))[persona.id]


async def persona_to_change(services: Services, user_id: int, persona_id: str) -> Persona | None:
    """One from the library, or one of this person's own."""
    async with services.database.read() as db:
        return await persona_for(services, db, user_id, persona_id)


async def relationships_of(services: Services, db: Connection, rows: list[Row]) -> list[Relationship]:
    identities = await identities_of(services, db, [row["person_id"] for row in rows])
    found = [await _relationship(services, db, row, identities[row["person_id"]]) for row in rows]
    for persona_id in {each.persona_id for each in found if each.persona_kind == "removed"}:
        removed = await asyncio.to_thread(find_removed, services.personas, persona_id)
        for each in found:
            if removed and each.persona_id == persona_id:
                each.persona_name = removed.name
    return found


async def _lock_and_audit(services: Services, db: Connection, user_id: int, action: str) -> Person:
    if (person := await people.lock(db, user_id)) is None:
        raise NoSuchBondError(user_id, is_known=False)
    await servers.record_action(db, services.clock(), AUDIT_PLACE, OPERATOR, action, user_id)
    return person


async def _by_persona(services: Services, db: Connection, user_id: int) -> dict[str, Relationship]:
    found = await relationships_of(services, db, await bonds.of_person(db, user_id))
    return {each.persona_id: each for each in found}


def _message(row: Row) -> Message:
    return Message(**row, in_story=scenes.is_story(row["conversation"]))


async def _relationship(services: Services, db: Connection, row: Row, identity: Identity) -> Relationship:
    # A bond outlives its persona's file.
    persona_id = row["persona_id"]
    found = await persona_for(services, db, row["person_id"], persona_id)
    persona = found or Persona.model_construct(id=persona_id, name=persona_id)
    bond = bond_from_row(row, persona, services.tables, services.clock())
    intimacy = intimacy_of(bond, services.tables)
    return Relationship(
        **vars(identity),
        persona_id=persona.id,
        persona_name=OWN_CHARACTER if is_own(persona_id) else services.personas.label(persona),
        persona_kind="own" if is_own(persona_id) else "library" if found else "removed",
        score=shown(bond.score),
        mood=bond.mood,
        intimacy=intimacy,
        resting_point=shown(resting_point(intimacy, persona.temperament, services.tables)),
        times_angered=bond.times_angered,
        times_hurt=bond.times_hurt,
        cold_wars=bond.cold_wars,
        thaws_at=thaw_time(bond, services.tables) if bond.in_cold_war else None,
        talked_at=bond.talked_at or None,
    )
