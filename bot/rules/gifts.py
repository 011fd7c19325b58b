"""What a gift costs, and what it does to the score."""

from dataclasses import dataclass, replace
from typing import Self

from bot.core.clock import HOUR, day_of
from bot.rules.bond import ANGRY, ANNOYED, COLD_WAR, LIMIT, THAWED, Bond, shown
from bot.rules.reasons import GIFT_PREFIX
from bot.rules.schema import GIFT_RANGES, Coins, Gift, Occasion
from bot.rules.situation import Situation

APOLOGY_BONUS = (30, 60)
LOVED_TASTE = 0.5


@dataclass(frozen=True)
class Purse:
    coins: int
    day: int
    gifts_today: int = 0

    def at(self, now: float, rules: Coins) -> Self:
        days = day_of(now) - self.day
        return (
            replace(self, coins=self.coins + days * rules.daily, day=self.day + days, gifts_today=0)
            if days > 0
            else self
        )


@dataclass(frozen=True)
class Giving:
    bond: Bond
    purse: Purse
    occasion: Occasion
    rules: tuple[str, ...]


def cool_off_left(bond: Bond, situation: Situation) -> float:
    """Seconds until a free apology is accepted. There is no wait in a first cold war."""
    wait = (bond.cold_wars - 1) * situation.tables.cold_war.cool_off_hours * HOUR
    return max(0, bond.offended_at + wait - situation.now) if bond.in_cold_war and wait else 0


def given(bond: Bond, purse: Purse, gift_id: str, situation: Situation) -> Giving:
    """The purse must be able to pay."""
    gift, rule = situation.tables.gifts[gift_id], GIFT_PREFIX + gift_id
    is_free_apology = gift.kind == "apology" and gift.price == 0
    if is_free_apology and cool_off_left(bond, situation):
        return Giving(bond, purse, "gift_too_soon", (rule, "cooling_off"))
    makes_amends = gift.kind == "apology" and bond.is_upset
    is_repeat = gift.price == 0 and gift_id in bond.gifts_given
    if is_repeat and not makes_amends:
        cold_or_liked: Occasion = "gift_cold" if bond.is_upset else "gift_liked"
        return Giving(bond, purse, cold_or_liked, (rule, "free_gift_repeated"))

    tastes = situation.persona.tastes
    taste = tastes.get(gift_id, tastes.get(gift.kind, 0))
    value, fired = _value(gift, taste), [rule]
    as_present = 0 if is_repeat else value * (situation.tables.coins.later_gifts if purse.gifts_today else 1)
    if makes_amends:
        baseline = situation.persona.temperament.baseline
        score, ceiling = (
            _after_amends(bond.score, value, baseline),
            _ceiling(bond, value, as_present, baseline),
        )
        fired.append("cold_war_ends" if bond.in_cold_war else "amends")
        if score > ceiling:
            score = ceiling
            fired.append("only_to_before_quarrel")
        bond = replace(bond, quarrel_from=None)
    else:
        if purse.gifts_today:
            fired.append("later_gift")
        if shown(bond.score) <= ANGRY:
            fired.append("gift_while_angry")
        score = _after_present(bond, gift, as_present)

    after = bond.moved(rule, score, situation.now)
    after = replace(after, gifts_given={**bond.gifts_given, gift_id: bond.gifts_given.get(gift_id, 0) + 1})
    paid = replace(purse, coins=purse.coins - gift.price, gifts_today=purse.gifts_today + 1)
    occasion: Occasion = "gift_loved" if taste >= LOVED_TASTE else "gift_liked"
    if makes_amends:
        occasion = "forgiven"
    elif after.is_upset:
        return Giving(after, paid, "gift_cold", tuple(fired))  # the quarrel is still the reason for its mood
    return Giving(after.because(rule, situation.place.key), paid, occasion, tuple(fired))


def _value(gift: Gift, taste: float) -> float:
    low, high = GIFT_RANGES[gift.kind]
    return gift.value + taste * (high - gift.value if taste > 0 else gift.value - low)


def _ceiling(bond: Bond, value: float, as_present: float, baseline: float) -> float:
    """An offence must not make an apology worth more than it would have been without one."""
    if bond.quarrel_from is None:
        return LIMIT
    if shown(before := max(bond.quarrel_from, bond.score)) <= ANNOYED:
        return _after_amends(before, value, baseline)
    return max(before, bond.score + as_present)


def _after_amends(before: float, value: float, baseline: float) -> float:
    score = before + value
    if shown(before) <= ANGRY:
        (low, high), (min_bonus, max_bonus) = GIFT_RANGES["apology"], APOLOGY_BONUS
        bonus = min_bonus + (max_bonus - min_bonus) * (value - low) / (high - low)
        score = max(score, min(score + bonus, baseline))
    return max(score, THAWED) if before <= COLD_WAR else score


def _after_present(bond: Bond, gift: Gift, value: float) -> float:
    if bond.in_cold_war:
        return min(bond.score + (value / 4 if gift.kind == "luxury" else min(value, 1)), COLD_WAR)
    return bond.score + (value / 2 if shown(bond.score) <= ANGRY else value)
