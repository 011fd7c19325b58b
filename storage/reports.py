"""The queries behind the relationship pages. Each reads a page, an index, or one pass over the bonds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Double,
    Table,
    and_,
    case,
    false,
    func,
    literal,
    or_,
    select,
    tuple_,
)

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope, owned
from storage.tables import accounts, audit, bonds, ledger, messages, turns

MAX_HALVINGS = 200.0  # PostgreSQL refuses a power that underflows
AWAY_FROM_ZERO = 1 + 1e-12  # and rounds an exact half to even


@dataclass(frozen=True)
class Decay:
    """`bot.rules.decay` as SQL, so that a filter is right however long ago the last sweep ran."""

    now: float
    baselines: Mapping[str, float]
    half_lives: Mapping[str, float]
    """In seconds. Both are by persona, with the default under the empty id."""
    raises: Sequence[tuple[int, float]]
    """From how many friendly days the score rests how far above the baseline, fewest days first."""
    thaw_seconds: float
    thawed_score: float
    wait_after_vouch: float
    """In seconds."""

    def shown_score(self, db: Connection) -> ColumnElement[Any]:
        latched = bonds.c.in_cold_war
        start = case((latched, float(self.thawed_score)), else_=bonds.c.score)
        least, greatest = (func.least, func.greatest) if db.is_postgres else (func.min, func.max)
        unaided = bonds.c.offended_at + self.thaw_seconds
        aided = greatest(unaided - bonds.c.vouched_hours * 3600.0, bonds.c.vouched_at + self.wait_after_vouch)
        since = case((latched, least(unaided, aided, type_=Double)), else_=bonds.c.scored_at)
        halvings = least((self.now - since) / _by_persona(self.half_lives), MAX_HALVINGS)
        reached = (
            (bonds.c.friendly_days >= literal(days, BigInteger), float(by)) for days, by in self.raises
        )
        rest = least(
            _by_persona(self.baselines) + case(*reversed(list(reached)), else_=0.0), 100.0, type_=Double
        )
        decayed = rest + (start - rest) * func.power(0.5, halvings, type_=Double)
        return func.round(case((since > self.now, bonds.c.score), else_=decayed) * AWAY_FROM_ZERO)


@dataclass(frozen=True)
class Search:
    """A person matches when any one part does."""

    person_id: int | None = None
    remainders: Sequence[tuple[int, Sequence[int]]] = ()
    """(divisor, allowed remainders) pairs that the id must match, to search by pseudonym."""
    account: str = ""
    """Part of a name, or a whole platform id."""


async def find_bonds(
    db: Connection,
    decay: Decay,
    limit: int,
    *,
    persona_id: str = "",
    scores: tuple[int, int] | None = None,
    search: Search | None = None,
    after: tuple[int, str] | None = None,
) -> list[Row]:
    """The newest people first."""
    query = select(bonds).order_by(bonds.c.person_id.desc(), bonds.c.persona_id.desc()).limit(limit)
    if persona_id:
        query = query.where(bonds.c.persona_id == persona_id)
    if search:
        query = query.where(_matching(search))
    if scores:
        query = query.where(decay.shown_score(db).between(float(scores[0]), float(scores[1])))
    if after:
        last = tuple_(literal(after[0], BigInteger), literal(after[1]))
        query = query.where(tuple_(bonds.c.person_id, bonds.c.persona_id) < last)
    return await db.rows(query)


async def names(db: Connection, person_ids: Sequence[int]) -> dict[int, str]:
    """Each person's name on their oldest account."""
    query = select(accounts).where(accounts.c.person_id.in_(person_ids)).order_by(accounts.c.id.desc())
    return {row["person_id"]: row["name"] for row in await db.rows(query)}


async def ledger_page(
    db: Connection, scope: Scope, limit: int, before: int | None, least_decay: float
) -> list[Row]:
    wanted = [or_(ledger.c.rule != "decay", func.abs(ledger.c.change) >= float(least_decay))]
    if before:
        wanted.append(ledger.c.id < literal(before, BigInteger))
    return await _latest(db, ledger, scope, limit, *wanted)


async def arc(db: Connection, scope: Scope, limit: int) -> list[Row]:
    return await _latest(db, turns, scope, limit, turns.c.valence.is_not(None), turns.c.emotion != "fiction")


async def talk(db: Connection, scope: Scope, limit: int) -> list[Row]:
    return await _latest(db, messages, scope, limit)


async def actions_on(db: Connection, person_id: int, limit: int) -> list[Row]:
    return await _latest(db, audit, Scope(person_id), limit)


async def _latest(
    db: Connection, table: Table, scope: Scope, limit: int, *conditions: ColumnElement[bool]
) -> list[Row]:
    """Newest first."""
    theirs = select(table).where(owned(table, scope), *conditions)
    return await db.rows(theirs.order_by(table.c.id.desc()).limit(limit))


def _by_persona(values: Mapping[str, float]) -> ColumnElement[float]:
    usual = literal(float(values[""]), Double)
    sharing: dict[float, list[str]] = {}
    for persona_id, value in values.items():
        if value != values[""]:
            sharing.setdefault(float(value), []).append(persona_id)
    branches = [(bonds.c.persona_id.in_(ids), literal(value, Double)) for value, ids in sharing.items()]
    return case(*branches, else_=usual) if branches else usual


def _matching(search: Search) -> ColumnElement[bool]:
    ways: list[ColumnElement[bool]] = [false()]
    if search.person_id is not None:
        ways.append(bonds.c.person_id == search.person_id)
    if search.remainders:
        ways.append(and_(*((bonds.c.person_id % by).in_(left) for by, left in search.remainders)))
    if text := search.account:
        # SQLite ignores letter case only in ASCII.
        spellings = {text} if text.isascii() else {text, text.lower(), text.title(), text.upper()}
        named = (accounts.c.name.icontains(spelling, autoescape=True) for spelling in spellings)
        owners = select(accounts.c.person_id).where(or_(accounts.c.member_id == text, *named))
        ways.append(bonds.c.person_id.in_(owners))
    return or_(*ways)
