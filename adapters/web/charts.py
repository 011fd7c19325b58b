"""Where things go in the pages' SVG charts, as percentages of the drawing."""

from collections.abc import Sequence


def across(index: int, count: int) -> float:
    return round(100 * index / (count - 1), 2) if count > 1 else 100


def down(value: float, limit: float) -> float:
    """For a scale from `limit` at the top to its negative at the bottom."""
    return round(50 - 50 * value / limit, 2)


def line(values: Sequence[float], limit: float) -> str:
    """A lone value is drawn flat across the whole width."""
    values = [*values, *values] if len(values) == 1 else values
    return " ".join(
        f"{across(index, len(values))},{down(value, limit)}" for index, value in enumerate(values)
    )
