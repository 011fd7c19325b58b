"""Named adjustments to a base strategy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from bot.core.appraisal import Appraisal
from bot.rules.arc import Affect
from bot.rules.decision import Farewell, Route, Strategy
from bot.rules.long_requests import asks_for_much
from bot.rules.schema import Adjustment, Conditions, Trend
from bot.rules.situation import Situation
from personas.schema import Mood

COLD_TONES = ("reserved", "dry", "curt", "puzzled")
MIN_LENGTH = 20


@dataclass(frozen=True)
class Moment:
    """What an overlay's conditions are tested against."""

    situation: Situation
    appraisal: Appraisal
    affect: Affect
    trend: Trend
    needs_care: bool
    route: Route
    mood: Mood
    intimacy: int
    farewell: Farewell = ""


@dataclass(frozen=True)
class Draft:
    """A strategy that overlays are still adjusting."""

    strategy: Strategy
    needs_care: bool = False
    rules: tuple[str, ...] = ()
    instructions: tuple[str, ...] = ()

    def adjusted(self, name: str, adjustment: Adjustment) -> Self:
        changes = {key: value for key, value in vars(adjustment.set).items() if value is not None}
        scale, floor = changes.pop("length_scale"), changes.pop("length_at_least", MIN_LENGTH)
        if self.needs_care and changes.get("tone") in COLD_TONES:
            del changes["tone"]  # whoever wrote the rule, nobody in distress is met coldly
        strategy = replace(self.strategy, **changes)
        return replace(
            self,
            strategy=replace(strategy, max_length=max(floor, round(strategy.max_length * scale))),
            rules=(*self.rules, name),
            instructions=(*self.instructions, adjustment.instruction)
            if adjustment.instruction
            else self.instructions,
        )


def matching(moment: Moment) -> Iterator[tuple[str, Adjustment]]:
    for name, overlay in moment.situation.tables.overlays.items():
        if overlay.enabled and (name == moment.situation.handed_by or _holds(overlay.when, moment)):
            yield name, overlay


def _holds(when: Conditions, moment: Moment) -> bool:
    situation, appraisal = moment.situation, moment.appraisal
    labels = (
        (when.route, moment.route),
        (when.emotion, appraisal.emotion),
        (when.category, appraisal.category),
        (when.trigger, appraisal.trigger),
        (when.trend, moment.trend),
        (when.mood, moment.mood),
        (when.place, "dm" if situation.place.is_dm else "group"),
        (when.persona, situation.persona.id),
    )
    return (
        all(not wanted or actual in wanted for wanted, actual in labels)
        and (not when.prefers or not situation.preferences.wishes.isdisjoint(when.prefers))
        and when.needs_care in (None, moment.needs_care)
        and (when.asks_for_much is None or when.asks_for_much == _asks_for_much(situation))
        and moment.affect.valence in when.valence
        and moment.affect.arousal in when.arousal
        and moment.intimacy in when.intimacy
        and (when.hour is None or situation.preferences.hour_at(situation.now) in when.hour)
        and (not when.keywords or _mentions_any(situation, when.keywords))
    )


def _asks_for_much(situation: Situation) -> bool:
    return situation.recalled.asks_for_much if situation.recalled else asks_for_much(situation.text)


def _mentions_any(situation: Situation, keywords: tuple[str, ...]) -> bool:
    if situation.recalled:
        return not situation.recalled.keywords.isdisjoint(keywords)
    return any(_has_keyword(situation.text, word) for word in keywords)


def _has_keyword(text: str, keyword: str) -> bool:
    """As a whole word in Latin script, and anywhere in scripts that have no spaces."""
    return bool(re.search(rf"(?<![a-z]){re.escape(keyword.casefold())}(?![a-z])", text.casefold())) or (
        not keyword.isascii() and keyword in text
    )
