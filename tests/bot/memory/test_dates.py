from datetime import date
from zoneinfo import ZoneInfo

import pytest

from bot.core.clock import HOUR
from bot.memory.dates import Period, take_dates

WEDNESDAY = date(2024, 3, 13)


@pytest.mark.parametrize(
    ("text", "first", "days"),
    [
        ("on the 3rd of January", "2024-01-03", 1),
        ("Dec 29", "2023-12-29", 1),
        ("January 6, 2021", "2021-01-06", 1),
        ("6 May, 2021", "2021-05-06", 1),
        ("21.01.2024", "2024-01-21", 1),
        ("2024-01-02", "2024-01-02", 1),
        ("in February", "2024-02-01", 29),
        ("December 2022", "2022-12-01", 31),
        ("Yesterday", "2024-03-12", 1),
        ("the day before yesterday", "2024-03-11", 1),
        ("three days ago", "2024-03-10", 1),
        ("2 weeks ago", "2024-02-25", 7),
        ("last Wednesday", "2024-03-06", 1),
        ("on Monday", "2024-03-11", 1),
        ("last weekend", "2024-03-09", 2),
        ("last week", "2024-03-04", 7),
        ("last month", "2024-02-01", 29),
        ("我1月3号说的", "2024-01-03", 1),
        ("我上周二说的", "2024-03-05", 1),
        ("星期天", "2024-03-10", 1),
        ("两天前", "2024-03-11", 1),
    ],
)
def test_a_date_is_read(text, first, days):
    assert take_dates(text, WEDNESDAY)[0] == [Period(date.fromisoformat(first), days)]


def test_figures_that_could_be_day_or_month_are_read_both_ways():
    periods, rest = take_dates("Lunch 3/1/2024?", WEDNESDAY)
    assert (periods, rest) == ([Period(date(2024, 1, 3)), Period(date(2024, 3, 1))], "Lunch ?")


@pytest.mark.parametrize(
    "text", ["I may march on", "31 February", "99/99/2024", "version 1.2.3", "5 marbles", "下周二", "13月"]
)
def test_other_words_and_impossible_dates_name_no_period(text):
    assert take_dates(text, WEDNESDAY)[0] == []


def test_a_day_follows_the_zones_clock_changes():
    start, end = Period(date(2024, 3, 31)).span(ZoneInfo("Europe/London"))
    assert end - start == 23 * HOUR
