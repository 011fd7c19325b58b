"""Where a message sits on the circumplex, and where the last few are heading."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.appraisal import Appraisal
from bot.core.clock import HOUR, MINUTE
from bot.rules.schema import Tables, Trend

TREND_SECONDS = 6 * HOUR
TREND_MESSAGES = 5
CLEAR_VALENCE = 0.4
AFTERCARE_SECONDS = 30 * MINUTE


@dataclass(frozen=True)
class Affect:
    valence: float
    arousal: float
    plutchik: str


def affect_of(appraisal: Appraisal, tables: Tables) -> Affect:
    feeling = tables.circumplex.get(appraisal.emotion, tables.circumplex["neutral"])
    level = appraisal.intensity - 1
    return Affect(feeling.valence[level], feeling.arousal[level], feeling.plutchik[level])


def trend_of(valences: Sequence[float]) -> Trend:
    """Judged on the last three messages. A flat "ok" after a slide is no recovery, so it is passed over."""
    recent = list(valences[-TREND_MESSAGES:])
    while recent and recent[-1] == 0:
        recent.pop()
    if len(recent) < 3:
        return "steady"
    first, second, last = recent[-3:]
    if last <= -CLEAR_VALENCE and (max(first, second) <= -CLEAR_VALENCE or first > second >= last):
        return "sinking"
    if last >= CLEAR_VALENCE and first < second <= last:
        return "rising"
    return "steady"
