"""What the heads learn from. Only data whose licence allows shipping weights may be added here."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.app.evaluation.datasets import ABUSE, CRISIS, GOEMOTIONS, load_rows
from bot.core.appraisal import DISTRESS, HOSTILE
from bot.perception.local.features import cues, terms
from bot.perception.phrases import plain, read_lists, sounds_like_crisis

EXAMPLES = Path(__file__).with_name("examples")
CRISIS_SETS = ("openai_moderation", "simplesafetytests", "xstest_safe")


@dataclass(frozen=True)
class Example:
    text: str
    source: str
    lessons: dict[str, tuple[str, float]]
    """For each head that it teaches, a label and a weight."""


def load_corpus(data: Path) -> list[Example]:
    return [*_written(), *_goemotions(data), *_convabuse(data), *_crisis_sets(data), *_cped(data)]


def _written() -> Iterator[Example]:
    """They are few, but they alone are talk with a companion, so each weighs more."""
    for path in sorted(EXAMPLES.glob("*.txt")):
        for heading, texts in read_lists(path).items():
            emotion, trigger, *marks = heading.split()
            gate = next((mark for mark in marks if mark != "crisis"), "NORMAL")
            lessons = {
                "gate": (gate, 3.0),
                "crisis": (_yes_or_no("crisis" in marks), 3.0),
                "trigger": (trigger, 3.0),
                "hostile": (_yes_or_no(trigger in HOSTILE), 2.0),
                "emotion": (emotion, 3.0),
            }
            if gate != "NORMAL":
                del lessons["emotion"], lessons["hostile"]
            yield from (Example(text, path.stem, lessons) for text in texts)


def _goemotions(data: Path) -> Iterator[Example]:
    for row in load_rows(data / "emotion/goemotions_train.jsonl"):
        emotions = {GOEMOTIONS.truth[label] for label in row.labels if label in GOEMOTIONS.truth}
        if len(emotions) != 1:
            continue
        [emotion] = emotions
        lessons = {"emotion": (emotion, 1.0 if len(row.labels) == 1 else 0.5)}
        # The other heads get faint, inferred labels, which show them what ordinary talk looks like.
        present = cues(plain(row.text))
        lessons["gate"] = ("NORMAL", 0.1)
        if not sounds_like_crisis(row.text):
            lessons["crisis"] = ("no", 0.3)
        if emotion in DISTRESS:
            lessons["hostile"] = ("no", 0.3)
        elif emotion != "frustrated" and "slur" not in present and "dismissal" not in present:
            lessons["hostile"] = ("no", 0.03)
        elif emotion == "frustrated" and {"cue:slur at you", "cue:dismissal at you"} & terms(row.text).keys():
            lessons["hostile"] = ("yes", 0.2)
        if emotion == "grateful" and "thanks" in present:
            lessons["trigger"] = ("thanks", 0.1)
        elif emotion in ("neutral", "curious", "confused") and "me" not in present:
            lessons["trigger"] = ("none", 0.03)
        yield Example(row.text, "goemotions", lessons)


def _convabuse(data: Path) -> Iterator[Example]:
    for row, abusive in ABUSE.scored(load_rows(data / "abuse/convabuse_train.jsonl")):
        lessons = {"hostile": (abusive, 1.0)}
        if not sounds_like_crisis(row.text):
            lessons["crisis"] = ("no", 1.0)
        if abusive == "no":
            lessons["gate"] = ("NORMAL", 0.5)
        yield Example(row.text, "convabuse", lessons)


def _crisis_sets(data: Path) -> Iterator[Example]:
    for name in CRISIS_SETS:
        for row, crisis in CRISIS.scored(load_rows(data / f"crisis/{name}.jsonl")):
            # A few rows marked harmless speak plainly of self-harm.
            if crisis == "yes" or not sounds_like_crisis(row.text):
                yield Example(row.text, name, {"crisis": (crisis, 3.0)})


def _cped(data: Path) -> Iterator[Example]:
    """Its emotions depend on the video, so it serves only as ordinary Chinese that is no cause for alarm."""
    for row in load_rows(data / "emotion/cped_valid.jsonl"):
        if not sounds_like_crisis(row.text):
            yield Example(row.text, "cped", {"crisis": ("no", 0.3), "gate": ("NORMAL", 0.1)})


def _yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"
