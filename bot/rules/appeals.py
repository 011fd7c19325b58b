"""Appeals: whether a bond's last loss may be taken back, and what the bond would be without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.core.clock import DAY, HOUR
from bot.rules.bond import COLD_WAR, Bond, Entry, Loss
from bot.rules.decay import decayed
from bot.rules.reasons import GIFT_PREFIX, QUARRELS, may_show
from bot.rules.schema import Tables
from bot.rules.situation import Situation

WEEK = 7 * DAY
APPEAL = "appeal"
LOSS_RULES = (*QUARRELS, "teasing")
_KIND_WORDS = ("sharing", "thanks", "compliment", "affection", "teasing")

Refusal = Literal["switched_off", "no_loss", "closed", "already", "grave", "too_old", "none_left"]


@dataclass(frozen=True)
class Case:
    """All that an appeal is judged on."""

    bond: Bond
    ledger: Sequence[Entry]
    """From the last loss's row onwards. Empty if no message has cost anything."""
    ledger_place: str
    """Where that row was written."""
    granted: Sequence[float]
    """When this person's appeals were granted, with any persona."""


def in_last_week(granted: Iterable[float], now: float) -> list[float]:
    """Oldest first. A time far ahead was stored before the clock moved back, and does not count."""
    return sorted(at for at in granted if abs(now - at) < WEEK)


def appeals_left(granted: Iterable[float], situation: Situation) -> int:
    return max(0, situation.tables.appeals.per_week - len(in_last_week(granted, situation.now)))


def wait_for_next(granted: Iterable[float], situation: Situation) -> float:
    """In seconds, for someone who has none left."""
    return in_last_week(granted, situation.now)[-situation.tables.appeals.per_week] + WEEK - situation.now


def refusal_of(case: Case, situation: Situation) -> Refusal | None:
    """None grants it. A loss that may not be shown in this place gets the same answer as no loss."""
    loss, bounds = case.bond.last_loss, situation.tables.appeals
    if not bounds.per_week:
        return "switched_off"
    if loss is None:
        return "closed" if case.ledger and may_show(case.ledger_place, situation.place) else "no_loss"
    refusals: dict[Refusal, bool] = {
        "no_loss": not may_show(loss.place, situation.place),
        "already": loss.is_appealed,
        "grave": loss.is_grave,
        "too_old": situation.now - loss.at > bounds.within_hours * HOUR,
        "none_left": not appeals_left(case.granted, situation),
    }
    return next((refusal for refusal, applies in refusals.items() if applies), None)


def taken_back(case: Case, situation: Situation) -> Bond:
    """The appeal must have been granted. It is a ledger row even if no points were left to give back."""
    bond, loss, now = case.bond, case.bond.last_loss, situation.now
    assert loss is not None
    after = bond.moved(APPEAL, max(bond.score, _score_without(loss, case.ledger, situation)), now)
    after = replace(
        after,
        # Only a loss raises these, and this was the last one.
        cold_wars=loss.cold_wars,
        offended_at=loss.offended_at,
        times_angered=loss.times_angered,
        times_hurt=loss.times_hurt,
        last_loss=replace(loss, is_appealed=True),
        entries=(*bond.entries, Entry(now, APPEAL, after.score - bond.score, after.score)),
    )
    is_unmended = bond.reason == loss.rule and after.score < situation.persona.temperament.baseline
    if is_unmended and loss.reason in QUARRELS:  # an earlier quarrel still accounts for the mood
        return replace(after, reason=loss.reason, reason_place=loss.reason_place, reason_at=loss.reason_at)
    return after.because(APPEAL, situation.place.key)


def _score_without(loss: Loss, ledger: Sequence[Entry], situation: Situation) -> float:
    """Replays what came after the loss, from the score before it.

    Adding the lost points back would pay twice for whatever decay or an apology has already restored.
    """
    temperament, tables = situation.persona.temperament, situation.tables
    bond = Bond(loss.score, loss.at, in_cold_war=loss.score <= COLD_WAR, offended_at=loss.offended_at)
    # An offence at the lowest score has no row, so the ledger then starts at an earlier loss.
    for entry in ledger[1:] if loss.points else ():
        if _stands_without_loss(entry.rule, tables):
            bond = decayed(bond, temperament, tables, entry.at)
            score = bond.score + entry.change
            bond = bond.moved(entry.rule, min(score, COLD_WAR) if bond.in_cold_war else score, entry.at)
    return decayed(bond, temperament, tables, situation.now).score


def _stands_without_loss(rule: str, tables: Tables) -> bool:
    """Kind words and presents do. Apologies, typed or given, only made up for it."""
    if rule.startswith(GIFT_PREFIX):
        gift = tables.gifts.get(rule.removeprefix(GIFT_PREFIX))
        return gift is not None and gift.kind != "apology"
    return rule in _KIND_WORDS
