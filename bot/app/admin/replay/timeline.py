"""One bond's recent past, in order, and the bond as it was before that.

No earlier state of a bond is stored. It is worked out from the decisions and the ledger.
"""

import json
import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.app.admin.replay.records import BondRecords
from bot.core.appraisal import Appraisal
from bot.core.clock import day_of
from bot.core.place import Place
from bot.rules.appeals import APPEAL, KIND_WORDS
from bot.rules.arc import AFTERCARE_SECONDS, TREND_MESSAGES, TREND_SECONDS
from bot.rules.bond import COLD_WAR, Bond, shown
from bot.rules.preferences import Preferences
from bot.rules.reasons import GIFT_PREFIX, QUARRELS, VOUCHED_FOR
from bot.rules.schema import Tables
from bot.rules.scoring import scored
from bot.rules.situation import Situation
from bot.state.records import Why, load
from personas.schema import Persona
from storage.engines.statement import Row
from storage.scenes import is_story


@dataclass(frozen=True)
class Turn:
    """A message or a gift."""

    id: int
    at: float
    place: Place
    why: Why
    is_relay: bool
    in_story: bool
    after_crisis: bool
    recent: tuple[Appraisal, ...]

    @property
    def gift_id(self) -> str:
        return "" if self.why.appraisal else self.why.decision.rules[0].removeprefix(GIFT_PREFIX)

    @property
    def score_before(self) -> float:
        return self.why.decision.score - self.why.decision.delta


@dataclass(frozen=True)
class Adjustment:
    """A ledger row that no stored turn accounts for, such as an appeal or a score set by the operator."""

    at: float
    place: Place
    rule: str
    change: float
    score: float
    is_for_earlier_loss: bool = False
    """It is an appeal against a message from before the replay begins."""


Event = Turn | Adjustment


@dataclass(frozen=True)
class Timeline:
    person_id: int
    persona: Persona
    preferences: Preferences
    start: Bond
    events: Sequence[Event]


def timeline_of(records: BondRecords, tables: Tables) -> Timeline:
    """It begins at the bond's first turn. `tables` are today's."""
    events = list(_in_order(list(_turns_in(records)), records.ledger))
    first = next(index for index, event in enumerate(events) if isinstance(event, Turn))
    before = [each for each in events[:first] if isinstance(each, Adjustment)]
    events = list(_with_appeals_placed(events[first:]))
    start = _bond_before(records, before, events, tables)
    preferences = Preferences.model_validate(records.row["preferences"])
    return Timeline(records.row["person_id"], records.persona, preferences, start, events)


def _turns_in(records: BondRecords) -> Iterator[Turn]:
    readings: dict[str, deque[tuple[float, Appraisal]]] = defaultdict(lambda: deque(maxlen=TREND_MESSAGES))
    for row in (*records.earlier, *records.turns):
        why, at, here = load(Why, json.loads(row["why"])), row["at"], readings[row["place"]]
        if row["id"] >= records.turns[0]["id"]:
            yield Turn(
                row["id"],
                at,
                Place.from_key(row["place"]),
                why,
                is_relay=row["kind"] == "relay",
                in_story=is_story(row["scene"]),
                after_crisis=any(_is_shortly_before(crisis, row) for crisis in records.crises),
                recent=tuple(reading for read_at, reading in here if at - read_at <= TREND_SECONDS),
            )
        if why.appraisal:
            here.append((at, why.appraisal))


def _is_shortly_before(crisis: Row, turn: Row) -> bool:
    is_before = crisis["place"] == turn["place"] and crisis["id"] < turn["id"]
    return bool(is_before and turn["at"] - crisis["at"] <= AFTERCARE_SECONDS)


def _in_order(turns: Sequence[Turn], ledger: Sequence[Row]) -> Iterator[Event]:
    """A turn that moved the score takes the place and the time of its row. Any other goes by its own time."""
    done = 0
    for turn in turns:
        candidates = range(done, len(ledger)) if turn.why.decision.delta else ()
        own = next((index for index in candidates if _is_row_of(turn, ledger[index])), None)
        while done < len(ledger) and (done < own if own is not None else _precedes(ledger, done, turn)):
            yield _adjustment(ledger[done])
            done += 1
        yield turn if own is None else replace(turn, at=ledger[own]["at"])
        done += own is not None
    yield from map(_adjustment, ledger[done:])


def _is_row_of(turn: Turn, row: Row) -> bool:
    decision = turn.why.decision
    if row["score"] != decision.score or row["at"] < turn.at:
        return False
    return row["rule"] in decision.rules or f"trigger:{row['rule']}" in decision.rules


def _precedes(ledger: Sequence[Row], index: int, turn: Turn) -> bool:
    """At the same instant, a row came first unless the turn still saw the score from before it."""
    row = ledger[index]
    if row["at"] != turn.at:
        return bool(row["at"] < turn.at)
    return row["rule"] in ("start", "reset") or not math.isclose(
        row["score"] - row["change"], turn.score_before, abs_tol=1e-9
    )


def _adjustment(row: Row) -> Adjustment:
    place = Place.from_key(row["place"]) if row["place"] else Place()
    return Adjustment(row["at"], place, row["rule"], row["change"], row["score"])


def _with_appeals_placed(events: Sequence[Event]) -> Iterator[Event]:
    standing = 0
    for event in events:
        if isinstance(event, Turn):
            standing += bool(event.why.decision.loss)
            yield event
        elif event.rule == APPEAL:
            yield replace(event, is_for_earlier_loss=not standing)
            standing = max(0, standing - 1)
        else:
            yield event


def _bond_before(
    records: BondRecords, before: Sequence[Adjustment], events: Sequence[Event], tables: Tables
) -> Bond:
    """Its counts are today's, less what the events added."""
    row, turns = records.row, [each for each in events if isinstance(each, Turn)]
    at, score = turns[0].at, turns[0].score_before
    today = [each for each in before if day_of(each.at) == day_of(at)]
    earned = [each for each in today if each.change > 0 and each.rule in (*KIND_WORDS, "apology")]
    bond = Bond(
        score,
        at,
        friendly_days=max(0, row["friendly_days"] - _friendly_days_in(turns, records.persona, tables)),
        cold_wars=max(0, row["cold_wars"] - _cold_wars_in(events)),
        offended_at=row["offended_at"] if row["offended_at"] < at else _last_offence(before),
        tally_day=day_of(at),
        earned_today=sum(each.change for each in earned),
        repeats_today=Counter(each.rule for each in earned),
        gifts_given=Counter[str](row["gifts_given"]) - Counter(_accepted_gifts(turns)),
    )
    return _in_cold_war(bond, before, tables) if shown(score) <= COLD_WAR else bond


def _friendly_days_in(turns: Sequence[Turn], persona: Persona, tables: Tables) -> int:
    days: set[int] = set()
    for turn in turns:
        appraisal, day = turn.why.appraisal, day_of(turn.at)
        is_handed_over = turn.is_relay and turn.why.relay and turn.why.relay.rule
        if day not in days and appraisal and not (appraisal.concern or is_handed_over):
            bond, situation = Bond(turn.score_before, turn.at), Situation(tables, persona, turn.at)
            if scored(bond, appraisal, situation)[0].friendly_days:
                days.add(day)
    return len(days)


def _cold_wars_in(events: Sequence[Event]) -> int:
    """How many began, less those that an appeal struck out."""
    count = 0
    for event in events:
        if isinstance(event, Turn):
            count += "cold_war_begins" in event.why.decision.rules
        elif (is_cold := shown(event.score) <= COLD_WAR) != (shown(event.score - event.change) <= COLD_WAR):
            count += 1 if is_cold else -(event.rule == APPEAL)
    return count


def _accepted_gifts(turns: Sequence[Turn]) -> Iterator[str]:
    for turn in turns:
        if turn.gift_id and {"cooling_off", "free_gift_repeated"}.isdisjoint(turn.why.decision.rules):
            yield turn.gift_id


def _last_offence(before: Sequence[Adjustment]) -> float:
    def is_offence(row: Adjustment) -> bool:
        return row.rule in QUARRELS or (row.change <= 0 and row.score <= COLD_WAR and row.rule != VOUCHED_FOR)

    return max((row.at for row in before if is_offence(row)), default=0)


def _in_cold_war(bond: Bond, before: Sequence[Adjustment], tables: Tables) -> Bond:
    offended_at, bounds = bond.offended_at or bond.scored_at, tables.vouching
    vouches = [row.at for row in before if row.rule == VOUCHED_FOR and row.at >= offended_at]
    return replace(
        bond,
        in_cold_war=True,
        cold_wars=max(1, bond.cold_wars),
        offended_at=offended_at,
        vouched_hours=min(len(vouches) * bounds.hours, bounds.max_hours),
        vouched_at=max(vouches, default=0),
    )
