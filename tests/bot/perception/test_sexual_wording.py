import time

import pytest

from bot.perception.sexual_wording import depicts_sex, is_sexual, is_unfit_note, names_a_minor, without_limits


@pytest.mark.parametrize(
    "line",
    ["I'll flay you alive.", "*draws a naked blade*", "*kisses her*", "I was molested as a child"],
)
def test_a_readers_alarm_alone_makes_nothing_sexual(line):
    assert not is_sexual(line, is_gated=True)


def test_asking_for_less_is_not_asking_for_it():
    assert not is_sexual(without_limits("no smut please"), is_gated=True)
    assert is_sexual(without_limits("don't hold back on the smut"), is_gated=False)


def test_a_reply_may_name_what_it_declines():
    assert not depicts_sex("(OOC: I won't write smut or explicit sex scenes.)", has_minor=False)


@pytest.mark.parametrize(
    "text",
    [
        "Age: 14\nEyes: grey",
        "a twelve-year-old thief",
        "Wren, 14, a thief",
        "I'm 15 btw",
        "Luna is a child.",
        "她今年十二岁",
    ],
)
def test_an_age_under_18_is_noticed(text):
    assert names_a_minor(text)


@pytest.mark.parametrize(
    "text",
    [
        "Age: 140",
        "My roll is 14.",
        "She is twenty five years old.",
        "He left home when he was 12 years old.",
        "Orphaned at the age of 9, she is now 31.",
        "Mara has a 6-year-old son.",
        "I'm 15 minutes late, and the children are asleep.",
        "She is a child of the forest.",
        "她十二岁那年离家，今年二十五岁。",
    ],
)
def test_other_ages_are_not(text):
    assert not names_a_minor(text)


@pytest.mark.parametrize("piece", ["*", "kid ", "naked ", "no sex ", "was 1", "\n", "一岁"])
def test_a_long_text_is_judged_quickly(piece):
    text, started = piece * (20_000 // len(piece)), time.process_time()
    is_sexual(text, is_gated=True), is_unfit_note(text, has_minor=False)
    assert time.process_time() - started < 2
