"""The overview's queries. Each reads an index, a sample, or one pass over the bonds."""

from collections.abc import Sequence
from itertools import pairwise

from sqlalchemy import BigInteger, Double, Subquery, cast, func, literal_column, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import bonds, turns, usage


async def count_bonds_from(db: Connection, scores: Sequence[int]) -> list[int]:
    """Counts bonds at or above each score, as of the last sweep. Computing decay is far slower."""
    edges = (bonds.c.score >= score - 0.5 if score > 0 else bonds.c.score > score - 0.5 for score in scores)
    (row,) = await db.rows(
        select(*(func.count().filter(edge).label(f"edge_{n}") for n, edge in enumerate(edges)))
    )
    return list(row.values())


async def messages_between(db: Connection, edges: Sequence[float]) -> list[int]:
    """How many arrived between each moment and the next."""
    counts = (
        select(func.count())
        .where(turns.c.at >= start, turns.c.at < end, turns.c.kind == "message")
        .scalar_subquery()
        .label(f"span_{number}")
        for number, (start, end) in enumerate(pairwise(edges))
    )
    (row,) = await db.rows(select(*counts))
    return list(row.values())


async def latest_readings(db: Connection, since: float, limit: int) -> list[Row]:
    """Counts the latest appraised messages by emotion, gate, malformed and state."""
    ways = _latest_appraised(since, limit).c["emotion", "gate", "malformed", "state"]
    return await db.rows(select(*ways, func.count().label("messages")).group_by(*ways))


async def latency(db: Connection, since: float, limit: int) -> Row:
    """Of the same messages as `latest_readings`."""
    seconds = _latest_appraised(since, limit).c.seconds
    rank = func.cume_dist(type_=Double).over(order_by=seconds).label("rank")
    ranked = select(seconds, rank).where(seconds.is_not(None)).subquery().c
    shares = {"median_seconds": 0.5, "p95_seconds": 0.95}
    least = (
        func.min(ranked.seconds).filter(ranked.rank >= share).label(name) for name, share in shares.items()
    )
    (row,) = await db.rows(select(*least))
    return row


async def crises(db: Connection, since: float) -> int:
    # Written out, not bound, so that the partial index serves it.
    in_crisis = turns.c.route == literal_column("'crisis'")
    count: int = await db.value(
        select(func.count()).where(turns.c.at >= since, in_crisis, turns.c.kind != "retry")
    )
    return count


async def feedback(db: Connection, since: float) -> list[Row]:
    query = select(turns.c.tone, turns.c.feedback, func.count().label("replies"))
    rated = query.where(turns.c.at >= since, turns.c.feedback.is_not(None), turns.c.tone.is_not(None))
    return await db.rows(rated.group_by(turns.c.tone, turns.c.feedback))


async def losses(db: Connection, since: float) -> list[Row]:
    """By rule, the most frequent first, with how many of them have been taken back."""
    counts = func.count().label("losses"), func.count().filter(turns.c.appealed).label("appeals")
    query = select(turns.c.loss, *counts).where(turns.c.at >= since, turns.c.loss.is_not(None))
    query = query.where(turns.c.kind != "relay")  # a message counts once, however many personas it hurt
    return await db.rows(query.group_by(turns.c.loss).order_by(counts[0].desc(), turns.c.loss))


async def open_turns(db: Connection) -> int:
    count: int = await db.value(select(func.count()).where(turns.c.lane.is_not(None)))
    return count


async def tokens_by_day(db: Connection, first_day: int) -> dict[int, int]:
    query = select(usage.c.day, cast(func.sum(usage.c.tokens), BigInteger).label("tokens"))
    rows = await db.rows(query.where(usage.c.day >= first_day).group_by(usage.c.day))
    return {row["day"]: row["tokens"] for row in rows}


async def ping(db: Connection) -> None:
    await db.run(select(usage.c.day).limit(1))


def _latest_appraised(since: float, limit: int) -> Subquery:
    query = select(turns.c.emotion, turns.c.gate, turns.c.malformed, turns.c.seconds, turns.c.state)
    read = query.where(turns.c.at >= since, turns.c.kind == "message", turns.c.emotion.is_not(None))
    return read.order_by(turns.c.at.desc()).limit(limit).subquery()
