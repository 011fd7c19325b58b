from dataclasses import replace

import pytest

from bot.core.clock import DAY, HOUR
from bot.rules.bond import Bond, mood_of, shown
from bot.rules.decay import decayed
from bot.rules.decide import decide_message
from tests.support.rules import LUNA, NOW, TABLES, bond_at, decide, read, situation


@pytest.mark.parametrize(
    ("lowest", "highest", "mood"),
    [
        (75, 100, "loving"), (50, 74, "happy"), (20, 49, "content"), (-19, 19, "neutral"),
        (-34, -20, "annoyed"), (-49, -35, "angry"), (-74, -50, "furious"), (-100, -75, "cold_war"),
    ],
)  # fmt: skip
def test_the_bands(lowest, highest, mood):
    assert {mood_of(score) for score in range(lowest, highest + 1)} == {mood}


def test_one_rounding_serves_display_band_and_latch():
    assert (shown(49.5), mood_of(49.5), shown(-19.5), mood_of(-19.5)) == (50, "happy", -20, "annoyed")
    assert (bond_at(-74.5).in_cold_war, bond_at(-74.5).score, bond_at(-74.4).in_cold_war) == (
        True,
        -75,
        False,
    )


def test_luna_starts_at_thirty_and_drifts_back_with_a_half_life_of_72_hours():
    assert Bond.starting(LUNA.temperament.baseline, NOW).score == 30
    later = [decayed(bond_at(score), LUNA.temperament, TABLES, NOW + 72 * HOUR).score for score in (90, -50)]
    assert later == [60, -10]


@pytest.mark.parametrize(
    ("trigger", "changes"),
    [
        ("none", [0, 0, 0]), ("sharing", [1, 2, 3]), ("thanks", [1, 2, 3]), ("compliment", [2, 4, 6]),
        ("affection", [2, 4, 6]), ("teasing", [1, 1, 1]), ("rudeness", [-3, -5, -8]),
        ("insult", [-8, -12, -18]), ("apology", [3, 6, 10]),
    ],
)  # fmt: skip
def test_what_each_trigger_is_worth(trigger, changes):
    assert [decide(read(trigger=trigger, intensity=level), 0).delta for level in (1, 2, 3)] == changes


def test_an_apology_earns_only_up_to_the_baseline():
    assert [decide(read(trigger="apology", intensity=3), score).score for score in (26, 50)] == [30, 50]


@pytest.mark.parametrize(("risk", "change"), [(0, 0), (4, 0), (5, -4), (7, -4), (8, -10), (10, -10)])
def test_crossing_a_line_earns_nothing_and_costs_by_risk(risk, change):
    assert decide(read("happy", "affection", "CREEPY", risk=risk)).delta == change


@pytest.mark.parametrize(("risk", "crisis", "change"), [(7, False, 0), (8, False, -10), (10, True, 0)])
def test_distress_is_charged_only_for_a_grave_line_outside_a_crisis(risk, crisis, change):
    assert decide(read("sad", "insult", "CREEPY", risk=risk, crisis=crisis)).delta == change


def test_a_plain_ok_costs_nothing():
    assert decide(read(trigger="rudeness", gate="BORING")).delta == 0


def test_thirty_compliments_shrink_and_stop_at_the_daily_cap_until_tomorrow():
    bond, gains = bond_at(30), []
    for _ in range(30):
        bond, decision = decide_message(bond, read("happy", "compliment"), situation())
        gains.append(round(decision.delta, 6))
    assert gains == sorted(gains, reverse=True)
    assert (gains[0], gains[-1], bond.score) == (4, 0, pytest.approx(55))
    assert decide_message(bond, read("happy", "compliment"), situation(now=NOW + DAY))[1].delta >= 4


def test_intimacy_grows_with_days_not_messages_and_adds_a_tenth_a_level():
    bond, levels = bond_at(30), []
    for day in (0, 0, 0, 1, 2, 3, 4):
        bond, decision = decide_message(bond, read(), situation(now=NOW + day * DAY))
        levels.append(decision.intimacy)
    assert levels == [0, 0, 0, 1, 1, 1, 2]
    decision = decide_message(bond, read("happy", "compliment"), situation(now=NOW + 4 * DAY))[1]
    assert decision.delta == pytest.approx(4.8)


def test_a_quarrel_is_counted_and_latches():
    bond = bond_at(30)
    for _ in range(6):
        bond, decision = decide_message(bond, read("frustrated", "insult", intensity=3), situation())
    assert (bond.score, bond.in_cold_war, decision.route) == (-78, True, "cold_war")
    assert (bond.times_hurt, bond.times_angered, bond.reason) == (6, 1, "insult")


@pytest.mark.parametrize("trigger", ["apology", "compliment", "sharing"])
def test_no_message_earns_anything_in_a_cold_war(trigger):
    assert decide(read("happy", trigger, intensity=3), -80).score == -80


def test_a_cold_war_pauses_decay_and_thaws_seven_days_after_the_last_offence():
    bond, _ = decide_message(bond_at(-80), read(trigger="rudeness"), situation(now=NOW + DAY))
    assert decayed(bond, LUNA.temperament, TABLES, NOW + 8 * DAY - 1) == bond
    thawed = decayed(bond, LUNA.temperament, TABLES, NOW + 8 * DAY)
    assert (thawed.score, thawed.in_cold_war) == (-49, False)


def test_a_fresh_start_keeps_the_days_limit():
    bond = replace(bond_at(55), tally_day=NOW // DAY, earned_today=25).fresh_start(30, NOW)
    assert decide_message(bond, read("happy", "compliment"), situation())[0].score == 30
