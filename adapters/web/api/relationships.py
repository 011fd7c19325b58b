"""Find a bond, read its story, set its score, or start it afresh."""

from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from adapters.web.parameters import LARGEST_ID, KnownPersona, Running, UserId
from adapters.web.problems import bad_field
from adapters.web.pseudonyms import search_for
from adapters.web.standing import Relationship, drift_now, relationships_of, scores_in
from bot import resets
from bot.playground import PLACE
from bot.rules.bond import LIMIT, mood_of
from bot.rules.reasons import GIFT_PREFIX, QUARRELS
from bot.services import Services
from personas.schema import Mood, Persona
from storage import bonds, people, reports, servers
from storage.database import Connection

router = APIRouter(prefix="/emotions", tags=["relationships"])

OPERATOR = "operator"
ARC_MESSAGES, SHOWN_MESSAGES, SHOWN_ACTIONS = 60, 40, 50

Next = Annotated[str | None, Field(description="The address of the next page, or null on the last.")]
Before = Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="Only entries older than this id.")]


class Filters(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    q: str = Field("", max_length=100, description="A user id, or part of the name that is shown.")
    mood: Mood | None = None
    persona_id: str = Field("", max_length=100)
    limit: int = Field(50, ge=1, le=500)
    after: str | None = Field(None, pattern=r"^[0-9]{1,18}:.{1,100}$", description="Taken from `next`.")

    @model_validator(mode="before")
    @classmethod
    def _blank_means_any(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in data.items() if value != ""}


class Relationships(BaseModel):
    items: list[Relationship]
    next: Next


class Entry(BaseModel):
    id: int
    at: float
    rule: str
    change: float
    score: float
    place: str

    @property
    def mark(self) -> Literal["", "gift", "quarrel"]:
        return "gift" if self.rule.startswith(GIFT_PREFIX) else "quarrel" if self.rule in QUARRELS else ""


class Ledger(BaseModel):
    items: list[Entry]
    next: Next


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
    text: str


class Story(Relationship):
    """Each list is newest first."""

    other_personas: list[Relationship]
    arc: list[Feeling]
    audit: list[Action]
    messages: list[Message] | None = Field(description="Null unless MOODRING_ADMIN_SHOWS_PEOPLE is on.")


@router.get("")
async def list_relationships(
    request: Request, services: Running, filters: Annotated[Filters, Query()]
) -> Relationships:
    """The newest people first."""
    person_id, _, persona_id = (filters.after or "").partition(":")
    shows_people = services.settings.admin_shows_people
    async with services.database.read() as db:
        rows = await reports.find_bonds(
            db,
            drift_now(services),
            filters.limit + 1,
            persona_id=filters.persona_id,
            scores=scores_in(filters.mood) if filters.mood else None,
            search=search_for(filters.q, shows_people=shows_people) if filters.q else None,
            after=(int(person_id), persona_id) if person_id else None,
        )
        items = await relationships_of(services, db, rows[: filters.limit])
    if not items and filters.persona_id and not services.personas.get(filters.persona_id):
        raise bad_field("There is no persona with this id.", "query", "persona_id")
    if len(rows) <= filters.limit:
        return Relationships(items=items, next=None)
    return Relationships(
        items=items, next=_next_page(request, after=f"{items[-1].user_id}:{items[-1].persona_id}")
    )


@router.get("/{user_id}/{persona_id}")
async def read_story(services: Running, user_id: UserId, persona_id: str) -> Story:
    shows_people = services.settings.admin_shows_people
    async with services.database.read() as db:
        found = await relationships_of(services, db, await bonds.of_person(db, user_id))
        by_persona = {each.persona_id: each for each in found}
        if persona_id not in by_persona:
            raise _no_such_bond(user_id, is_known=bool(found))
        arc = await reports.arc(db, user_id, persona_id, ARC_MESSAGES)
        actions = [Action(**row) for row in await reports.actions_on(db, user_id, SHOWN_ACTIONS)]
        talk = await reports.talk(db, user_id, persona_id, SHOWN_MESSAGES) if shows_people else None
    for action in actions:
        if not shows_people and action.actor != OPERATOR:
            action.actor = "moderator"
    return Story(
        **by_persona.pop(persona_id).model_dump(),
        other_personas=list(by_persona.values()),
        arc=[Feeling(**row) for row in arc],
        audit=actions,
        messages=None if talk is None else [Message(**row) for row in talk],
    )


@router.get("/{user_id}/{persona_id}/ledger")
async def read_ledger(
    request: Request,
    services: Running,
    user_id: UserId,
    persona_id: str,
    before: Before = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    least_decay: Annotated[float, Query(ge=0, le=200, description="Leave out smaller steps of decay.")] = 0,
) -> Ledger:
    """Newest first. The changes add up to the score at the newest entry."""
    async with services.database.read() as db:
        if await bonds.get(db, user_id, persona_id) is None:
            raise _no_such_bond(user_id, is_known=await people.get(db, user_id) is not None)
        rows = await reports.ledger_page(db, user_id, persona_id, limit + 1, before, least_decay)
    items = [Entry(**row) for row in rows[:limit]]
    if len(rows) <= limit:
        return Ledger(items=items, next=None)
    return Ledger(items=items, next=_next_page(request, before=items[-1].id))


@router.put("/{user_id}/{persona_id}")
async def set_score(
    services: Running,
    user_id: UserId,
    persona: KnownPersona,
    score: Annotated[float, Query(ge=-LIMIT, le=LIMIT, allow_inf_nan=False)],
    state: Annotated[Mood | None, Query(description="If given, it must be the score's band.")] = None,
) -> Relationship:
    """Through the ledger. A score of -75 or below starts a cold war, and any other ends one."""
    if state and state != mood_of(score):
        message = (
            f"A score of {score:g} is {mood_of(score)}, not {state}. Leave state out: it follows the score."
        )
        raise bad_field(message, "query", "state")
    async with services.database.write() as db:
        await _lock(db, user_id)
        await resets.set_score(services, db, user_id, persona, score)
        return await _audited(services, db, user_id, persona, f"set {persona.id} to {score:g}")


@router.post("/{user_id}/{persona_id}/reset")
async def reset(services: Running, user_id: UserId, persona: KnownPersona) -> Relationship:
    """A fresh start: clears score, cold war, intimacy, history and facts."""
    async with services.database.write() as db:
        await _lock(db, user_id)
        await resets.fresh_start(services, db, user_id, persona)
        return await _audited(services, db, user_id, persona, f"reset {persona.id}")


def _next_page(request: Request, **position: object) -> str:
    return f"{quote(request.url.path)}?{urlencode({**request.query_params, **position})}"


async def _lock(db: Connection, user_id: int) -> None:
    if await people.lock(db, user_id) is None:
        raise _no_such_bond(user_id, is_known=False)


async def _audited(
    services: Services, db: Connection, user_id: int, persona: Persona, action: str
) -> Relationship:
    await servers.record_action(db, services.clock(), PLACE, OPERATOR, action, user_id)
    rows = [row for row in await bonds.of_person(db, user_id) if row["persona_id"] == persona.id]
    return (await relationships_of(services, db, rows))[0]


def _no_such_bond(user_id: int, *, is_known: bool) -> HTTPException:
    if is_known:
        return HTTPException(404, f"persona_id: Person {user_id} has not met this persona.")
    return HTTPException(404, f"user_id: There is nobody with the id {user_id}.")
