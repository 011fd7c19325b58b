"""The days that a message names, in English or Chinese: "3 January", "last Tuesday", "前天"."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_COUNTS = "one two three four five six seven eight nine ten"

_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), 1)}
_WEEKDAY_NUMBERS = {
    name: number % 7 for number, name in enumerate([*_WEEKDAYS.split(), *"一二三四五六日"])
} | {"天": 6}
_NUMBERS = {
    name: number % 10 + 1 for number, name in enumerate([*_COUNTS.split(), *"一二三四五六七八九十"])
} | {"a": 1, "两": 2}
_DAYS_AGO = {
    "day before yesterday": 2,
    "yesterday": 1,
    "last night": 1,
    "this morning": 0,
    "today": 0,
    "前天": 2,
    "昨天": 1,
    "昨晚": 1,
    "今天": 0,
}

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>{'|'.join([*_MONTHS.split(), 'sept', *_MONTH_NUMBERS])})"
_YEAR = r"(?P<year>(?:19|20)\d\d)"


@dataclass(frozen=True)
class Period:
    first: date
    days: int = 1

    def span(self, zone: tzinfo) -> tuple[float, float]:
        start = datetime.combine(self.first, time(), zone)
        return start.timestamp(), (start + timedelta(self.days)).timestamp()


def take_dates(text: str, today: date) -> tuple[list[Period], str]:
    """The periods that `text` names, and the rest of it."""
    periods: list[Period] = []
    for pattern, read in _FORMS:
        matches = list(pattern.finditer(text.lower()))
        for match in matches:
            with suppress(ValueError):  # 31 February
                periods += read(match, today)
        text = pattern.sub("", text) if matches else text
    return periods, text


def _calendar_date(match: re.Match[str], today: date) -> Iterator[Period]:
    """A day or a whole month. Without a year, the latest that has begun."""
    month = _MONTH_NUMBERS.get(match["month"][:3]) or int(match["month"])
    day = match.groupdict().get("day")
    year = int(match["year"] or today.year - ((month, int(day or 1)) > (today.month, today.day)))
    yield Period(date(year, month, int(day))) if day else _month(year, month)


def _either_order(match: re.Match[str], _: date) -> Iterator[Period]:
    """3/1/2024 is in January or in March, depending on who writes it."""
    one, other = int(match["one"]), int(match["other"])
    for day, month in ((one, other), (other, one)):
        with suppress(ValueError):
            yield Period(date(int(match["year"]), month, day))


def _named_day(match: re.Match[str], today: date) -> Iterator[Period]:
    yield Period(today - timedelta(_DAYS_AGO[match[0]]))


def _ago(match: re.Match[str], today: date) -> Iterator[Period]:
    count = _NUMBERS.get(match["count"]) or int(match["count"])
    # "Two weeks ago" is not meant to the day.
    yield Period(today - timedelta(count)) if match["days"] else Period(today - timedelta(7 * count + 3), 7)


def _weekday(match: re.Match[str], today: date) -> Iterator[Period]:
    """The latest before today."""
    yield Period(today - timedelta((today.weekday() - _WEEKDAY_NUMBERS[match["weekday"]]) % 7 or 7))


def _weekday_of_last_week(match: re.Match[str], today: date) -> Iterator[Period]:
    yield Period(today - timedelta(today.weekday() + 7 - _WEEKDAY_NUMBERS[match["weekday"]]))


def _last_weekend(_: re.Match[str], today: date) -> Iterator[Period]:
    yield Period(today - timedelta(today.weekday() + 2), 2)


def _last_week(_: re.Match[str], today: date) -> Iterator[Period]:
    yield Period(today - timedelta(today.weekday() + 7), 7)


def _last_month(_: re.Match[str], today: date) -> Iterator[Period]:
    last_day = today - timedelta(today.day)
    yield _month(last_day.year, last_day.month)


def _month(year: int, month: int) -> Period:
    first = date(year, month, 1)
    return Period(first, (date(year + month // 12, month % 12 + 1, 1) - first).days)


_Reader = Callable[[re.Match[str], date], Iterator[Period]]
_WEEK = "个?(?:周|星期|礼拜)"
_CHINESE_WEEKDAY = "(?P<weekday>[一二三四五六日天])"
# Longer forms come first, since each match is taken out of the text.
_READERS: dict[str, _Reader] = {
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)": _calendar_date,
    rf"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}": _either_order,
    rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?": _calendar_date,
    rf"{_MONTH}\.? (?:the )?{_DAY}(?:,? ?{_YEAR})?": _calendar_date,
    rf"(?:in|of|during|last|early|late|(?=[a-z]+,? \d{{4}})) ?{_MONTH}(?:,? {_YEAR})?": _calendar_date,
    rf"(?:{_YEAR}年)?(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号])?": _calendar_date,
    "|".join(_DAYS_AGO): _named_day,
    rf"(?P<count>\d\d?|{'|'.join(_NUMBERS)}) ?(?:(?P<days>days?|天)|weeks?|{_WEEK})(?: ago|以?前)": _ago,
    rf"上{_WEEK}{_CHINESE_WEEKDAY}": _weekday_of_last_week,
    rf"(?:last|on) (?P<weekday>{'|'.join(_WEEKDAYS.split())})": _weekday,
    rf"(?<![下每个]){_WEEK}{_CHINESE_WEEKDAY}": _weekday,
    "last weekend|上个?周末": _last_weekend,
    rf"last week|上{_WEEK}": _last_week,
    "last month|上个?月": _last_month,
}
# Chinese has no spaces, so a form is kept apart only from Latin letters and digits.
_EDGE = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
_FORMS = [
    (re.compile(f"{_EDGE}(?:{form}){_EDGE}", re.IGNORECASE | re.ASCII), read)
    for form, read in _READERS.items()
]
