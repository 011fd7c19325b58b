from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.appraisal import Appraisal, Emotion, Gate, Trigger
from bot.core.clock import DAY
from bot.rules.bond import Bond, shown
from bot.rules.decay import decayed, next_visible_change
from bot.rules.decide import decide_gift, decide_message
from bot.rules.gifts import Purse
from personas.schema import Temperament
from tests.support.rules import LUNA, NOW, TABLES, bond_at, situation

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
scores = st.floats(-100, 100)
scales = st.floats(0, 3)
temperaments = st.builds(
    Temperament,
    baseline=st.floats(-74, 100),
    gain=scales,
    loss=scales,
    forgiveness=scales,
    teasing=st.floats(-2, 2),
    half_life_hours=st.floats(1, 1000),
)
personas = temperaments.map(lambda temperament: LUNA.model_copy(update={"temperament": temperament}))


def appraisals(emotions=get_args(Emotion)):  # noqa: B008
    return st.builds(
        Appraisal,
        raw_emotion=st.sampled_from(emotions),
        confidence=st.floats(0, 1),
        gate=st.sampled_from(get_args(Gate)),
        risk=st.integers(0, 10),
        trigger=st.sampled_from(get_args(Trigger)),
        intensity=st.integers(1, 3),
        crisis=st.sampled_from([False] * 9 + [True]),
    )


@seeded
@given(
    personas, st.lists(st.tuples(st.integers(0, 3 * DAY), appraisals() | st.sampled_from(list(TABLES.gifts))))
)
def test_through_any_history_the_score_stays_in_range_and_the_ledger_adds_up(persona, events):
    now, bond = NOW, Bond.starting(persona.temperament.baseline, NOW)
    for wait, event in events:
        now += wait
        bond, here = decayed(bond, persona.temperament, TABLES, now), situation(persona=persona, now=now)
        if isinstance(event, str):
            bond, _, _ = decide_gift(bond, Purse(99, 0), event, here)
        else:
            bond, decision = decide_message(bond, event, here)
            assert abs(decision.delta) <= 20.5  # the latch may round the last half point down
        assert -100 <= bond.score <= 100
        assert bond.earned_today <= 25 + 1e-9
        assert bond.in_cold_war == (bond.mood == "cold_war") == (bond.score <= -75)
    assert sum(entry.change for entry in bond.entries) == pytest.approx(bond.score, abs=1e-6)


@seeded
@given(personas, scores, appraisals())
def test_the_same_input_gives_the_same_decision(persona, score, appraisal):
    first, second = (decide_message(bond_at(score), appraisal, situation(persona=persona)) for _ in range(2))
    assert first == second


@seeded
@given(personas, scores, appraisals(["sad", "anxious"]))
def test_distress_never_costs_points_or_gets_a_cold_answer(persona, score, appraisal):
    _, decision = decide_message(bond_at(score), appraisal, situation(persona=persona))
    is_grave = appraisal.gate == "CREEPY" and appraisal.risk >= 8 and not appraisal.crisis
    assert decision.delta >= 0 or is_grave
    assert decision.route in ("normal", "crisis", "boundary")
    assert decision.strategy.tone not in ("curt", "dry", "reserved")
    assert decision.delta == 0 or not appraisal.crisis


@seeded
@given(temperaments, scores, st.lists(st.integers(0, 30 * DAY), min_size=1))
def test_decay_does_not_depend_on_how_often_it_is_swept(temperament, score, moments):
    swept = bond_at(score)
    for moment in sorted(moments):
        swept = decayed(swept, temperament, TABLES, NOW + moment)
    unswept = decayed(bond_at(score), temperament, TABLES, NOW + max(moments))
    assert (swept.score, swept.in_cold_war) == (pytest.approx(unswept.score, abs=1e-6), unswept.in_cold_war)


@seeded
@given(st.integers(-1000, 1000))
def test_the_sweep_comes_just_as_the_shown_score_changes(tenths):
    bond = bond_at(tenths / 10)
    due = next_visible_change(bond, LUNA.temperament, TABLES)

    def shown_at(moment):
        return shown(decayed(bond, LUNA.temperament, TABLES, moment).score)

    if due is None:
        assert shown_at(NOW + 999 * DAY) == shown(bond.score)
    else:
        assert shown_at(due - 2) == shown(bond.score) != shown_at(due)
