"""Searching, sorting and paging all bonds. Each query reads an index, or makes one pass over a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    CompoundSelect,
    Double,
    Select,
    exists,
    false,
    func,
    literal,
    or_,
    select,
    tuple_,
    union_all,
)

from storage.database import Connection
from storage.decay import Decay
from storage.engines.statement import Row
from storage.tables import accounts, bonds, former_numbers, people

Sort = Literal["newest", "talked", "score", "intimacy", "angered", "hurt"]

_COUNTS = {"intimacy": bonds.c.friendly_days, "angered": bonds.c.times_angered, "hurt": bonds.c.times_hurt}


@dataclass(frozen=True)
class Search:
    """A person matches when any one part does. A number that they had before `/link` counts as theirs."""

    number: int | None = None
    divisor: int = 1
    remainders: Sequence[int] = ()
    """What the number may leave when it is divided, to search by pseudonym."""
    accounts: Sequence[str] = ()
    """Each is part of a name or a username, or a whole platform id."""
    username: str = ""
    """A whole one, in any case."""


@dataclass(frozen=True)
class Selection:
    decay: Decay
    persona_id: str = ""
    scores: tuple[int, int] | None = None
    search: Search | None = None


@dataclass(frozen=True)
class Order:
    sort: Sort
    is_rising: bool
    decay: Decay
    """Scores drift at different speeds, so all pages of one list must be sorted as of the same moment."""


@dataclass(frozen=True)
class Position:
    """A bond's place in an order. The two ids break ties."""

    rank: int
    person_id: int
    persona_id: str


async def page(
    db: Connection, selection: Selection, order: Order, after: Position | None, limit: int
) -> list[Row]:
    """Each row also has its `rank`."""
    rank = _rank(db, order).label("rank")
    first = 1 if order.sort == "newest" else 0  # without a rank, the primary key gives the order
    keys = [rank, bonds.c.person_id, bonds.c.persona_id][first:]
    query = select(bonds, rank).where(*_conditions(db, selection))
    if after:
        ids = literal(after.person_id, BigInteger), literal(after.persona_id)
        last = tuple_(*[literal(float(after.rank), Double), *ids][first:])
        query = query.where(tuple_(*keys) > last if order.is_rising else tuple_(*keys) < last)
    return await db.rows(
        query.order_by(*(key if order.is_rising else key.desc() for key in keys)).limit(limit)
    )


async def count(db: Connection, selection: Selection) -> int:
    total: int = await db.value(select(func.count()).select_from(bonds).where(*_conditions(db, selection)))
    return total


async def people_without_bonds(db: Connection, search: Search, limit: int) -> list[Row]:
    """The newest first."""
    unmet = ~exists().where(bonds.c.person_id == people.c.id)
    query = select(*people.c["id", "created_at"]).where(people.c.id.in_(_matching(search)), unmet)
    return await db.rows(query.order_by(people.c.id.desc()).limit(limit))


async def is_username(db: Connection, username: str) -> bool:
    return await db.row(select(accounts.c.id).where(_has_username(username)).limit(1)) is not None


def _rank(db: Connection, order: Order) -> ColumnElement[Any]:
    """A whole number, so that it survives being written in an address."""
    match order.sort:
        case "newest":
            return bonds.c.person_id
        case "talked":
            return func.round(bonds.c.talked_at * 1000.0)
        case "score":
            return func.round(order.decay.score(db) * 1000.0)
        case counted:
            return _COUNTS[counted]


def _conditions(db: Connection, selection: Selection) -> list[ColumnElement[bool]]:
    conditions = []
    if selection.persona_id:
        conditions.append(bonds.c.persona_id == selection.persona_id)
    if selection.search:
        conditions.append(bonds.c.person_id.in_(_matching(selection.search)))
    if selection.scores:
        lowest, highest = selection.scores
        conditions.append(selection.decay.shown_score(db).between(float(lowest), float(highest)))
    return conditions


def _matching(search: Search) -> Select[Any] | CompoundSelect[Any]:
    """The ids of the people who match."""
    named = [_has_username(search.username)] if search.username else []
    for text in search.accounts:
        # SQLite ignores letter case only in ASCII, which is all that a username may hold.
        spellings = {text} if text.isascii() else {text, text.lower(), text.title(), text.upper()}
        named += [accounts.c.name.icontains(spelling, autoescape=True) for spelling in spellings]
        named += [accounts.c.username.icontains(text, autoescape=True), accounts.c.member_id == text]
    by_account = select(accounts.c.person_id).where(or_(false(), *named))
    if search.number is None and not search.remainders:
        return by_account  # PostgreSQL misjudges the size of a union, which is slow when many names match
    return union_all(
        by_account,
        select(people.c.id).where(_is_numbered(people.c.id, search)),
        select(former_numbers.c.person_id).where(_is_numbered(former_numbers.c.number, search)),
    )


def _is_numbered(number: ColumnElement[int], search: Search) -> ColumnElement[bool]:
    if search.number is not None:
        return number == literal(search.number, BigInteger)
    return (number % search.divisor).in_(search.remainders)


def _has_username(username: str) -> ColumnElement[bool]:
    return func.lower(accounts.c.username) == username.lower()
