"""Telegram's own parser, from TDLib, which works offline."""

import json

import tdjson


def _execute(request):
    return json.loads(tdjson.td_execute(json.dumps(request).encode()))


_execute({"@type": "setLogVerbosityLevel", "new_verbosity_level": 0})


def parse_html(html):
    """The `text` and `entities` that Telegram makes of it, or a ValueError."""
    parsed = _execute(
        {"@type": "parseTextEntities", "text": html, "parse_mode": {"@type": "textParseModeHTML"}}
    )
    if parsed["@type"] == "error":
        raise ValueError(parsed["message"])
    return parsed


def entities_seen(html):
    """The kinds of entity in a sent message: those marked up, and those Telegram finds outside code."""
    parsed = parse_html(html)
    code = [entity for entity in parsed["entities"] if _kind(entity) in ("Code", "Pre", "PreCode")]
    found = _execute({"@type": "getTextEntities", "text": parsed["text"]})["entities"]
    outside_code = [entity for entity in found if not any(_overlap(entity, each) for each in code)]
    return [_kind(entity) for entity in parsed["entities"] + outside_code]


def _kind(entity):
    return entity["type"]["@type"].removeprefix("textEntityType")


def _overlap(one, other):
    return (
        one["offset"] < other["offset"] + other["length"] and other["offset"] < one["offset"] + one["length"]
    )
