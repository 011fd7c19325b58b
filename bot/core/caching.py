"""A cache for what is worked out from people's messages."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

MAX_CACHED = 2048

Result = TypeVar("Result")


def cached_by_hash(compute: Callable[[str], Result]) -> Callable[[str], Result]:
    """Unlike `lru_cache`, it keeps nobody's words."""
    results: dict[int, Result] = {}

    @wraps(compute)
    def cached(text: str) -> Result:
        if (result := results.get(key := hash(text))) is None:
            if len(results) >= MAX_CACHED:
                results.clear()
            result = results[key] = compute(text)
        return result

    return cached
