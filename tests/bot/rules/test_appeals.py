from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.core.clock import HOUR
from bot.rules.appeals import LOSS_RULES, Case, falls_to_replay, taken_back
from bot.rules.decay import decayed
from bot.rules.decide import decide_gift, decide_message
from bot.rules.gifts import Purse
from tests.bot.rules.test_properties import personas, scores, seeded
from tests.support.rules import NOW, TABLES, bond_at, read, situation

AMENDS = [read(trigger="apology", intensity=3), "apology_letter", "sincere_apology_box"]
KINDNESS = [read(trigger="compliment"), read(trigger="thanks"), "coffee", "rose", "telescope"]
FILLER = read(gate="BORING")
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
    assume(bond.standing_loss.points)
    return bond, taken_back(Case(bond, bond.entries[len(start.entries) :], "dm", ()), here)


@seeded
@given(personas, scores, offences, later(AMENDS + KINDNESS))
def test_an_appeal_never_lifts_anyone_above_the_score_without_the_loss(persona, score, offence, events):
    def is_word_in_cold_war(earlier, event):
        return not isinstance(event, str) and lived(bond_at(score), earlier, persona)[0].in_cold_war

    before, after = appealed(bond_at(score), offence, events, persona)
    spared, _ = lived(bond_at(score), events, persona)
    # Words earn nothing in a cold war, so they are not replayed, and an apology gift is then worth more.
    heard = [
        (wait, FILLER if is_word_in_cold_war([(0, offence), *events[:at]], event) else event)
        for at, (wait, event) in enumerate(events)
    ]
    highest = max(before.score, spared.score, lived(bond_at(score), heard, persona)[0].score)
    assert before.score <= after.score <= highest + 1e-6
    assert sum(entry.change for entry in after.entries) == pytest.approx(after.score, abs=1e-6)
    assert after.in_cold_war == (after.score <= -75)
    assert (after.cold_wars, after.times_hurt, after.times_angered) == (spared.cold_wars, 0, 0)


@seeded
@given(personas, scores, offences, st.integers(0, 168 * HOUR))
def test_with_only_time_between_it_is_as_if_the_message_had_never_come(persona, score, offence, wait):
    start, waiting = replace(bond_at(score), offended_at=NOW - 100 * HOUR), [(wait, FILLER)]
    before, after = appealed(start, offence, waiting, persona)
    spared, _ = lived(start, waiting, persona)
    assert after.score == pytest.approx(max(before.score, spared.score), abs=1e-6)
    assert after.offended_at == spared.offended_at


@seeded
@given(personas, scores, st.lists(offences, min_size=2, max_size=3), st.integers(0, 8 * HOUR))
def test_a_run_of_losses_is_undone_as_if_none_had_come(persona, score, run, wait):
    start = bond_at(score)
    bond, here = lived(start, [(wait, offence) for offence in run], persona)
    before = bond.score
    for _ in run:
        falls = [at for at, each in enumerate(bond.entries) if each.change < 0 and each.rule in LOSS_RULES]
        ledger = bond.entries[falls[-falls_to_replay(bond)] :] if falls else ()
        bond = taken_back(Case(bond, ledger, "dm", ()), here)
    spared, _ = lived(start, [(wait, FILLER)] * len(run), persona)
    assert bond.score == pytest.approx(max(before, spared.score), abs=1e-6)
    assert (bond.standing_loss, bond.cold_wars, bond.times_hurt) == (None, spared.cold_wars, 0)
