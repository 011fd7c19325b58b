"""Who has joined a server's `/top` board. It is kept with their visit, so it goes wherever that goes."""

from sqlalchemy import and_, bindparam, func, select, update

from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope, owned
from storage.tables import accounts, bonds, visits
from storage.upsert import insert_new

_HAS_JOINED = visits.c.board_name.is_not(None)
_OFF = dict.fromkeys(("board_name", "board_joined_at", "board_seen_at"))
_ENTRANTS = (
    select(
        accounts.c.member_id,
        visits.c.board_name,
        visits.c.board_joined_at,
        bonds.c.score,
        bonds.c.scored_at,
        bonds.c.friendly_days,
    )
    .join_from(visits, bonds, bonds.c.person_id == visits.c.person_id)
    .join(
        accounts,
        and_(accounts.c.person_id == visits.c.person_id, accounts.c.platform == bindparam("platform")),
    )
    .where(
        _HAS_JOINED,
        visits.c.place == bindparam("place"),
        visits.c.board_seen_at >= bindparam("since"),
        bonds.c.persona_id == bindparam("persona"),
        ~bonds.c.in_cold_war,
    )
    .order_by(bonds.c.score.desc())
    .limit(bindparam("limit"))
)


async def join(db: Connection, person_id: int, place: str, name: str, now: float) -> None:
    """Joining again brings the name up to date, and keeps the place in a tie."""
    await db.run(insert_new(visits), person_id=person_id, place=place)
    theirs = update(visits).where(owned(visits, Scope(person_id, place=place)))
    joined_at = func.coalesce(visits.c.board_joined_at, float(now))
    await db.run(theirs.values(board_name=name, board_seen_at=now, board_joined_at=joined_at))


async def leave(db: Connection, person_id: int, place: str | None) -> None:
    """One server's board, or with None all of them."""
    await db.run(update(visits).where(owned(visits, Scope(person_id, place=place)), _HAS_JOINED), **_OFF)


async def entrants(
    db: Connection, platform: str, place: str, persona_id: str, since: float, limit: int
) -> list[Row]:
    """Those seen there `since`, highest stored score first. Nobody in a cold war is among them."""
    return await db.rows(
        _ENTRANTS, platform=platform, place=place, persona=persona_id, since=since, limit=limit
    )
