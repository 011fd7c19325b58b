from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.core.clock import HOUR
from bot.rules.appeals import Case, taken_back
from bot.rules.decay import decayed
from bot.rules.decide import decide_gift, decide_message
from bot.rules.gifts import Purse
from tests.bot.rules.test_properties import personas, scores, seeded
from tests.support.rules import NOW, TABLES, bond_at, read, situation

AMENDS = [read(trigger="apology", intensity=3), "apology_letter", "sincere_apology_box"]
KINDNESS = [read(trigger="compliment"), read(trigger="thanks"), "coffee", "rose", "telescope"]
offences = st.sampled_from([read(trigger="insult", intensity=3), read(trigger="rudeness", intensity=1)])


def later(events):
    return st.lists(st.tuples(st.integers(0, 12 * HOUR), st.sampled_from(events)), max_size=6)


def lived(bond, events, persona):
    now, purse = NOW, Purse(999, 0)
    for wait, event in events:
        now += wait
        bond, here = decayed(bond, persona.temperament, TABLES, now), situation(persona=persona, now=now)
        if isinstance(event, str):
            bond, purse, _ = decide_gift(bond, purse, event, here)
        else:
            bond, _ = decide_message(bond, event, here)
    return bond, situation(persona=persona, now=now)


def appealed(start, offence, events, persona):
    bond, here = lived(start, [(0, offence), *events], persona)
    assume(bond.last_loss.points)
    return bond, taken_back(Case(bond, bond.entries[len(start.entries) :], "dm", ()), here)


@seeded
@given(personas, scores, offences, later(AMENDS + KINDNESS))
def test_an_appeal_never_lifts_anyone_above_the_score_without_the_loss(persona, score, offence, events):
    before, after = appealed(bond_at(score), offence, events, persona)
    spared, _ = lived(bond_at(score), events, persona)
    assert before.score <= after.score <= max(before.score, spared.score) + 1e-6
    assert sum(entry.change for entry in after.entries) == pytest.approx(after.score, abs=1e-6)
    assert after.in_cold_war == (after.score <= -75)
    assert (after.cold_wars, after.times_hurt, after.times_angered) == (spared.cold_wars, 0, 0)


@seeded
@given(personas, scores, offences, st.integers(0, 168 * HOUR))
def test_with_only_time_between_it_is_as_if_the_message_had_never_come(persona, score, offence, wait):
    start, waiting = replace(bond_at(score), offended_at=NOW - 100 * HOUR), [(wait, read(gate="BORING"))]
    before, after = appealed(start, offence, waiting, persona)
    spared, _ = lived(start, waiting, persona)
    assert after.score == pytest.approx(max(before.score, spared.score), abs=1e-6)
    assert after.offended_at == spared.offended_at
