"""The `{{macros}}` of character cards."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

MAX_NESTING = 8

_TOKEN = re.compile(r"(\{\{(?!\{)|\}\}|<(?:bot|char|user)>)", re.IGNORECASE)
_CALL = re.compile(r"\s*(//|\w+)(?:\s*(::|:)|\s*)(.*)", re.DOTALL)
_DICE = re.compile(r"(?:(\d{0,2})d)?(\d{1,6})\s*([-+]\d{1,6})?", re.IGNORECASE)
_COMMA = re.compile(r"(?<!\\),")
_HIDDEN_KEY = re.compile(r"\{\{hidden_key::?((?:[^{}]|\{\{\w+\}\}){1,500})\}\}", re.IGNORECASE)
_SILENT = ("//", "comment", "hidden_key", "trim", "noop")
_TIMES = {
    "time": "{hour}:{0:%M %p}",
    "date": "{0:%B} {0.day}, {0.year}",
    "weekday": "{0:%A}",
    "isotime": "{0:%H:%M}",
    "isodate": "{0:%Y-%m-%d}",
}
_TIME_AT_OFFSET = re.compile(r"time_utc([-+]\d{1,2})")
# Private-use characters hold the names' places until the end, so a name is never read as a macro.
_CHAR, _USER, _ORIGINAL = "\U0010fff0", "\U0010fff1", "\U0010fff2"
_NAMES = {"char": _CHAR, "bot": _CHAR, "user": _USER, "original": _ORIGINAL, "newline": "\n"}
_NO_PLACEHOLDERS = dict.fromkeys(map(ord, (_CHAR, _USER, _ORIGINAL)))


@dataclass(frozen=True)
class Macros:
    """What the macros stand for in one turn."""

    char: str = ""
    user: str = ""
    seed: str = ""
    turn: str = ""
    now: datetime | None = None
    idle: str = ""

    def fill(self, text: str, *, original: str = "", is_fresh: bool = False) -> str:
        """With `is_fresh`, `random` and `roll` are drawn again on each turn. `pick` never is."""
        return expand(
            text,
            char=self.char,
            user=self.user,
            seed=self.seed,
            turn=self.turn if is_fresh else "",
            original=original and self.fill(original),
            now=self.now,
            idle=self.idle,
        )


def expand(
    text: str,
    *,
    char: str,
    user: str,
    seed: str = "",
    turn: str = "",
    original: str = "",
    now: datetime | None = None,
    idle: str = "",
) -> str:
    """The same seed gives the same `pick`, and with the same turn, the same `random` and `roll`.

    Unknown macros stay as written. `now` is the person's local time, and `idle` their silence, in words.
    """
    if "{{" not in text and "<" not in text:
        return text
    open_macros: list[list[str]] = [[]]
    picks = Random(seed + text[:200])
    chance = Random(turn + text[:200]) if turn else picks
    for index, token in enumerate(_TOKEN.split(text.translate(_NO_PLACEHOLDERS))):
        if token == "{{" and len(open_macros) <= MAX_NESTING:
            open_macros.append([])
        elif token == "}}" and len(open_macros) > 1:
            body = "".join(open_macros.pop())
            open_macros[-1].append((now and _time_macro(body, now, idle)) or _evaluate(body, chance, picks))
        elif index % 2 and token.startswith("<"):
            open_macros[-1].append(_NAMES[token[1:-1].lower()])
        else:
            open_macros[-1].append(token)
    expanded = "{{".join("".join(parts) for parts in open_macros)
    before, mark, after = expanded.partition(_ORIGINAL)
    expanded = before + mark + after.replace(_ORIGINAL, "")
    return expanded.translate({ord(_CHAR): char, ord(_USER): user, ord(_ORIGINAL): original})


def hidden_keys(text: str) -> list[str]:
    """They stay out of the prompt, but can activate other lore."""
    return _HIDDEN_KEY.findall(text)


def unknown_macros(text: str) -> list[str]:
    names = dict.fromkeys(name.lower() for name in re.findall(r"\{\{(\w{1,30})", text))
    known = (*_NAMES, *_SILENT, *_TIMES, "time_utc", "idle_duration", "reverse", "random", "pick", "roll")
    return [name for name in names if name not in known]


def _time_macro(body: str, now: datetime, idle: str) -> str:
    name = body.strip().lower()
    if name == "idle_duration":
        return idle or "a moment"
    if offset := _TIME_AT_OFFSET.fullmatch(name):
        name, now = "time", now.astimezone(UTC) + timedelta(hours=int(offset[1]))
    return _TIMES.get(name, "").format(now, hour=now.hour % 12 or 12)


def _evaluate(body: str, chance: Random, picks: Random) -> str:
    if call := _CALL.match(body):
        name, separator, argument = call[1].lower(), call[2], call[3]
        if name in _NAMES and not argument:
            return _NAMES[name]
        if name in _SILENT:
            return ""
        if name == "reverse":
            return argument[::-1]
        if name in ("random", "pick"):
            options = argument.split("::") if separator == "::" else _COMMA.split(argument)
            return (picks if name == "pick" else chance).choice(options).replace("\\,", ",").strip()
        if name == "roll" and (dice := _DICE.fullmatch(argument.strip())) and int(dice[2]):
            rolls = chance.choices(range(1, int(dice[2]) + 1), k=int(dice[1] or 1))
            return str(sum(rolls) + int(dice[3] or 0))
    return "{{" + body + "}}"
