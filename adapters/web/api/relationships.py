"""Find a bond, read its story, set its score, or start it afresh."""

from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from adapters.web.parameters import MAX_ID, ServicesDep, UserId, find_persona
from adapters.web.problems import bad_field
from bot.app.admin import bond_lists, ledger, relationships
from bot.app.admin.bond_lists import CURSOR, Cursor, Unmet, Wanted
from bot.app.admin.ledger import Entry
from bot.app.admin.relationships import Relationship, Story
from bot.rules.bond import LIMIT, mood_of
from personas.schema import Mood, Persona

router = APIRouter(prefix="/emotions", tags=["relationships"])

Next = Annotated[str | None, Field(description="The address of the next page, or null on the last.")]
Before = Annotated[int | None, Query(ge=1, le=MAX_ID, description="Only entries older than this id.")]


class Filters(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    q: str = Field("", max_length=100, description="What `/why` gave them, or anything shown of a person.")
    mood: Mood | None = None
    persona_id: str = Field("", max_length=100)
    limit: int = Field(50, ge=1, le=500)
    sort: bond_lists.Sort = "newest"
    order: Literal["desc", "asc"] = "desc"
    after: str | None = Field(None, pattern=CURSOR, description="Taken from `next`.")
    before: str | None = Field(None, pattern=CURSOR, description="Taken from `previous`.")

    @model_validator(mode="before")
    @classmethod
    def _blank_means_any(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in data.items() if value != ""}

    def edge(self) -> Cursor | None:
        if self.after and self.before:
            raise bad_field("Give `after` or `before`, not both.", "query", "before")
        if not (text := self.after or self.before):
            return None
        cursor = Cursor.parse(text)
        if bool(cursor.sorted_at) == (self.sort == "newest"):
            message = "This is from a list with another sort. Leave it out to start at the first page."
            raise bad_field(message, "query", "after" if self.after else "before")
        return cursor


class Relationships(BaseModel):
    items: list[Relationship]
    next: Next
    previous: str | None = Field(description="The address of the previous page, or null on the first.")
    total: int = Field(description="How many bonds match, on all pages.")
    unmet: list[Unmet] = Field(description="On a search's first page, those it finds who have no bond yet.")


class Ledger(BaseModel):
    items: list[Entry]
    next: Next


async def _persona_of_bond(services: ServicesDep, user_id: UserId, persona_id: str) -> Persona:
    """Somebody else's own character is refused as one that does not exist."""
    persona = await relationships.persona_to_change(services, user_id, persona_id)
    return persona or await find_persona(services, persona_id)


TheirPersona = Annotated[Persona, Depends(_persona_of_bond)]


@router.get("")
async def list_relationships(
    request: Request, services: ServicesDep, filters: Annotated[Filters, Query()]
) -> Relationships:
    """The newest people first, unless `sort` and `order` say otherwise."""
    wanted = Wanted(filters.q, filters.mood, filters.persona_id, filters.sort, filters.order == "asc")
    page = await bond_lists.find(
        services, wanted, filters.limit, filters.edge(), is_back=bool(filters.before)
    )
    if not page.total and filters.persona_id and not services.personas.get(filters.persona_id):
        raise bad_field("There is no persona with this id.", "query", "persona_id")
    return Relationships(
        items=page.items,
        next=_other_page(request, after=page.next) if page.next else None,
        previous=_other_page(request, before=page.previous) if page.previous else None,
        total=page.total,
        unmet=page.unmet,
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
    found = await ledger.read_ledger(services, user_id, persona_id, limit + 1, before, least_decay)
    items = found[:limit]
    if len(found) <= limit:
        return Ledger(items=items, next=None)
    return Ledger(items=items, next=_other_page(request, before=items[-1].id))


@router.put("/{user_id}/{persona_id}")
async def set_score(
    services: ServicesDep,
    user_id: UserId,
    persona: TheirPersona,
    score: Annotated[float, Query(ge=-LIMIT, le=LIMIT, allow_inf_nan=False)],
    state: Annotated[Mood | None, Query(description="If given, it must be the score's band.")] = None,
) -> Relationship:
    """Through the ledger. A score of -75 or below starts a fresh cold war, and any other ends one."""
    if state and state != mood_of(score):
        message = (
            f"A score of {score:g} is {mood_of(score)}, not {state}. Leave state out: it follows the score."
        )
        raise bad_field(message, "query", "state")
    return await relationships.change_score(services, user_id, persona, score)


@router.post("/{user_id}/{persona_id}/reset")
async def reset(services: ServicesDep, user_id: UserId, persona: TheirPersona) -> Relationship:
    """A fresh start: clears score, cold war, intimacy, history and facts."""
    return await relationships.reset(services, user_id, persona)


def _other_page(request: Request, **position: object) -> str:
    kept = {name: value for name, value in request.query_params.items() if name not in ("after", "before")}
    return f"{quote(request.url.path)}?{urlencode({**kept, **position})}"
