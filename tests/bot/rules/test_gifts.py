from dataclasses import replace

import pytest

from bot.core.clock import DAY, HOUR
from bot.rules.gifts import Purse, given
from bot.rules.scoring import scored
from tests.support.rules import NOW, PERSONAS, TABLES, bond_at, read, situation

RANGES = {"ordinary": (10, 25), "romantic": (15, 30), "apology": (10, 30), "luxury": (40, 50)}
PURSE = Purse(30, NOW // DAY)


def gain(score, gift, purse=PURSE, **fields):
    return given(bond_at(score), purse, gift, situation(**fields)).bond.score - score


def test_the_named_gifts_have_their_kinds():
    names = ("coffee", "rose", "apology_letter", "sincere_apology_box", "diamond_necklace")
    assert [TABLES.gifts[name].kind for name in names] == [
        "ordinary",
        "romantic",
        "apology",
        "apology",
        "luxury",
    ]
    assert TABLES.gifts["apology_letter"].price == 0


@pytest.mark.parametrize("persona", PERSONAS, ids=lambda persona: persona.id)
def test_every_gift_keeps_to_its_range_in_every_mood(persona):
    for name, gift in TABLES.gifts.items():
        low, high = RANGES[gift.kind]
        value = gain(0, name, persona=persona)
        angry, frozen = gain(-74, name, persona=persona), gain(-100, name, persona=persona)
        assert low <= value <= high
        if gift.kind == "apology":
            assert min(value + 30, persona.temperament.baseline + 74) <= angry <= value + 60
            assert frozen >= 51
        else:
            assert angry == pytest.approx(value / 2)
            assert frozen == pytest.approx(value / 4 if gift.kind == "luxury" else 1)


def test_only_an_apology_ends_a_cold_war():
    ended = {
        name for name in TABLES.gifts if not given(bond_at(-75), PURSE, name, situation()).bond.in_cold_war
    }
    assert ended == {"apology_letter", "sincere_apology_box"}


def test_an_apologys_bonus_stops_at_the_baseline():
    assert gain(-35, "sincere_apology_box") == 65


def test_later_gifts_of_a_day_earn_much_less_but_amends_do_not():
    second = replace(PURSE, gifts_today=1)
    assert gain(30, "coffee", second) == pytest.approx(gain(30, "coffee") / 4)
    assert gain(-80, "apology_letter", second) == gain(-80, "apology_letter")


def test_the_free_letter_earns_again_only_when_the_persona_is_upset():
    def again(score):
        bond = replace(bond_at(score), gifts_given={"apology_letter": 1})
        return given(bond, PURSE, "apology_letter", situation()).bond.score - score

    assert (again(30), again(-19), again(-20)) == (0, 0, 12)


def test_each_later_cold_war_needs_longer_before_the_letter_is_taken():
    def is_taken(war, hours):
        bond = replace(bond_at(-80), cold_wars=war)
        return not given(bond, PURSE, "apology_letter", situation(now=NOW + hours * HOUR)).bond.in_cold_war

    assert [is_taken(*each) for each in ((1, 0), (2, 5), (2, 6), (3, 6), (3, 12))] == [
        True,
        False,
        True,
        False,
        True,
    ]


def test_the_purse_gains_three_a_day_and_pays_the_price():
    purse = replace(PURSE, gifts_today=2).at(NOW + 2 * DAY, TABLES.coins)
    assert (purse.coins, purse.gifts_today) == (36, 0)
    assert given(bond_at(30), purse, "rose", situation()).purse.coins == 30


def insulted_to(lowest, bond, **fields):
    while bond.score > lowest:
        bond, _ = scored(bond, read("frustrated", "insult", intensity=3), situation(**fields))
    return bond


@pytest.mark.parametrize("persona", PERSONAS, ids=lambda persona: persona.id)
@pytest.mark.parametrize("lowest", [-20, -35, -75])
def test_insults_and_a_free_letter_never_end_above_where_they_began(persona, lowest):
    for start in range(-19, 41):
        bond = replace(bond_at(start), gifts_given={"apology_letter": 1})
        angry = insulted_to(lowest, bond, persona=persona)
        assert given(angry, PURSE, "apology_letter", situation(persona=persona)).bond.score <= start


@pytest.mark.parametrize("persona", PERSONAS, ids=lambda persona: persona.id)
@pytest.mark.parametrize("gift", ["apology_letter", "sincere_apology_box"])
@pytest.mark.parametrize("gifts_today", [0, 1])
def test_no_apology_ends_higher_for_following_an_insult(persona, gift, gifts_today):
    purse, here = replace(PURSE, gifts_today=gifts_today), situation(persona=persona)
    for start in range(-74, 41):
        sorry = given(insulted_to(min(start - 1, -20), bond_at(start), persona=persona), purse, gift, here)
        assert sorry.bond.score <= given(bond_at(start), purse, gift, here).bond.score + 1e-9


def test_a_quarrel_from_the_baseline_gets_the_whole_range_and_one_from_below_is_capped():
    usual, capped = (
        given(insulted_to(-35, bond_at(start)), PURSE, "apology_letter", situation()) for start in (30, 0)
    )
    assert usual.bond.score == -42 + 12 + 33
    assert (capped.bond.score, capped.rules[-1]) == (0, "only_to_before_quarrel")


def test_an_old_quarrel_is_no_ceiling_for_a_new_one():
    once = insulted_to(12, bond_at(30)).moved("vouch", -10, NOW)
    later = {"now": NOW + 2 * DAY}
    angry = insulted_to(-35, once, **later)
    assert given(angry, PURSE, "sincere_apology_box", situation(**later)).bond.score == -10
