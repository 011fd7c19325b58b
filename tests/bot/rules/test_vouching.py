from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.clock import DAY, HOUR
from bot.rules import gifts
from bot.rules.bond import COLD_WAR, Bond
from bot.rules.decay import decayed, next_visible_change, thaw_time
from bot.rules.decide import decide_message
from bot.rules.rulebook import Rulebook
from bot.rules.vouching import Voucher, paid, refusal_of, vouched_for
from personas.yaml_files import YamlError
from tests.bot.rules.test_properties import appraisals, personas, scores, seeded
from tests.support.rules import LUNA, NOW, PERSONAS, TABLES, bond_at, read, situation

BOUNDS = TABLES.vouching
INSULT = read("frustrated", "insult", intensity=3)


def vouched(bond, times=1, **fields):
    for _ in range(times):
        bond = vouched_for(bond, situation(**fields)) or bond
    return bond


def insulted(bond, times=1, **fields):
    for _ in range(times):
        bond, _ = decide_message(bond, INSULT, situation(**fields))
    return bond


@seeded
@given(
    personas, scores, st.lists(st.tuples(st.integers(0, 2 * DAY), st.none() | st.just(INSULT) | appraisals()))
)
def test_through_any_history_a_vouch_keeps_within_its_bounds(persona, score, events):
    now, bond = NOW, bond_at(score)
    for wait, message in events:
        now += wait
        before = decayed(bond, persona.temperament, TABLES, now)
        here = situation(persona=persona, now=now)
        if message:
            bond, _ = decide_message(before, message, here)
            continue
        if (bond := vouched_for(before, here) or before) is before:
            continue
        assert bond.is_upset
        assert (bond.in_cold_war, bond.offended_at) == (before.in_cold_war, before.offended_at)
        assert bond.entries[-1].rule == "vouched_for"
        assert 0 <= bond.score - before.score <= BOUNDS.cost
        assert bond.score <= max(before.score, min(0, persona.temperament.baseline) + 1e-9)
        assert bond.vouched_points <= BOUNDS.max_points + 1e-9
        if bond.in_cold_war:
            was, thaw = thaw_time(before, TABLES), thaw_time(bond, TABLES)
            assert bond.score == before.score <= COLD_WAR
            assert min(was, now + DAY) - 1e-3 <= thaw <= was + 1e-3
            assert thaw >= bond.offended_at + 4 * DAY - 1e-3
    assert sum(entry.change for entry in bond.entries) == pytest.approx(bond.score, abs=1e-6)


@seeded
@given(personas, st.floats(-19, 100), st.lists(st.sampled_from([insulted, vouched])))
def test_no_mix_of_insults_and_vouches_is_a_net_gain(persona, start, events):
    bond = bond_at(start)
    for event in events:
        bond = event(bond, persona=persona)
        assert bond.score <= start


@pytest.mark.parametrize("persona", PERSONAS, ids=lambda persona: persona.id)
@pytest.mark.parametrize("gift", TABLES.gifts)
def test_no_gift_ends_lower_for_following_a_vouch(persona, gift):
    def after_gift(bond):
        return gifts.given(bond, gifts.Purse(99, 0), gift, situation(persona=persona)).bond.score

    for score in range(-80, -15):
        bond = replace(bond_at(score), gifts_given={"apology_letter": 1})
        assert after_gift(vouched(bond, 3, persona=persona)) >= after_gift(bond)


@pytest.mark.parametrize(
    ("score", "after"), [(-60, -52), (-42, -35), (-39, -35), (-34, -26), (-24, -20), (-38, None), (-23, None)]
)
def test_a_vouch_does_at_least_half_its_work_or_is_not_taken(score, after):
    helped = vouched_for(bond_at(score), situation())
    assert (helped and helped.score) == after


@seeded
@given(scores, st.floats(50, 100))
def test_two_people_never_gain_between_them(theirs, own):
    assert (
        vouched(bond_at(theirs)).score + paid(bond_at(own), situation()).score <= bond_at(theirs).score + own
    )


def test_a_crowd_takes_three_days_off_a_cold_war_and_the_sweep_knows():
    thaws = [(thaw_time(vouched(bond_at(-80), times), TABLES) - NOW) / DAY for times in (0, 1, 2, 3, 50)]
    assert thaws == [7, 6, 5, 4, 4]
    bond = vouched(bond_at(-80), 50)
    assert next_visible_change(bond, LUNA.temperament, TABLES) == NOW + 4 * DAY
    assert decayed(bond, LUNA.temperament, TABLES, NOW + 4 * DAY - 1).in_cold_war
    assert decayed(bond, LUNA.temperament, TABLES, NOW + 4 * DAY).score == -49


@pytest.mark.parametrize(("hours_left", "after"), [(60, 24), (40, 24), (30, 30), (24, 24), (5, 5)])
def test_a_day_of_waiting_always_remains(hours_left, after):
    now = NOW + 7 * DAY - hours_left * HOUR
    assert thaw_time(vouched(bond_at(-80), 9, now=now), TABLES) == pytest.approx(now + after * HOUR, abs=1)


def test_a_new_offence_restarts_the_wait_and_refills_nothing():
    later = NOW + 3 * DAY
    bond = vouched(insulted(vouched(bond_at(-80), 3), now=later), 3, now=later)
    assert thaw_time(bond, TABLES) == later + 4 * DAY


def test_the_next_cold_war_starts_unshortened():
    ended = gifts.given(vouched(bond_at(-80), 3), gifts.Purse(0, 0), "apology_letter", situation()).bond
    assert thaw_time(insulted(ended, 3), TABLES) == NOW + 7 * DAY


def test_a_grudge_has_one_cap_until_it_is_over():
    bond = vouched(insulted(bond_at(30), 5), 9)
    assert bond.score == -60 + 24
    assert vouched(insulted(bond), 9).score == -54
    later = {"now": NOW + 30 * DAY}
    anew = insulted(decayed(bond, LUNA.temperament, TABLES, later["now"]), 5, **later)
    assert vouched(anew, **later).score == pytest.approx(anew.score + 8)


@pytest.mark.parametrize("score", [100, 30, 0, -19])
def test_without_a_grudge_there_is_nothing_to_mend(score):
    assert vouched_for(bond_at(score), situation()) is None


def test_standing_is_judged_on_the_voucher_alone():
    long_ago = {"vouch": NOW - 20 * HOUR, "link": NOW - 5 * DAY, "unlink": NOW + 99 * DAY}
    good = Voucher(Bond(50, NOW, friendly_days=5), has_talked_here=True, latest=long_ago)
    cases = {
        None: good,
        "new_here": replace(good, has_talked_here=False),
        "too_soon": replace(good, latest={"vouch": NOW - 20 * HOUR + 1}),
        "just_linked": replace(good, latest={"unlink": NOW - 5 * DAY + 1}),
        "not_close": replace(good, bond=Bond(100, NOW, friendly_days=4)),
        "low_score": replace(good, bond=Bond(49.4, NOW, friendly_days=99)),
    }
    assert [refusal_of(each, situation()) for each in cases.values()] == list(cases)


def test_an_operator_cannot_make_a_vouch_give_more_than_it_costs(tmp_path):
    (tmp_path / "rules.yaml").write_text("vouching: {points: 11}")
    with pytest.raises(YamlError, match="above cost"):
        Rulebook(tmp_path / "rules.yaml")
