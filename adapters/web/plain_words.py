"""What is wrong with a value, in words for whoever typed it."""

from collections.abc import Mapping
from typing import Any

_BY_KIND = {
    "missing": "This is needed.",
    "extra_forbidden": "There is no such field.",
    "greater_than": "Use a number above {gt}.",
    "greater_than_equal": "Use {ge} or more.",
    "less_than": "Use a number below {lt}.",
    "less_than_equal": "Use {le} or less.",
    "string_too_short": "This cannot be empty.",
    "string_too_long": "Use at most {max_length} characters.",
    "too_short": "Give at least {min_length}.",
    "too_long": "Give at most {max_length}.",
    "literal_error": "Use {expected}.",
    "enum": "Use {expected}.",
    "string_type": "Use text.",
    "string_pattern_mismatch": "This is not in the form that is needed here: {pattern}",
    "int_parsing_size": "Use a smaller number.",
    "json_invalid": "This is not valid JSON.",
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), "Use a number."),
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "Use a whole number."),
    **dict.fromkeys(("bool_parsing", "bool_type"), "Use true or false."),
    **dict.fromkeys(("list_type", "tuple_type"), "Use a list."),
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), "Use a JSON object."),
}


def in_plain_words(problem: Mapping[str, Any]) -> str:
    """`problem` is one of pydantic's errors. Our own checks already word theirs."""
    if problem["type"] in _BY_KIND:
        limits = {name: _shown(value) for name, value in problem.get("ctx", {}).items()}
        return _BY_KIND[problem["type"]].format_map(limits)
    message = str(problem["msg"])
    if (own := message.removeprefix("Value error, ")) == message:
        return message
    return f"{own[:1].upper()}{own[1:].rstrip('.')}."


def _shown(value: object) -> str:
    return f"{value:,.15g}".replace("-", "−") if isinstance(value, int | float) else str(value)
