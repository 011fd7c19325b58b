"""A cache for what is worked out from people's messages."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

MAX_CACHED = 2048

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


def cached_by_hash(compute: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Unlike `lru_cache`, it keeps nobody's words."""
    results: dict[int, Result] = {}

    @wraps(compute)
    def cached(*arguments: *Arguments) -> Result:
        if (result := results.get(key := hash(arguments))) is None:
            if len(results) >= MAX_CACHED:
                results.clear()
            result = results[key] = compute(*arguments)
        return result

    return cached
