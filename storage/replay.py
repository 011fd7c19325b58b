"""What a replay of the rules reads. It selects no column that holds a message."""

from collections.abc import Collection

from sqlalchemy import BigInteger, Text, and_, literal, literal_column, or_, select, type_coerce

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import bonds, ledger, people, turns

PAGE = 500
"""Rows are decoded on the event loop, so only so many turns or people are read at a time."""

_IS_READ = and_(turns.c.kind.in_(("message", "relay")), turns.c.valence.is_not(None))
_DECIDED = select(
    *turns.c["id", "kind", "at", "person_id", "persona_id", "place", "scene"],
    type_coerce(turns.c.why, Text).label("why"),  # left as text, to be parsed off the event loop
).where(turns.c.why.is_not(None), turns.c.person_id.is_not(None), or_(_IS_READ, turns.c.kind == "gift"))


async def latest_turns(db: Connection, limit: int, before: int | None = None, since: float = 0) -> list[Row]:
    """Messages and gifts that still have their decision, oldest first. `before` is a turn's id."""
    found: list[Row] = []
    while (wanted := min(PAGE, limit - len(found))) > 0:
        query = _DECIDED.where(turns.c.id < literal(before, BigInteger)) if before else _DECIDED
        page = await db.rows(query.order_by(turns.c.id.desc()).limit(wanted))
        found += [row for row in page if row["at"] >= since]
        if len(page) < wanted or page[-1]["at"] < since:
            break
        before = page[-1]["id"]
    return found[::-1]


async def crises_since(db: Connection, since: float) -> list[Row]:
    # The literal route makes the planner use the partial index of crises.
    crises = select(*turns.c["id", "at", "person_id", "place"])
    return await db.rows(crises.where(turns.c.route == literal_column("'crisis'"), turns.c.at >= since))


async def bonds_of(db: Connection, person_ids: Collection[int]) -> list[Row]:
    """Each with its person's preferences."""
    columns = bonds.c["person_id", "persona_id", "friendly_days", "cold_wars", "offended_at", "gifts_given"]
    query = select(*columns, people.c.preferences).join_from(bonds, people)
    return await db.rows(query.where(bonds.c.person_id.in_(person_ids)))


async def entries_of(db: Connection, person_ids: Collection[int], since: float, or_below: float) -> list[Row]:
    """Oldest first, without decay. Entries at a score of `or_below` or less come from any time."""
    wanted = or_(ledger.c.at >= since, ledger.c.score <= float(or_below))
    query = select(ledger).where(ledger.c.person_id.in_(person_ids), ledger.c.rule != "decay", wanted)
    return await db.rows(query.order_by(*ledger.c["person_id", "persona_id", "id"]))
