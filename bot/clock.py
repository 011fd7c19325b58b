"""Time is seconds since the epoch, read from a clock that is passed down."""

from collections.abc import Callable

Clock = Callable[[], float]

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def day_of(moment: float) -> int:
    """Days turn at midnight UTC for everyone, so changing time zone refills nothing."""
    return int(moment // DAY)
