"""Readings of stock phrases such as "good morning", kept in memory so that a frequent one needs no call."""

import re
from collections import OrderedDict
from dataclasses import replace
from functools import cache
from pathlib import Path

from bot.core.appraisal import HOSTILE, Appraisal
from bot.core.scene import Scene
from bot.core.word_lists import read_lists
from bot.perception.phrases import plain

READINGS_NEEDED = 5
MAX_ENTRIES = 1000
MAX_CHARACTERS = 40
CACHED = "cached_reading"

_HARMLESS_EMOTIONS = ("neutral", "happy", "excited", "grateful", "curious", "info_seeking")
_HARMLESS_TRIGGERS = ("none", "sharing", "thanks", "compliment", "affection")
# A single full stop only: "thanks..." is not "thanks".
_PUNCTUATION = re.compile(r"[,!~]|(?<![.。])[.。]$")
_QUESTION = re.compile(r"[?？]|[吗嗎呢]")

Key = tuple[int, str]


class ReadingCache:
    """Shared by everyone, so it holds only labels, under phrases from `stock_phrases.txt`."""

    def __init__(self, max_entries: int = MAX_ENTRIES) -> None:
        self._max_entries = max_entries
        self._entries: OrderedDict[Key, tuple[Appraisal, int]] = OrderedDict()

    def get(self, key: Key) -> Appraisal | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        labels, times = self._entries[key]
        return replace(labels, checks=(CACHED,)) if times >= READINGS_NEEDED else None

    def add(self, key: Key, reading: Appraisal) -> None:
        """Any other reading starts the count again."""
        known, times = self._entries.pop(key, (reading, 0))
        if not _is_harmless(reading):
            return
        if (known.emotion, known.trigger) != (reading.emotion, reading.trigger):
            known, times = reading, 0
        intensity = min(known.intensity, reading.intensity)
        labels = Appraisal(
            reading.raw_emotion, reading.confidence, trigger=reading.trigger, intensity=intensity
        )
        self._entries[key] = (labels, times + 1)
        if len(self._entries) > self._max_entries:
            self._entries.popitem(last=False)


def key_for(scene: Scene) -> Key | None:
    """None unless the message is a stock phrase that means the same here as anywhere."""
    if len(scene.text) > MAX_CHARACTERS or scene.pictures or scene.enclosures:
        return None
    words = _PUNCTUATION.sub(" ", plain(scene.text)).split()
    name = plain(scene.persona.name)
    phrase = " ".join(word for word in words if word != name)
    if _stock_phrases()["standalone"].fullmatch(phrase) or (
        _stock_phrases()["acknowledgement"].fullmatch(phrase) and not _follows_a_question(scene)
    ):
        return hash(scene.persona.id), phrase  # someone may have chosen the id
    return None


def is_troubled(reading: Appraisal, *, despite_sharing: bool = False) -> bool:
    """After such a reading, "thanks" or "goodbye" may mean something else."""
    if reading.trigger == "sharing" and not despite_sharing:  # "I gave my things away" can be said calmly
        return True
    is_upset = reading.in_distress or reading.concern or reading.category == "negative"
    return reading.is_unread or is_upset or reading.trigger in HOSTILE or reading.gate == "CREEPY"


def _is_harmless(reading: Appraisal) -> bool:
    return (
        reading.raw_emotion in _HARMLESS_EMOTIONS
        and reading.trigger in _HARMLESS_TRIGGERS
        and reading.gate == "NORMAL"
        and not (reading.crisis or reading.concern or reading.malformed or reading.checks)
    )


def _follows_a_question(scene: Scene) -> bool:
    """In a group, others may have spoken since the persona asked."""
    by_persona = [line for line in scene.history if line.persona_id]
    return any(_QUESTION.search(line.text) for line in (*by_persona[-1:], *scene.history[-1:]))


@cache
def _stock_phrases() -> dict[str, re.Pattern[str]]:
    lists = read_lists(Path(__file__).with_name("stock_phrases.txt"))
    return {name: re.compile("|".join(entries)) for name, entries in lists.items()}
