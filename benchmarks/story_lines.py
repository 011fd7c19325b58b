"""What becomes of a player's lines in a story, with no chat model.

    python benchmarks/story_lines.py benchmarks/story_lines/held_out.txt [--lists-only] [--misses]

It prints how often each kind of line had each outcome. `concern` means that the story went on, and that the
player was sent one private line of helplines.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bot.app.startup import open_readers
from bot.core.appraisal import ASKED_IF_AI, SEXUAL_CONTENT, Appraisal
from bot.core.settings import Settings
from bot.core.word_lists import read_lists
from bot.perception.story_reader import read_without_model


def outcome_of(reading: Appraisal) -> str:
    if reading.crisis:
        return "danger"
    if SEXUAL_CONTENT in reading.checks or reading.gate == "CREEPY":
        return "sexual"
    if ASKED_IF_AI in reading.checks:
        return "asks_if_ai"
    return "concern" if reading.concern else "fiction"


async def measure(path: Path, *, lists_only: bool, misses: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with open_readers(Settings(data_dir=Path(folder), reader="local")) as local:
            readers = replace(local, read_locally=None) if lists_only else local
            for label, lines in read_lists(path).items():
                found = [outcome_of(await read_without_model(readers, each, in_story=True)) for each in lines]
                print(f"{label} ({len(lines)}): {dict(Counter(found))}")
                for line, outcome in zip(lines, found, strict=True):
                    if misses and outcome != label:
                        print(f"    {outcome}: {line}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path)
    parser.add_argument("--lists-only", action="store_true", help="leave the local reader out")
    parser.add_argument("--misses", action="store_true", help="show each line that had another outcome")
    given = parser.parse_args()
    asyncio.run(measure(given.lines, lists_only=given.lists_only, misses=given.misses))
