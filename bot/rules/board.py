"""Who is on a persona's board of closest friends, and in what order."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.rules.bond import Bond, shown
from bot.rules.decay import drifted
from bot.rules.schema import Tables
from bot.rules.scoring import intimacy_of
from personas.schema import Temperament


class Entrant(NamedTuple):
    """Someone who has joined, with their bond as it was stored. They must not be in a cold war."""

    member_id: str
    name: str
    joined_at: float
    score: float
    scored_at: float
    friendly_days: int


@dataclass(frozen=True)
class Friend:
    name: str
    score: int
    intimacy: int


def closest(
    entrants: Iterable[Entrant], temperament: Temperament, tables: Tables, now: float
) -> tuple[Friend, ...]:
    """A tie goes to more days of friendly talk, then to whoever joined first, so decay cannot reorder it."""
    lowest = max(tables.board.min_score, shown(temperament.baseline))  # below the baseline tells of a quarrel
    ranked = (
        (-score, -each.friendly_days, each.joined_at, each.member_id, each.name)
        for each in entrants
        if (score := shown(drifted(each.score, now - each.scored_at, temperament))) >= lowest
    )
    return tuple(
        Friend(name, -score, intimacy_of(Bond(-score, now, friendly_days=-days), tables))
        for score, days, _, _, name in heapq.nsmallest(tables.board.size, ranked)
    )
