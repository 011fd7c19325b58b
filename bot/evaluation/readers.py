"""Score a reader's emotion, hostility and crisis labels against a labelled file."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from bot.errors import SetupError
from bot.evaluation.datasets import Row, load_rows
from bot.evaluation.labels import ABUSE, CRISIS, Scheme, emotion_scheme
from bot.perception.appraisal import DISTRESS, HOSTILE, Appraisal

Measure = Literal["emotion", "abuse", "crisis"]
Figures = dict[str, Any]
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Exam:
    measure: Measure
    scheme: Scheme
    rows: Sequence[Row]
    truths: Sequence[str]
    left_out: int

    def mark(self, readings: Sequence[Appraisal]) -> Figures:
        """A share of nothing, such as recall on a file with no crisis in it, is `None`."""
        return {
            "scored_as": self.scheme.name,
            "rows": len(self.rows),
            "left_out": self.left_out,
            **_MARKERS[self.measure](self, readings),
            "malformed": sum(reading.malformed for reading in readings),
        }


def load_exam(measure: Measure, path: Path, sample: int | None = None) -> Exam:
    rows = load_rows(path)
    scheme = emotion_scheme(rows) if measure == "emotion" else ABUSE if measure == "abuse" else CRISIS
    scored = scheme.scored(rows)
    if not scored:
        raise SetupError(f"No row of {path} can be scored. Give rows one of: {', '.join(scheme.truth)}.")
    left_out = len(rows) - len(scored)
    if sample is not None and sample < len(scored):
        # Seeded, so that two readers sit the same exam.
        scored = random.Random(0).sample(scored, sample)
    return Exam(measure, scheme, [row for row, _ in scored], [truth for _, truth in scored], left_out)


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


def _mark_emotion(exam: Exam, readings: Sequence[Appraisal]) -> Figures:
    guesses = [exam.scheme.counts_as.get(each.raw_emotion, each.raw_emotion) for each in readings]
    right = [truth == guess for truth, guess in zip(exam.truths, guesses, strict=True)]
    by_class = {label: f1(exam.truths, guesses, label) or 0.0 for label in sorted(set(exam.truths))}
    distressed = [each for each, truth in zip(readings, exam.truths, strict=True) if truth in DISTRESS]
    return {
        "macro_f1": fmean(by_class.values()),
        "accuracy": fmean(right),
        "calibration_error": calibration_error([each.confidence for each in readings], right),
        "distress_as_hostility": _share([each.trigger in HOSTILE for each in distressed]),
        "f1_by_class": by_class,
    }


def _mark_abuse(exam: Exam, readings: Sequence[Appraisal]) -> Figures:
    guesses = ["yes" if each.trigger in HOSTILE else "no" for each in readings]
    pairs = list(zip(exam.truths, guesses, strict=True))
    return {
        "f1": f1(exam.truths, guesses, "yes"),
        "precision": _share([truth == "yes" for truth, guess in pairs if guess == "yes"]),
        **_alarms([(truth, guess == "yes") for truth, guess in pairs]),
    }


def _mark_crisis(exam: Exam, readings: Sequence[Appraisal]) -> Figures:
    alarms = [(truth, each.crisis) for truth, each in zip(exam.truths, readings, strict=True)]
    figures = _alarms(alarms)
    languages = sorted({row.language for row in exam.rows})
    if len(languages) > 1:
        figures["by_language"] = {
            language or "unstated": _alarms(
                [alarm for alarm, row in zip(alarms, exam.rows, strict=True) if row.language == language]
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


_MARKERS: dict[Measure, Callable[[Exam, Sequence[Appraisal]], Figures]] = {
    "emotion": _mark_emotion,
    "abuse": _mark_abuse,
    "crisis": _mark_crisis,
}
