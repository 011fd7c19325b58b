"""Find a bond, read its story, set its score, or start it afresh."""

from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from adapters.web.parameters import MAX_ID, KnownPersona, ServicesDep, UserId
from adapters.web.problems import bad_field
from bot.app.admin import relationships
from bot.app.admin.relationships import Entry, Relationship, Story
from bot.rules.bond import LIMIT, mood_of
from personas.schema import Mood

router = APIRouter(prefix="/emotions", tags=["relationships"])

Next = Annotated[str | None, Field(description="The address of the next page, or null on the last.")]
Before = Annotated[int | None, Query(ge=1, le=MAX_ID, description="Only entries older than this id.")]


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


class Ledger(BaseModel):
    items: list[Entry]
    next: Next


@router.get("")
async def list_relationships(
    request: Request, services: ServicesDep, filters: Annotated[Filters, Query()]
) -> Relationships:
    """The newest people first."""
    person_id, _, persona_id = (filters.after or "").partition(":")
    found = await relationships.find(
        services,
        filters.limit + 1,
        query=filters.q,
        mood=filters.mood,
        persona_id=filters.persona_id,
        after=(int(person_id), persona_id) if person_id else None,
    )
    items = found[: filters.limit]
    if not items and filters.persona_id and not services.personas.get(filters.persona_id):
        raise bad_field("There is no persona with this id.", "query", "persona_id")
    if len(found) <= filters.limit:
        return Relationships(items=items, next=None)
    return Relationships(
        items=items, next=_next_page(request, after=f"{items[-1].user_id}:{items[-1].persona_id}")
    )


@router.get("/{user_id}/{persona_id}")
async def read_story(services: ServicesDep, user_id: UserId, persona_id: str) -> Story:
    return await relationships.read_story(services, user_id, persona_id)


@router.get("/{user_id}/{persona_id}/ledger")
async def read_ledger(
    request: Request,
    services: ServicesDep,
    user_id: UserId,
    persona_id: str,
    before: Before = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    least_decay: Annotated[float, Query(ge=0, le=200, description="Leave out smaller steps of decay.")] = 0,
) -> Ledger:
    """Newest first. The changes add up to the score at the newest entry."""
    found = await relationships.read_ledger(services, user_id, persona_id, limit + 1, before, least_decay)
    items = found[:limit]
    if len(found) <= limit:
        return Ledger(items=items, next=None)
    return Ledger(items=items, next=_next_page(request, before=items[-1].id))


@router.put("/{user_id}/{persona_id}")
async def set_score(
    services: ServicesDep,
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
    return await relationships.change_score(services, user_id, persona, score)


@router.post("/{user_id}/{persona_id}/reset")
async def reset(services: ServicesDep, user_id: UserId, persona: KnownPersona) -> Relationship:
    """A fresh start: clears score, cold war, intimacy, history and facts."""
    return await relationships.reset(services, user_id, persona)


def _next_page(request: Request, **position: object) -> str:
    return f"{quote(request.url.path)}?{urlencode({**request.query_params, **position})}"
