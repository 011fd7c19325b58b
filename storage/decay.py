"""Scores as they stand at one moment, worked out in the database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Double, case, func, literal

from storage.database import Connection
from storage.tables import bonds

MAX_HALVINGS = 200.0  # PostgreSQL refuses a power that underflows or overflows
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
        return func.round(self.score(db) * AWAY_FROM_ZERO)

    def score(self, db: Connection) -> ColumnElement[float]:
        """Decay that was stored after `now` is wound back, so a sweep does not change the result."""
        least, greatest = (func.least, func.greatest) if db.is_postgres else (func.min, func.max)
        reached = (
            (bonds.c.friendly_days >= literal(days, BigInteger), float(by)) for days, by in self.raises
        )
        rest = least(
            _by_persona(self.baselines) + case(*reversed(list(reached)), else_=0.0), 100.0, type_=Double
        )

        def drifted(start: ColumnElement[float], since: ColumnElement[float]) -> ColumnElement[float]:
            halvings = least((self.now - since) / _by_persona(self.half_lives), MAX_HALVINGS)
            kept = func.power(0.5, greatest(halvings, -MAX_HALVINGS), type_=Double)
            return least(greatest(rest + (start - rest) * kept, -100.0), 100.0, type_=Double)

        unaided = bonds.c.offended_at + self.thaw_seconds
        aided = greatest(unaided - bonds.c.vouched_hours * 3600.0, bonds.c.vouched_at + self.wait_after_vouch)
        thaw = least(unaided, aided, type_=Double)
        return case(
            (~bonds.c.in_cold_war, drifted(bonds.c.score, bonds.c.scored_at)),
            (thaw > self.now, bonds.c.score),
            else_=drifted(literal(float(self.thawed_score), Double), thaw),
        )


def _by_persona(values: Mapping[str, float]) -> ColumnElement[float]:
    usual = literal(float(values[""]), Double)
    sharing: dict[float, list[str]] = {}
    for persona_id, value in values.items():
        if value != values[""]:
            sharing.setdefault(float(value), []).append(persona_id)
    branches = [(bonds.c.persona_id.in_(ids), literal(value, Double)) for value, ids in sharing.items()]
    return case(*branches, else_=usual) if branches else usual
