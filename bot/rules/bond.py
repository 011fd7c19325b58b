"""One persona's feeling toward one person.

The score changes only through `Bond.moved`, so that the ledger always adds up to it, it stays within
±100, and the cold war's latch agrees with it.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from personas.schema import Feeling, Mood

BANDS: tuple[tuple[int, Mood], ...] = (
    (75, "loving"),
    (50, "happy"),
    (20, "content"),
    (-19, "neutral"),
    (-34, "annoyed"),
    (-49, "angry"),
    (-74, "furious"),
    (-100, "cold_war"),
)
"""Each band with its lowest score."""
ANNOYED = -20
ANGRY = -35
THAWED = -49
COLD_WAR = -75
LIMIT = 100
FRIENDS, CLOSEST = 3, 5
"""Levels of intimacy."""


def shown(score: float) -> int:
    """Rounds half away from zero, for both the display and the band."""
    return int(math.copysign(math.floor(abs(score) + 0.5), score))


def mood_of(score: float) -> Mood:
    return next(mood for lowest, mood in BANDS if shown(score) >= lowest)


def feeling_of(mood: Mood, intimacy: int) -> Feeling:
    """How a mood sounds. One gift can reach `loving`, but devotion takes a friendship."""
    return "delighted" if mood == "loving" and intimacy < FRIENDS else mood


@dataclass(frozen=True)
class Entry:
    at: float
    rule: str
    change: float
    score: float


@dataclass(frozen=True)
class Loss:
    """What a message cost, and all that an appeal needs to undo it."""

    at: float
    rule: str
    place: str
    points: float
    is_grave: bool
    # The bond just before it.
    score: float
    cold_wars: int
    offended_at: float
    times_angered: int
    times_hurt: int
    reason: str
    reason_place: str
    reason_at: float
    friendly_days: int = 0
    is_appealed: bool = False


@dataclass(frozen=True)
class Present:
    """All that they have given of one gift, and when and where they last did."""

    count: int
    at: float
    place: str
    mentioned_at: float = 0
    """When the persona last brought it up."""


@dataclass(frozen=True)
class Bond:
    score: float
    scored_at: float
    in_cold_war: bool = False
    cold_wars: int = 0
    offended_at: float = 0
    friendly_days: int = 0
    last_friendly_day: int = 0
    times_angered: int = 0
    times_hurt: int = 0
    reason: str = ""
    """The rule behind the last change that the person caused, and where and when they caused it."""
    reason_place: str = ""
    reason_at: float = 0
    tally_day: int = 0
    earned_today: float = 0
    repeats_today: Mapping[str, int] = field(default_factory=dict)
    gifts_given: Mapping[str, int] = field(default_factory=dict)
    """For the limit on free gifts. Unlike `presents`, it outlasts a reset."""
    presents: Mapping[str, Present] = field(default_factory=dict)
    met_at: float = 0
    talked_at: float = 0
    """When the person last said or gave something. Decay and the operator leave it alone."""
    milestones: tuple[float, ...] = ()
    """When each level of intimacy was marked, from level 1."""
    milestone_place: str = ""
    """Where the latest was marked."""
    anniversaries: int = 0
    """The last that was marked, in years."""
    losses: tuple[Loss, ...] = ()
    """The latest few, oldest first. Setting the score by other means clears them."""
    vouched_points: float = 0
    """What friends have given since the persona became upset."""
    vouched_hours: float = 0
    """What friends have taken off this cold war, and when the last of them did."""
    vouched_at: float = 0
    entries: tuple[Entry, ...] = ()
    """Changes that are not yet in the ledger."""

    @classmethod
    def starting(cls, baseline: float, now: float) -> Self:
        return cls(baseline, now, met_at=now, entries=(Entry(now, "start", baseline, baseline),))

    @property
    def mood(self) -> Mood:
        return mood_of(self.score)

    @property
    def is_upset(self) -> bool:
        return shown(self.score) <= ANNOYED

    @property
    def standing_loss(self) -> Loss | None:
        """The latest that has not been taken back, which is the only one that an appeal can reach."""
        return next((loss for loss in reversed(self.losses) if not loss.is_appealed), None)

    def moved(self, rule: str, score: float, at: float) -> Self:
        score = max(-LIMIT, min(LIMIT, score))
        latched = shown(score) <= COLD_WAR
        if latched:
            score = min(score, COLD_WAR)
        newly_latched = latched and not self.in_cold_war
        entry = Entry(at, rule, score - self.score, score)
        return replace(
            self,
            score=score,
            scored_at=at,
            in_cold_war=latched,
            cold_wars=self.cold_wars + newly_latched,
            offended_at=at if newly_latched else self.offended_at,
            vouched_points=self.vouched_points if shown(score) <= ANNOYED else 0,
            vouched_hours=0 if newly_latched else self.vouched_hours,
            entries=(*self.entries, entry) if entry.change else self.entries,
        )

    def set_by(self, rule: str, score: float, at: float) -> Self:
        """From outside the rules. A cold war starts over, or the old one's thaw would soon undo the score."""
        bond = replace(self.moved(rule, score, at).because(rule, ""), losses=())
        if not bond.in_cold_war:
            return bond
        # Even if the score stays as it was, the ledger shows why the thaw has moved.
        entry = Entry(at, rule, bond.score - self.score, bond.score)
        return replace(bond, offended_at=at, vouched_hours=0, entries=(*self.entries, entry))

    def because(self, reason: str, place: str) -> Self:
        return replace(self, reason=reason, reason_place=place, reason_at=self.scored_at)

    def loss_of(self, points: float, rule: str, place: str, at: float, *, is_grave: bool) -> Loss:
        """Call it on the bond as it was before the loss."""
        return Loss(
            at,
            rule,
            place,
            points,
            is_grave,
            score=self.score,
            cold_wars=self.cold_wars,
            offended_at=self.offended_at,
            times_angered=self.times_angered,
            times_hurt=self.times_hurt,
            reason=self.reason,
            reason_place=self.reason_place,
            reason_at=self.reason_at,
            friendly_days=self.friendly_days,
        )

    def fresh_start(self, baseline: float, now: float) -> Self:
        """Keeps the earning limits, so that a reset cannot be used to earn more."""
        return replace(
            self.starting(baseline, now),
            tally_day=self.tally_day,
            earned_today=self.earned_today,
            repeats_today=self.repeats_today,
            gifts_given=self.gifts_given,
            entries=(Entry(now, "reset", baseline, baseline),),
        )
