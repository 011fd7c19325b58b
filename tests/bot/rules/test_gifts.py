from dataclasses import replace

import pytest

from bot.core.clock import DAY, HOUR
from bot.rules.gifts import Purse, given
from tests.support.rules import NOW, PERSONAS, TABLES, bond_at, situation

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
