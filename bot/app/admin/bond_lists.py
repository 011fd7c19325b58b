"""The list of all bonds, a page at a time."""

import re
from dataclasses import dataclass
from typing import Self

from pydantic import Field

from bot.app.admin.identities import Identity, identities_of
from bot.app.admin.relationships import Relationship, relationships_of
from bot.app.admin.searching import search_for
from bot.core.clock import DAY, HOUR
from bot.rules.bond import BANDS, LIMIT, THAWED
from bot.state.services import Services
from personas.schema import Mood, Temperament
from storage import bond_lists
from storage.bond_lists import Order, Position, Search, Selection
from storage.database import Connection
from storage.decay import Decay
from storage.engines.statement import Row

Sort = bond_lists.Sort

MAX_UNMET = 20
CURSOR = r"^(?:(-?[0-9]{1,18})~([0-9]{1,12})~)?([0-9]{1,18}):(.{1,100})$"


class Unmet(Identity):
    """Someone who has used the bot, but has no bond yet."""

    first_seen_at: float = Field(description="When they first used the bot.")


@dataclass(frozen=True)
class Cursor:
    """The bond at a page's edge, and the moment as of which the list is sorted."""

    position: Position
    sorted_at: int
    """0 under the sort `newest`, which needs neither this nor a rank."""

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(CURSOR, text)
        assert found, "the route has checked it"
        rank, sorted_at, person_id, persona_id = found.groups("0")
        return cls(Position(int(rank), int(person_id), persona_id), int(sorted_at))

    def __str__(self) -> str:
        ranking = f"{self.position.rank}~{self.sorted_at}~" if self.sorted_at else ""
        return f"{ranking}{self.position.person_id}:{self.position.persona_id}"


@dataclass(frozen=True)
class Wanted:
    text: str
    mood: Mood | None
    persona_id: str
    sort: Sort
    is_rising: bool


@dataclass(frozen=True)
class Page:
    items: list[Relationship]
    total: int
    unmet: list[Unmet]
    previous: Cursor | None
    next: Cursor | None


async def find(
    services: Services, wanted: Wanted, limit: int, edge: Cursor | None = None, *, is_back: bool = False
) -> Page:
    """The page after `edge`, or with `is_back` the one before it."""
    now = services.clock()
    sorted_at = 0 if wanted.sort == "newest" else edge.sorted_at if edge else int(now)
    order = Order(wanted.sort, wanted.is_rising != is_back, _decay_at(services, sorted_at))
    scores, shows_people = (
        _scores_in(wanted.mood) if wanted.mood else None,
        services.settings.admin_shows_people,
    )
    async with services.database.read() as db:
        search = await search_for(db, wanted.text, shows_people=shows_people) if wanted.text else None
        selection = Selection(_decay_at(services, now), wanted.persona_id, scores, search)
        rows = await bond_lists.page(db, selection, order, edge.position if edge else None, limit + 1)
        has_more, rows = len(rows) > limit, rows[:limit][:: -1 if is_back else 1]
        has_previous, has_next = (has_more, True) if is_back else (edge is not None, has_more)
        is_whole = not (has_previous or has_next)
        lists_unmet = not (has_previous or wanted.mood or wanted.persona_id)
        return Page(
            await relationships_of(services, db, rows),
            total=len(rows) if is_whole else await bond_lists.count(db, selection),
            unmet=await _unmet(services, db, search) if search and lists_unmet else [],
            previous=_cursor(rows[0], sorted_at) if rows and has_previous else None,
            next=_cursor(rows[-1], sorted_at) if rows and has_next else None,
        )


async def _unmet(services: Services, db: Connection, search: Search) -> list[Unmet]:
    rows = await bond_lists.people_without_bonds(db, search, MAX_UNMET)
    identities = await identities_of(services, db, [row["id"] for row in rows])
    return [Unmet(**vars(identities[row["id"]]), first_seen_at=row["created_at"]) for row in rows]


def _cursor(row: Row, sorted_at: int) -> Cursor:
    return Cursor(Position(int(row["rank"]), row["person_id"], row["persona_id"]), sorted_at)


def _scores_in(mood: Mood) -> tuple[int, int]:
    lowest = next(lowest for lowest, name in BANDS if name == mood)
    return lowest, min((above - 1 for above, _ in BANDS if above > lowest), default=LIMIT)


def _decay_at(services: Services, moment: float) -> Decay:
    temperaments = {"": Temperament()} | {
        persona.id: persona.temperament for persona in services.personas.all()
    }
    scoring = services.tables.scoring
    return Decay(
        float(moment),
        baselines={name: each.baseline for name, each in temperaments.items()},
        half_lives={name: each.half_life_hours * HOUR for name, each in temperaments.items()},
        raises=list(zip(sorted(scoring.intimacy_days), scoring.intimacy_rest, strict=True)),
        thaw_seconds=services.tables.cold_war.thaw_days * DAY,
        thawed_score=THAWED,
        wait_after_vouch=services.tables.vouching.wait_left_hours * HOUR,
    )
