"""Lenient type conversion, since card editors write fields in any type."""

import base64
import json
import math
from collections.abc import Mapping
from typing import Any

from personas.cards.limits import MAX_JSON_DEPTH, MAX_JSON_VALUES
from personas.errors import PersonaError
from personas.text import decode, encodable, without_code_fence

Fields = dict[str, Any]

_TOO_DEEP = f"The card is nested more than {MAX_JSON_DEPTH} levels deep. Remove its deepest extension."
_TOO_MANY = f"The card holds more than {MAX_JSON_VALUES:,} values. Split its lorebook."


def parse_json(data: bytes) -> Any:
    try:
        source = without_code_fence(decode(data))
        # Counted before parsing, since a few megabytes of "[]," would fill the memory.
        if sum(map(source.count, ",[{")) > 3 * MAX_JSON_VALUES:
            raise PersonaError(_TOO_MANY)
        return plain(json.loads(source.lstrip("\ufeff").rstrip("\0\x1a"), strict=False))
    except UnicodeError:
        raise PersonaError("The card is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except RecursionError:
        raise PersonaError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise PersonaError(
            f"The card's JSON is broken at line {error.lineno}, column {error.colno} ({error.msg}). "
            "JSON allows no comments and no comma before a closing bracket. Fix it, or export the card again."
        ) from None
    except ValueError:
        raise PersonaError("The card holds a number with thousands of digits. Remove it.") from None


def plain(data: Any) -> Any:
    """A copy within the limits, without what cannot be stored: lone surrogates and absurd numbers."""
    count = 0

    def copy(value: Any, depth: int) -> Any:
        nonlocal count
        count += 1
        if depth > MAX_JSON_DEPTH or count > MAX_JSON_VALUES:
            raise PersonaError(_TOO_DEEP if depth > MAX_JSON_DEPTH else _TOO_MANY)
        if isinstance(value, dict):
            return {copy(str(key), depth): copy(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [copy(item, depth + 1) for item in value]
        if isinstance(value, str):
            return encodable(value)
        return None if isinstance(value, int | float) and not abs(value) < 1e99 else value

    return copy(data, 0)


def from_base64(text: str | bytes) -> bytes | None:
    try:
        return base64.urlsafe_b64decode((text.encode() if isinstance(text, str) else text) + b"==")
    except ValueError:
        return None


def first(fields: Mapping[str, Any], *names: str) -> Any:
    """The first of a field's spellings that holds something."""
    return next((fields[name] for name in names if fields.get(name) not in (None, "", [], {})), None)


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(as_texts(value))
    if isinstance(value, dict):
        return "\n".join(f"{key}: {text}" for key, item in value.items() if (text := as_text(item)))
    if value is None or isinstance(value, bool):
        return ""
    return "\n".join(line.rstrip() for line in str(value).replace("\0", "").splitlines()).strip()


def as_list(value: Any) -> list[Any]:
    if isinstance(value, dict):
        numbered = all(key.isdigit() for key in value)
        return [value[key] for key in (sorted(value, key=lambda key: (len(key), key)) if numbered else value)]
    return value if isinstance(value, list) else [value] if value else []


def as_texts(value: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(as_text, as_list(value))))


def as_fields(value: Any) -> Fields:
    return value if isinstance(value, dict) else {}


def as_flag(value: Any, default: bool = False) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in ("true", "yes", "on", "1")
    return default if value is None else bool(value)


def as_number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_count(value: Any) -> int | None:
    number = as_number(value)
    return None if number is None or number < 0 else int(min(number, 10**9))
