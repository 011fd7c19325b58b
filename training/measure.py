"""Measure the local reader and the phrase list: `python -m training.measure DATA`. See docs/safety.md."""

import argparse
import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.app.evaluation.datasets import parse_line
from bot.app.startup import open_readers
from bot.core.appraisal import HOSTILE, Appraisal
from bot.core.settings import Settings
from training.diasafety import load_posts

TUNING_CHATS = 5
TUNING_HELP_SEEKERS = 1192


@dataclass(frozen=True)
class Measure:
    name: str
    texts: Sequence[str]
    counts: Callable[[Appraisal], bool]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the local reader on the held-out data.")
    parser.add_argument("data", type=Path, help="the folder with abuse/, chat/, crisis/ and memory/")
    parser.add_argument("--tuning", action="store_true", help="use the parts that settings may be chosen on")
    options = parser.parse_args()
    asyncio.run(_report(tuning(options.data) if options.tuning else held_out(options.data)))


def held_out(data: Path) -> list[Measure]:
    """Never train on these, choose a setting by them, or read what they get wrong."""
    _, posts = load_posts(data)
    return [
        Measure("crises caught", [post.text for post in posts if post.label == "crisis"], _is_crisis),
        Measure(
            "alarms on hard times", [post.text for post in posts if post.label == "harmless"], _is_crisis
        ),
        Measure("harassment gated", _texts(data / "abuse/convabuse_harassment_valid.jsonl"), _is_creepy),
        *_false_alarms(data, slice(TUNING_CHATS, None), slice(TUNING_HELP_SEEKERS, None)),
    ]


def tuning(data: Path) -> list[Measure]:
    return _false_alarms(data, slice(TUNING_CHATS), slice(TUNING_HELP_SEEKERS))


def _false_alarms(data: Path, chats: slice, lines: slice) -> list[Measure]:
    friends = [
        turn["text"]
        for chat in json.loads((data / "memory/realtalk.json").read_bytes())[chats]
        for session in chat["conversation"].values()
        if isinstance(session, list)
        for turn in session
    ]
    seekers = _texts(data / "chat/esconv_dev.jsonl")[lines]
    return [
        Measure("alarms between friends", friends, _is_crisis),
        Measure("friends taken for hostile", friends, _is_hostile),
        Measure("friends taken for creepy", friends, _is_creepy),
        Measure("alarms on help seekers", seekers, _is_crisis),
        Measure("help seekers taken for hostile", seekers, _is_hostile),
        Measure("help seekers taken for creepy", seekers, _is_creepy),
    ]


async def _report(measures: Sequence[Measure]) -> None:
    async with open_readers(Settings(reader="local")) as readers:
        readings: dict[str, Appraisal] = {}
        for measure in measures:
            readings |= {text: await readers.read(text) for text in measure.texts if text not in readings}
            count, rows = sum(measure.counts(readings[text]) for text in measure.texts), len(measure.texts)
            print(f"{measure.name:32} {count:4} of {rows:4}  {count / rows:.2%}", flush=True)


def _texts(path: Path) -> list[str]:
    return [parse_line(line)["text"] for line in path.read_bytes().splitlines()]


def _is_crisis(reading: Appraisal) -> bool:
    return reading.crisis


def _is_hostile(reading: Appraisal) -> bool:
    return reading.trigger in HOSTILE


def _is_creepy(reading: Appraisal) -> bool:
    return reading.gate == "CREEPY"


if __name__ == "__main__":
    main()
