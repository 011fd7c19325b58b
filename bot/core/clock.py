"""Time is seconds since the epoch, read from a clock that is passed down."""

from collections.abc import Callable, Iterator

Clock = Callable[[], float]

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def day_of(moment: float) -> int:
    """Days start at midnight UTC for everyone, so changing time zone resets no daily limit."""
    return int(moment // DAY)


def backoff(first: float = 0.05, limit: float = 5) -> Iterator[float]:
    """The seconds to wait between retries, doubling each time."""
    while True:
        yield first
        first = min(first * 2, limit)
