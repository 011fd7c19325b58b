"""The overview's queries. Each reads an index, a sample, or one pass over the bonds."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from sqlalchemy import BigInteger, ColumnElement, Double, Subquery, case, cast, func, literal_column, select

from storage.database import Connection
from storage.engines.statement import Row
from storage.tables import bonds, people, turns, usage
from storage.usage import PURPOSES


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


async def messages_waiting(db: Connection, before: float) -> int:
    """Open turns of messages that were written before this."""
    # In a filter, so that the planner takes the index of open turns and not that of times.
    old = func.count().filter(turns.c.at < before, turns.c.kind == "message")
    count: int = await db.value(select(old).where(turns.c.lane.is_not(None)))
    return count


async def active_people(db: Connection, since: float) -> int:
    count: int = await db.value(select(func.count()).where(people.c.talked_at >= since))
    return count


async def asked_and_done(db: Connection, kind: Literal["gift", "appeal"], since: float) -> tuple[int, int]:
    """Turns of this kind, and those of them that reached a decision. A refusal has none."""
    of_kind = turns.c.kind == literal_column(f"'{kind}'")  # written out, for its partial index
    counts = select(func.count().label("asked"), func.count(turns.c.route).label("done"))
    (row,) = await db.rows(counts.where(of_kind, turns.c.at >= since))
    return row["asked"], row["done"]


async def tokens(db: Connection, first_day: int, tools: Sequence[str]) -> list[Row]:
    """By `day` and `tool`, which is empty for members' places: the `tokens`, and each purpose's share."""
    tool = case((usage.c.place.in_(tools), usage.c.place), else_="").label("tool")
    spent = select(usage, tool).where(usage.c.day >= first_day).subquery().c
    sums = (_sum(spent[name]).label(name) for name in ("tokens", *PURPOSES))
    return await db.rows(select(spent.day, spent.tool, *sums).group_by(spent.day, spent.tool))


async def tokens_against_limits(db: Connection, day: int) -> tuple[int, int]:
    """Spent overall, and in the server that has spent most. Only a server's key has a colon."""
    busiest = func.max(usage.c.tokens).filter(usage.c.place.contains(":"))
    both = select(_sum(usage.c.tokens).label("overall"), busiest.label("busiest"))
    (row,) = await db.rows(both.where(usage.c.day == day))
    return row["overall"] or 0, row["busiest"] or 0


async def ping(db: Connection) -> None:
    await db.run(select(usage.c.day).limit(1))


def _latest_appraised(since: float, limit: int) -> Subquery:
    query = select(turns.c.emotion, turns.c.gate, turns.c.malformed, turns.c.seconds, turns.c.state)
    read = query.where(turns.c.at >= since, turns.c.kind == "message", turns.c.emotion.is_not(None))
    return read.order_by(turns.c.at.desc()).limit(limit).subquery()


def _sum(column: ColumnElement[int]) -> ColumnElement[int]:
    return cast(func.sum(column), BigInteger)
