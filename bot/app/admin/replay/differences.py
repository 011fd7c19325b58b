"""How two decisions differ, and which edits to the tables a replay cannot show."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from pydantic import BaseModel

from bot.core.markdown import signed
from bot.rules.decision import Decision
from bot.rules.schema import Tables
from bot.turn.reminders import INSTRUCTIONS as REMINDER_RULES

TOLERANCE = 0.05
"""In points. A real decision came a moment after the time that is stored, and decay goes on meanwhile."""
STRATEGY_LABELS = {
    "tone": "Tone",
    "max_length": "Longest reply",
    "use_memory": "Uses memory",
    "proactive_question": "Asks a question",
    "formality": "Formality",
    "emoji_allowed": "Emoji",
}
NOT_REPLAYED = (
    "ensemble", "follow_ups", "board", "reactions", "joining", "speaking", "coins.welcome", "coins.daily",
    "vouching.min_score", "vouching.min_intimacy", "vouching.every_hours", "vouching.days_after_linking",
)  # fmt: skip
"""These decide who speaks, or what people may do, and so which turns there are at all."""
GIFT_OCCASIONS = ("gift_loved", "gift_liked", "gift_cold", "gift_too_soon", "forgiven")


class Difference(BaseModel):
    label: str
    before: str
    after: str


def differences_between(old: Decision | None, new: Decision | None) -> list[Difference]:
    """None is a gift that is not on sale. A score that merely starts elsewhere is no different decision."""
    if old == new:
        return []
    if old is None or new is None:
        return [Difference(label="On sale", before=_worded(bool(old)), after=_worded(bool(new)))]
    pairs: dict[str, tuple[object, object]] = {"Route": (old.route, new.route)}
    if abs(old.delta - new.delta) >= TOLERANCE:
        pairs["Points"] = signed(old.delta), signed(new.delta)
    for name, label in STRATEGY_LABELS.items():
        pairs[label] = getattr(old.strategy, name), getattr(new.strategy, name)
    pairs["Rules fired"] = _only_in(old.rules, new.rules), _only_in(new.rules, old.rules)
    if set(old.rules) == set(new.rules):  # otherwise the rules' names say it more briefly
        was, now = old.instructions, new.instructions
        pairs["Instructions"] = _only_in(was, now, between=" "), _only_in(now, was, between=" ")
    return [
        Difference(label=label, before=_worded(before), after=_worded(after))
        for label, (before, after) in pairs.items()
        if before != after
    ]


def _only_in(these: Sequence[str], those: Sequence[str], between: str = ", ") -> str:
    return between.join(each for each in these if each not in those)


def _worded(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def is_faithful(replayed: Decision | None, real: Decision) -> bool:
    """Whether it is what really happened, before a topic, a reaction or a reminder added its own rule."""
    if replayed is None or real.rules[: len(replayed.rules)] != replayed.rules:
        return False
    strategy = replayed.strategy
    if any(rule in REMINDER_RULES for rule in real.rules):
        strategy = replace(strategy, proactive_question=False)
    is_same_score = max(abs(replayed.delta - real.delta), abs(replayed.score - real.score)) < TOLERANCE
    return is_same_score and (replayed.route, strategy) == (real.route, real.strategy)


def blind_spots(old: Tables, new: Tables) -> list[str]:
    """The keys, as in `rules.yaml`."""
    found = [key for key in NOT_REPLAYED if _at(old, key) != _at(new, key)]
    for occasion, adjustment in new.occasions.items():
        if occasion not in GIFT_OCCASIONS and adjustment != old.occasions[occasion]:
            found.append(f"occasions.{occasion}")
    for name, gift in new.gifts.items():
        if name not in old.gifts:
            found.append(f"gifts.{name}")
        elif gift.price != old.gifts[name].price:
            found.append(f"gifts.{name}.price")
    for name, overlay in new.overlays.items():
        was = old.overlays.get(name)
        # Words are known only where the overlay fired, so not under any other conditions.
        is_known = was and was.enabled and was.when == overlay.when
        for condition in ("keywords", "asks_for_much"):
            if overlay.enabled and getattr(overlay.when, condition) and not is_known:
                found.append(f"overlays.{name}.when.{condition}")
        if overlay.hand_to != (was.hand_to if was else ""):
            found.append(f"overlays.{name}.hand_to")
    return found


def _at(tables: Tables, key: str) -> object:
    return reduce(getattr, key.split("."), tables)
