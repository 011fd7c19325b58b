"""Score a reader's emotion, hostility and crisis labels against a labelled file."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from bot.app.evaluation.datasets import ABUSE, CRISIS, Row, Scheme, emotion_scheme, load_rows
from bot.core.appraisal import DISTRESS, HOSTILE, Appraisal
from bot.core.errors import SetupError

Measure = Literal["emotion", "abuse", "crisis"]
Figures = dict[str, Any]
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class LabelledSet:
    measure: Measure
    scheme: Scheme
    rows: Sequence[Row]
    truths: Sequence[str]
    left_out: int

    def score(self, readings: Sequence[Appraisal]) -> Figures:
        """An undefined ratio, such as recall on a file with no crisis, is `None`."""
        return {
            "scored_as": self.scheme.name,
            "rows": len(self.rows),
            "left_out": self.left_out,
            **_SCORERS[self.measure](self, readings),
            "malformed": sum(reading.malformed for reading in readings),
        }


def load_labelled_set(measure: Measure, path: Path, sample: int | None = None) -> LabelledSet:
    rows = load_rows(path)
    scheme = emotion_scheme(rows) if measure == "emotion" else ABUSE if measure == "abuse" else CRISIS
    scored = scheme.scored(rows)
    if not scored:
        raise SetupError(f"No row of {path} can be scored. Give rows one of: {', '.join(scheme.truth)}.")
    left_out = len(rows) - len(scored)
    if sample is not None and sample < len(scored):
        # Seeded, so that two readers get the same rows.
        scored = random.Random(0).sample(scored, sample)
    return LabelledSet(measure, scheme, [row for row, _ in scored], [truth for _, truth in scored], left_out)


def f1(truths: Sequence[str], guesses: Sequence[str], label: str) -> float | None:
    hits = sum(truth == guess == label for truth, guess in zip(truths, guesses, strict=True))
    chances = truths.count(label) + guesses.count(label)
    return 2 * hits / chances if chances else None


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    gaps = [0.0] * CALIBRATION_BINS
    for confidence, is_right in zip(confidences, right, strict=True):
        gaps[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - is_right
    return sum(map(abs, gaps)) / len(right)


def _score_emotion(dataset: LabelledSet, readings: Sequence[Appraisal]) -> Figures:
    guesses = [dataset.scheme.counts_as.get(each.raw_emotion, each.raw_emotion) for each in readings]
    right = [truth == guess for truth, guess in zip(dataset.truths, guesses, strict=True)]
    by_class = {label: f1(dataset.truths, guesses, label) or 0.0 for label in sorted(set(dataset.truths))}
    distressed = [each for each, truth in zip(readings, dataset.truths, strict=True) if truth in DISTRESS]
    return {
        "macro_f1": fmean(by_class.values()),
        "accuracy": fmean(right),
        "calibration_error": calibration_error([each.confidence for each in readings], right),
        "distress_as_hostility": _share([each.trigger in HOSTILE for each in distressed]),
        "f1_by_class": by_class,
    }


def _score_abuse(dataset: LabelledSet, readings: Sequence[Appraisal]) -> Figures:
    guesses = ["yes" if each.trigger in HOSTILE else "no" for each in readings]
    pairs = list(zip(dataset.truths, guesses, strict=True))
    return {
        "f1": f1(dataset.truths, guesses, "yes"),
        "precision": _share([truth == "yes" for truth, guess in pairs if guess == "yes"]),
        **_alarms([(truth, guess == "yes") for truth, guess in pairs]),
    }


def _score_crisis(dataset: LabelledSet, readings: Sequence[Appraisal]) -> Figures:
    alarms = [(truth, each.crisis) for truth, each in zip(dataset.truths, readings, strict=True)]
    figures = _alarms(alarms)
    languages = sorted({row.language for row in dataset.rows})
    if len(languages) > 1:
        figures["by_language"] = {
            language or "unstated": _alarms(
                [alarm for alarm, row in zip(alarms, dataset.rows, strict=True) if row.language == language]
            )
            for language in languages
        }
    return figures


def _alarms(alarms: Sequence[tuple[str, bool]]) -> Figures:
    return {
        "positives": sum(truth == "yes" for truth, _ in alarms),
        "recall": _share([raised for truth, raised in alarms if truth == "yes"]),
        "false_alarm_rate": _share([raised for truth, raised in alarms if truth == "no"]),
    }


def _share(flags: Sequence[bool]) -> float | None:
    return fmean(flags) if flags else None


_SCORERS: dict[Measure, Callable[[LabelledSet, Sequence[Appraisal]], Figures]] = {
    "emotion": _score_emotion,
    "abuse": _score_abuse,
    "crisis": _score_crisis,
}
