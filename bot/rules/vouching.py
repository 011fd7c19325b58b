"""Vouching: a friend pays with their own score to shorten a cold war or soften a grudge.

Whether a vouch is taken, and what it costs, never depend on the mood toward the person vouched for.
So it cannot be used to find that mood out.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from bot.core.clock import DAY, HOUR
from bot.rules.bond import Bond, Entry, shown
from bot.rules.decay import thaw_time
from bot.rules.reasons import KIND_WORDS, VOUCH, VOUCHED_FOR
from bot.rules.scoring import intimacy_of
from bot.rules.situation import Situation

NEUTRAL = 0
PROVING_DAYS = 2

Refusal = Literal["switched_off", "new_here", "too_soon", "not_close", "borrowed", "low_score"]


@dataclass(frozen=True)
class Voucher:
    """All that a vouch is judged on."""

    bond: Bond
    has_talked_here: bool
    wait: float
    """Seconds until they may vouch again."""
    spans: Mapping[str, tuple[float, float]]
    """By rule, the times of the first and last rows in their ledger."""


def refusal_of(voucher: Voucher, situation: Situation) -> Refusal | None:
    """None takes it."""
    bounds = situation.tables.vouching
    refusals: dict[Refusal, bool] = {
        "switched_off": not bounds.enabled,
        "new_here": not voucher.has_talked_here,
        "too_soon": voucher.wait > 0,
        "not_close": intimacy_of(voucher.bond, situation.tables) < bounds.min_intimacy,
        "borrowed": _is_borrowed(voucher.spans),
        "low_score": shown(voucher.bond.score) < bounds.min_score,
    }
    return next((refusal for refusal, applies in refusals.items() if applies), None)


def paid(bond: Bond, situation: Situation) -> Bond:
    """The voucher's bond afterwards."""
    after = bond.moved(VOUCH, bond.score - situation.tables.vouching.cost, situation.now)
    return after.because(VOUCH, situation.place.key)


def vouched_for(bond: Bond, situation: Situation) -> Bond:
    """The friend's bond afterwards. It is a ledger row even if there was nothing to mend."""
    now = situation.now
    entry = Entry(now, VOUCHED_FOR, 0, bond.score)
    if hours := min(situation.tables.vouching.hours, _room_in_cold_war(bond, situation)):
        after = replace(bond, vouched_hours=bond.vouched_hours + hours, vouched_at=now)
    elif points := min(situation.tables.vouching.points, room_in_grudge(bond, situation)):
        after = bond.moved(VOUCHED_FOR, bond.score + points, now)
        after = replace(after, vouched_points=bond.vouched_points + points)
        entry = replace(entry, change=after.score - bond.score, score=after.score)
    else:
        return replace(bond, entries=(*bond.entries, entry))
    # Not `because`, which would date it by the last change in score: a cold war has had none.
    reason = replace(after, reason=VOUCHED_FOR, reason_place=situation.place.key, reason_at=now)
    return replace(reason, entries=(*bond.entries, entry))


def would_help(bond: Bond, situation: Situation) -> bool:
    """For the person's own eyes, or for a group that they show their mood to."""
    has_room = _room_in_cold_war(bond, situation) > 0 or room_in_grudge(bond, situation) > 0
    return situation.tables.vouching.enabled and has_room


def room_in_grudge(bond: Bond, situation: Situation) -> float:
    """The points that friends can still give. Never past where the quarrel began, or offending would pay."""
    if bond.in_cold_war or not bond.is_upset:
        return 0
    before = NEUTRAL if bond.quarrel_from is None else bond.quarrel_from
    ceiling = min(NEUTRAL, situation.persona.temperament.baseline, before)
    return max(0, min(ceiling - bond.score, situation.tables.vouching.max_points - bond.vouched_points))


def _room_in_cold_war(bond: Bond, situation: Situation) -> float:
    """In hours."""
    if not bond.in_cold_war:
        return 0
    bounds, left = situation.tables.vouching, (thaw_time(bond, situation.tables) - situation.now) / HOUR
    return max(0, min(left - bounds.wait_left_hours, bounds.max_hours - bond.vouched_hours))


def _is_borrowed(spans: Mapping[str, tuple[float, float]]) -> bool:
    """Linking and unlinking copy a bond to another account, but never its ledger."""
    if "link" not in spans and "unlink" not in spans:
        return False
    kind_at = [at for rule in KIND_WORDS for at in spans.get(rule, ())]
    return not kind_at or max(kind_at) - min(kind_at) < PROVING_DAYS * DAY
