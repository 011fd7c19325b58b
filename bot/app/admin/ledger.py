"""A bond's ledger: entry by entry for the API, and with runs of decay joined for the page."""

from dataclasses import dataclass

from pydantic import BaseModel

from bot.app.admin.relationships import NoSuchBondError
from bot.rules.reasons import Mark, mark_of
from bot.state.services import Services
from storage import bonds, people, reports
from storage.owner import Scope

VISIBLE_DECAY = 0.05  # every turn records a sliver of decay, which would show as a row of zeros


class Entry(BaseModel):
    id: int
    at: float
    rule: str
    change: float
    score: float
    place: str

    @property
    def mark(self) -> Mark:
        return mark_of(self.rule)


class Step(Entry):
    """An entry, or a run of decay from `since` to `at`, which has the ids from `first_id` to `id`."""

    first_id: int
    since: float


@dataclass(frozen=True)
class Steps:
    items: list[Step]
    """Newest first."""
    has_newer: bool
    has_older: bool


async def read_ledger(
    services: Services, user_id: int, persona_id: str, limit: int, before: int | None, least_decay: float
) -> list[Entry]:
    """Newest first, without the steps of decay that are smaller than `least_decay`."""
    async with services.database.read() as db:
        if await bonds.get(db, user_id, persona_id) is None:
            raise NoSuchBondError(user_id, is_known=await people.get(db, user_id) is not None)
        rows = await reports.ledger_page(db, Scope(user_id, persona_id), limit, before, least_decay)
    return [Entry(**row) for row in rows]


async def read_steps(
    services: Services,
    user_id: int,
    persona_id: str,
    limit: int,
    *,
    before: int | None = None,
    after: int | None = None,
) -> Steps:
    """The steps just before or just after an entry's id. Where there are too few, the newest."""
    scope = Scope(user_id, persona_id)
    async with services.database.read() as db:

        async def read(edge: int | None, *, is_newer: bool = False) -> list[Step]:
            rows = await reports.joined_ledger(
                db, scope, limit + 1, VISIBLE_DECAY, edge=edge, is_newer=is_newer
            )
            return [Step(**row) for row in rows]

        if after and len(steps := await read(after, is_newer=True)) > limit:
            return Steps(steps[:limit][::-1], has_newer=True, has_older=True)
        if before and (steps := await read(before)):
            return Steps(steps[:limit], has_newer=True, has_older=len(steps) > limit)
        steps = await read(None)
    return Steps(steps[:limit], has_newer=False, has_older=len(steps) > limit)
