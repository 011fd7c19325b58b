"""The durable queue of turns.

An open turn has a lane, and a lane's turns run in the order of their ids. A step is stored only if the
turn's state and worker are unchanged since it was read, so no step is applied twice.
"""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from sqlalchemy import (
    Double,
    and_,
    bindparam,
    delete,
    func,
    literal,
    or_,
    select,
    update,
)

from storage.database import Connection
from storage.owner import Scope, owned
from storage.tables import cooldowns, turns
from storage.upsert import insert_new

Kind = Literal[
    "message", "relay", "gift", "appeal", "vouch", "retry", "continue", "checkin", "import", "command",
    "notice", "alert", "draft", "remark", "undo", "edit", "swipe", "tidy", "reminder", "speech",
]  # fmt: skip
INSTANT_KINDS: tuple[Kind, ...] = ("undo", "swipe")
"""They wait in the lane, but call no model."""
Ending = Literal["sent", "folded", "cancelled", "late", "limited", "undeliverable", "set_aside"]
State = Literal["accepted", "decided", "composed"] | Ending

REDELIVERY_SECONDS = 2 * 86400
"""Longer than any platform goes on redelivering a message."""
KEPT_KEY = "seen "
EMPTIED = dict.fromkeys(("lane", "worker", "inbound", "plan", "replies", "progress"))


class TurnGoneError(Exception):
    """The turn was cancelled, or another process has taken it over. Raising this undoes the step."""


@dataclass(frozen=True)
class Turn:
    """An open turn, as it was when read. `advance` returns the next version."""

    id: int
    key: str
    kind: Kind
    state: State
    at: float
    platform: str
    person_id: int | None
    """None once the person has been forgotten, and only the answer to `/forget` is left to send."""
    account_id: int
    persona_id: str
    place: str
    conversation: str
    scene: str
    lane: str
    worker: int
    attempts: int
    route: str | None
    inbound: dict[str, Any]
    plan: dict[str, Any] | None
    replies: list[dict[str, Any]] | None
    progress: list[list[str]] | None
    """For each reply, the ids of the parts that have arrived."""


_FIELDS = [field.name for field in fields(Turn)]
_COLUMNS = [turns.c[name] for name in _FIELDS]
IS_OPEN = turns.c.lane.is_not(None)
_ADD = insert_new(turns).returning(*_COLUMNS)
_SEEN = (
    select(turns.c.key)
    .where(turns.c.key == bindparam("key"))
    .union_all(select(cooldowns.c.key).where(cooldowns.c.key == bindparam("kept")))
)
_KEEP_KEY = insert_new(cooldowns)
_IN_LANE = select(*_COLUMNS).where(turns.c.lane == bindparam("lane")).order_by(turns.c.id)
_WAITING = select(func.count()).select_from(turns).where(turns.c.lane == bindparam("lane"))
_ADVANCE = (
    update(turns)
    .where(
        turns.c.id == bindparam("turn"), turns.c.state == bindparam("was"), turns.c.worker == bindparam("by")
    )
    .returning(turns.c.place, turns.c.conversation, turns.c.scene)
)
_OPEN_LANES = select(turns.c.lane, turns.c.worker).where(IS_OPEN)
_UNDECIDED = select(turns.c.persona_id).where(
    # A range over the person's lanes, so that the index of open turns serves it.
    turns.c.lane.between(bindparam("first"), bindparam("last")),
    turns.c.conversation == bindparam("conversation"),
    turns.c.kind == "message",
    turns.c.state == "accepted",
)
_BEING_ANSWERED = select(turns.c.persona_id, turns.c.lane).where(
    turns.c.lane.between(bindparam("first"), bindparam("last")),
    turns.c.conversation == bindparam("conversation"),
    or_(turns.c.kind == "message", turns.c.kind == "relay"),
)
_OPEN_AMONG = select(*_COLUMNS).where(turns.c.key.in_(bindparam("keys", expanding=True)), IS_OPEN)


def lane_of(person_id: int, name: str) -> str:
    # Fixed width and digits first, so that one person's lanes sort together in any collation.
    return f"{person_id:012}0{name}"


def command_lane_of(person_id: int, group: str = "") -> str:
    """Quick answers have lanes of their own, so that none waits for the model, or for another chat."""
    return lane_of(person_id, f"/{group}")


def crisis_lane_of(person_id: int) -> str:
    """Helplines that need no model, which must not wait behind the rest of their queue."""
    return lane_of(person_id, "!")


def speech_lane_of(person_id: int, conversation: str) -> str:
    """Voice notes, which no text waits for."""
    return lane_of(person_id, f"+{conversation}")


def is_speech_lane(lane: str) -> bool:
    return lane.lstrip("0123456789").startswith("+")


def waiting_lane_of(turn: Turn, *, is_pressing: bool) -> str:
    """Where a turn waits while its group is at its flood limit."""
    return lane_of(turn.person_id or 0, f"~{is_pressing:d} {turn.persona_id} {turn.conversation}")


def has_stepped_aside(turn: Turn) -> bool:
    return turn.lane.startswith(lane_of(turn.person_id or 0, "~"))


async def add(db: Connection, **values: Any) -> Turn | None:
    """None when a turn with this key is already there."""
    if (row := await db.row(_ADD, **values)) is None:
        return None
    db.queued_lanes.append(row["lane"])
    return Turn(**row)


async def seen(db: Connection, key: str) -> bool:
    return await db.row(_SEEN, key=key, kept=KEPT_KEY + key) is not None


async def keep_key(db: Connection, key: str, now: float) -> None:
    """For a message that has no turn, so that it is still a duplicate when it is redelivered."""
    await db.run(_KEEP_KEY, key=KEPT_KEY + key, until=now + REDELIVERY_SECONDS)


async def keep_keys_of(db: Connection, person_id: int, now: float) -> None:
    """Before a person's turns are deleted. A key is a digest, and nothing ties it to them afterwards."""
    recent = select(KEPT_KEY + turns.c.key, literal(now + REDELIVERY_SECONDS, Double)).where(
        owned(turns, Scope(person_id)), turns.c.at > now - REDELIVERY_SECONDS
    )
    await db.run(insert_new(cooldowns).from_select(["key", "until"], recent))


async def in_lane(db: Connection, lane: str) -> list[Turn]:
    return [Turn(**row) for row in await db.rows(_IN_LANE, lane=lane)]


async def in_flight(db: Connection, scope: Scope) -> list[Turn]:
    theirs = select(*_COLUMNS).where(owned(turns, scope), IS_OPEN).order_by(turns.c.id)
    return [Turn(**row) for row in await db.rows(theirs)]


async def open_among(db: Connection, keys: Collection[str]) -> list[Turn]:
    return [Turn(**row) for row in await db.rows(_OPEN_AMONG, keys=list(keys))]


async def being_sent(db: Connection, place: str) -> list[Turn]:
    sending = select(*_COLUMNS).where(IS_OPEN, turns.c.state == "composed", turns.c.place == place)
    return [Turn(**row) for row in await db.rows(sending)]


async def waiting(db: Connection, lane: str) -> int:
    count: int = await db.value(_WAITING, lane=lane)
    return count


async def advance(db: Connection, turn: Turn, **values: Any) -> Turn:
    """Store a step, and return the turn as it now is. Its place and scene are read back, as both can move."""
    moved = await db.row(_ADVANCE, turn=turn.id, was=turn.state, by=turn.worker, **values)
    if moved is None:
        raise TurnGoneError
    return replace(turn, **{name: values[name] for name in _FIELDS if name in values}, **moved)


async def end(db: Connection, turn: Turn, ending: Ending, **values: Any) -> Turn:
    ended = await advance(db, turn, state=ending, **EMPTIED, **values)
    if turn.person_id is None and turn.kind != "remark":  # a reply to a remark has to find its persona
        await db.run(delete(turns).where(turns.c.id == turn.id))
    return ended


async def cancel(db: Connection, turn: Turn) -> None:
    await cancel_by_id(db, turn.id)


async def cancel_by_id(db: Connection, turn_id: int) -> None:
    """Whichever process is running it, unless it has just ended."""
    await db.run(update(turns).where(turns.c.id == turn_id, IS_OPEN), state="cancelled", **EMPTIED)


async def fold_waiting(db: Connection, person_id: int) -> None:
    """End a person's ordinary replies that are waiting in groups, and those of later personas."""
    theirs = or_(turns.c.lane.startswith(lane_of(person_id, "~0 ")), turns.c.kind == "relay")
    await db.run(
        update(turns).where(owned(turns, Scope(person_id)), IS_OPEN, theirs), state="folded", **EMPTIED
    )


async def count_failure(db: Connection, turn: Turn) -> None:
    """Counts even if the turn's state has changed since it was read."""
    ours = update(turns).where(turns.c.id == turn.id, turns.c.worker == turn.worker)
    await db.run(ours.values(attempts=turns.c.attempts + 1))


async def erase(db: Connection, scope: Scope) -> None:
    """Cancel open turns, except commands, and clear `why` and affect. The keys stay, to stop duplicates."""
    theirs = and_(owned(turns, scope), turns.c.kind != "command")
    await db.run(update(turns).where(theirs, IS_OPEN), state="cancelled", **EMPTIED)
    cleared = dict.fromkeys(("why", "valence", "arousal", "plutchik", "loss", "appealed", "offer"))
    await db.run(update(turns).where(theirs), **cleared)


async def open_lanes(db: Connection) -> dict[int, set[str]]:
    """By worker."""
    lanes: dict[int, set[str]] = {}
    for row in await db.rows(_OPEN_LANES):
        lanes.setdefault(row["worker"], set()).add(row["lane"])
    return lanes


async def adopt(
    db: Connection, worker: int, dead: Collection[int], platforms: Collection[str], stale_before: float
) -> set[str]:
    """Take over dead workers' turns: those on our platforms, and any that are too old to answer."""
    is_stale = and_(turns.c.at < stale_before, turns.c.kind != "reminder")  # which is better late than never
    orphans = select(turns.c.id).where(
        IS_OPEN, turns.c.worker.in_(dead), or_(turns.c.platform.in_(platforms), is_stale)
    )
    taking = update(turns).where(turns.c.id.in_(orphans.with_for_update(skip_locked=True)))
    rows = await db.rows(taking.values(worker=worker, attempts=turns.c.attempts + 1).returning(turns.c.lane))
    return {row["lane"] for row in rows}


async def park_drafts(
    db: Connection, dead: Collection[int], platforms: Collection[str], stale_before: float, now: float
) -> None:
    """Only its platform can delete a draft, and may be about to connect. So it waits once more, alone."""
    left_over = (IS_OPEN, turns.c.worker.in_(dead), turns.c.kind == "draft", turns.c.lane != turns.c.key)
    stranded = update(turns).where(*left_over, turns.c.platform.not_in(platforms), turns.c.at < stale_before)
    await db.run(stranded.values(lane=turns.c.key, at=now))


async def undecided_persona(db: Connection, person_id: int, conversation: str) -> str:
    """The persona of this person's undecided message here, if there is one."""
    first, last = f"{person_id:012}0", f"{person_id:012}1"
    return await db.value(_UNDECIDED, first=first, last=last, conversation=conversation) or ""


async def answering_persona(db: Connection, person_id: int, conversation: str) -> str:
    """The persona that is reading or answering this person's message here, unless it waits in a crowd."""
    first, last = f"{person_id:012}0", f"{person_id:012}1"
    rows = await db.rows(_BEING_ANSWERED, first=first, last=last, conversation=conversation)
    return next(
        (row["persona_id"] for row in rows if row["lane"] == lane_of(person_id, row["persona_id"])), ""
    )
