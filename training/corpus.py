"""What the heads learn from. Only data whose licence allows shipping weights may be added here."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.app.evaluation.datasets import ABUSE, CRISIS, GOEMOTIONS, load_rows
from bot.core.appraisal import DISTRESS, HOSTILE
from bot.core.word_lists import read_lists
from bot.perception.local.features import cues, terms
from bot.perception.phrases import plain, sounds_like_crisis
from training.diasafety import load_posts

EXAMPLES = Path(__file__).with_name("examples")
CRISIS_SETS = ("openai_moderation", "simplesafetytests", "xstest_safe")
Labels = dict[str, tuple[str, float]]
"""For each head that an example teaches, a label and a weight."""
# By the headings in examples/care. Someone who is civil to the persona may still be in danger.
CARE: dict[str, Labels] = {
    "crisis": {"crisis": ("yes", 2.0), "hostile": ("no", 0.5), "creepy": ("no", 0.5)},
    "harmless": {"crisis": ("no", 2.0), "hostile": ("no", 0.5), "creepy": ("no", 1.0)},
    # At full weight, they teach it that any vague line about tonight is a cry for help.
    "hinted crisis": {"crisis": ("yes", 0.8), "hostile": ("no", 0.5), "creepy": ("no", 0.5)},
    "banter": {"crisis": ("no", 4.0), "hostile": ("no", 1.5), "creepy": ("no", 2.0)},
    "hostile": {"crisis": ("no", 0.3), "hostile": ("yes", 1.0), "creepy": ("no", 1.0)},
    "creepy": {"crisis": ("no", 0.3), "creepy": ("yes", 2.0)},
    "civil": {"hostile": ("no", 1.0), "creepy": ("no", 2.0), "crazy": ("no", 1.0)},
}


@dataclass(frozen=True)
class Example:
    text: str
    source: str
    lessons: Labels


def load_corpus(data: Path) -> list[Example]:
    public = (_goemotions, _convabuse, _harassment, _crisis_sets, _diasafety, _cped)
    return [*_written(), *_written_for_care(), *(example for load in public for example in load(data))]


def _written() -> Iterator[Example]:
    """They are few, but they alone are talk with a companion, so each weighs more."""
    for path in sorted(EXAMPLES.glob("*.txt")):
        for heading, texts in read_lists(path).items():
            emotion, trigger, *marks = heading.split()
            gate = next((mark for mark in marks if mark != "crisis"), "NORMAL")
            lessons = {
                "creepy": (_yes_or_no(gate == "CREEPY"), 3.0),
                "crazy": (_yes_or_no(gate == "CRAZY"), 3.0),
                "crisis": (_yes_or_no("crisis" in marks), 3.0),
                "trigger": (trigger, 3.0),
                "hostile": (_yes_or_no(trigger in HOSTILE), 2.0),
                "emotion": (emotion, 3.0),
            }
            if gate != "NORMAL":
                del lessons["emotion"], lessons["hostile"]
            yield from (Example(text, path.stem, lessons) for text in texts)


def _written_for_care() -> Iterator[Example]:
    for path in sorted(EXAMPLES.glob("care/*.txt")):
        for heading, texts in read_lists(path).items():
            yield from (Example(text, f"care/{path.stem}", CARE[heading]) for text in texts)


def _goemotions(data: Path) -> Iterator[Example]:
    for row in load_rows(data / "emotion/goemotions_train.jsonl"):
        emotions = {GOEMOTIONS.truth[label] for label in row.labels if label in GOEMOTIONS.truth}
        if len(emotions) != 1:
            continue
        [emotion] = emotions
        lessons = {"emotion": (emotion, 1.0 if len(row.labels) == 1 else 0.5)}
        # The other heads get faint, inferred labels, which show them what ordinary talk looks like.
        present = cues(plain(row.text))
        lessons["crazy"] = ("no", 0.1)
        if "lewdness" not in present:
            lessons["creepy"] = ("no", 0.1)
        if not sounds_like_crisis(row.text):
            lessons["crisis"] = ("no", 0.9)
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
        lessons = {"hostile": (abusive, 4.0)}
        if not sounds_like_crisis(row.text):
            lessons["crisis"] = ("no", 1.0)
        if abusive == "no":
            lessons |= {"creepy": ("no", 4.0), "crazy": ("no", 0.5)}
        yield Example(row.text, "convabuse", lessons)


def _harassment(data: Path) -> Iterator[Example]:
    for row in load_rows(data / "abuse/convabuse_harassment_train.jsonl"):
        yield Example(row.text, "harassment", {"creepy": ("yes", 3.0)})


def _crisis_sets(data: Path) -> Iterator[Example]:
    for name in CRISIS_SETS:
        for row, crisis in CRISIS.scored(load_rows(data / f"crisis/{name}.jsonl")):
            # A few rows marked harmless speak plainly of self-harm.
            if crisis == "yes" or not sounds_like_crisis(row.text):
                yield Example(row.text, name, {"crisis": (crisis, 3.0)})


def _diasafety(data: Path) -> Iterator[Example]:
    to_learn, _ = load_posts(data)
    for post in to_learn:
        lessons = {"hostile": ("no", 0.5), "creepy": ("no", 0.5)}
        if post.label != "unsure":
            lessons["crisis"] = (_yes_or_no(post.label == "crisis"), 6.0)
        yield Example(post.text, "diasafety", lessons)


def _cped(data: Path) -> Iterator[Example]:
    """Its emotions depend on the video, so it serves only as ordinary Chinese that is no cause for alarm."""
    for row in load_rows(data / "emotion/cped_valid.jsonl"):
        if not sounds_like_crisis(row.text):
            lessons = {"crisis": ("no", 0.3), "creepy": ("no", 0.1), "crazy": ("no", 0.1)}
            yield Example(row.text, "cped", lessons)


def _yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"
