"""Appeals: whether a bond's last loss may be taken back, and what the bond would be without it.

Losses are taken back newest first, so no loss after the one under appeal still counts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Literal

from bot.core.clock import DAY, HOUR
from bot.rules.bond import ANNOYED, COLD_WAR, LIMIT, Bond, Entry, Loss, shown
from bot.rules.decay import decayed
from bot.rules.gifts import Purse, given
from bot.rules.reasons import GIFT_PREFIX, QUARRELS, VOUCH, VOUCHED_FOR, may_show
from bot.rules.scoring import resting_point_of
from bot.rules.situation import Situation
from bot.rules.vouching import room_in_grudge

WEEK = 7 * DAY
APPEAL = "appeal"
LOSS_RULES = (*QUARRELS, "teasing")
KIND_WORDS = ("sharing", "thanks", "compliment", "affection", "teasing")

Refusal = Literal["switched_off", "no_loss", "closed", "already", "grave", "too_old", "none_left"]


@dataclass(frozen=True)
class Case:
    """All that an appeal is judged on."""

    bond: Bond
    ledger: Sequence[Entry]
    """From the standing loss's row onwards, or else the last loss's. Empty if there was never one."""
    ledger_place: str
    """Where that row was written."""
    granted: Sequence[float]
    """When this person's appeals were granted, with any persona."""


def falls_to_replay(bond: Bond) -> int:
    """How many of the ledger's falls to go back for `Case.ledger`. A loss at the lowest score made none."""
    standing = bond.standing_loss
    since = dropwhile(lambda loss: loss is not standing, bond.losses)
    return max(1, sum(loss.points > 0 for loss in since))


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
    loss, bounds = case.bond.standing_loss, situation.tables.appeals
    if not bounds.per_week:
        return "switched_off"
    if loss is None and case.bond.losses:
        return "already"
    if loss is None:
        return "closed" if case.ledger and may_show(case.ledger_place, situation.place) else "no_loss"
    refusals: dict[Refusal, bool] = {
        "no_loss": not may_show(loss.place, situation.place),
        "grave": loss.is_grave,
        "too_old": situation.now - loss.at > bounds.within_hours * HOUR,
        "none_left": not appeals_left(case.granted, situation),
    }
    return next((refusal for refusal, applies in refusals.items() if applies), None)


def taken_back(case: Case, situation: Situation) -> Bond:
    """The appeal must have been granted. It is a ledger row even if no points were left to give back."""
    bond, loss, now = case.bond, case.bond.standing_loss, situation.now
    assert loss is not None
    after = bond.moved(APPEAL, max(bond.score, _score_without(loss, case, situation)), now)
    after = replace(
        after,
        # Only a loss raises these, and any later one has been taken back.
        cold_wars=loss.cold_wars,
        offended_at=loss.offended_at,
        times_angered=loss.times_angered,
        times_hurt=loss.times_hurt,
        losses=tuple(replace(each, is_appealed=True) if each is loss else each for each in bond.losses),
        entries=(*bond.entries, Entry(now, APPEAL, after.score - bond.score, after.score)),
    )
    is_unmended = bond.reason == loss.rule and after.score < resting_point_of(after, situation)
    if is_unmended and loss.reason in QUARRELS:  # an earlier quarrel still accounts for the mood
        return replace(after, reason=loss.reason, reason_place=loss.reason_place, reason_at=loss.reason_at)
    return after.because(APPEAL, situation.place.key)


def _score_without(loss: Loss, case: Case, situation: Situation) -> float:
    """Replays what came after the loss, from the score before it.

    Adding the lost points back would pay twice for whatever decay or an apology has already restored.
    """
    temperament, tables = situation.persona.temperament, situation.tables
    bond = Bond(loss.score, loss.at, in_cold_war=loss.score <= COLD_WAR, offended_at=loss.offended_at)
    bond = replace(bond, vouched_hours=case.bond.vouched_hours, vouched_at=case.bond.vouched_at)
    bond = replace(bond, friendly_days=loss.friendly_days)  # a level reached since must not count back
    # An offence at the lowest score has no row, so the ledger then starts at an earlier loss.
    for entry in case.ledger if loss.points else ():
        if entry.change > 0 or entry.rule == VOUCH:  # what they paid for a friend stays paid
            bond = _earning_again(decayed(bond, temperament, tables, entry.at), entry, situation)
    return decayed(bond, temperament, tables, situation.now).score


def _earning_again(bond: Bond, entry: Entry, situation: Situation) -> Bond:
    """Kind words and presents keep their worth. An apology counts only for what is still to be made up."""
    gift_id = entry.rule.removeprefix(GIFT_PREFIX)
    gift = situation.tables.gifts.get(gift_id) if entry.rule.startswith(GIFT_PREFIX) else None
    if gift and gift.kind == "apology":
        amends = given(bond, Purse(gift.price, day=0), gift_id, replace(situation, now=entry.at))
        return amends.bond if shown(bond.score) <= ANNOYED else bond
    if entry.rule == "apology":
        ceiling = max(bond.score, resting_point_of(bond, situation))
    elif entry.rule == VOUCHED_FOR:
        ceiling = bond.score + room_in_grudge(bond, situation)
    elif gift or entry.rule in (*KIND_WORDS, VOUCH):
        ceiling = LIMIT
    else:
        return bond
    score = min(bond.score + entry.change, COLD_WAR if bond.in_cold_war else ceiling)
    return bond.moved(entry.rule, score, entry.at)
