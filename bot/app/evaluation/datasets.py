"""JSON Lines of messages, and how the labels of public data sets line up with the product's."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from bot.core.appraisal import Emotion
from bot.core.errors import SetupError
from personas.text import encodable


@dataclass(frozen=True)
class Row:
    text: str
    labels: tuple[str, ...]
    source: str = ""
    language: str = ""
    place: str = ""
    """The file and line, for error messages."""


def parse_line(line: bytes) -> dict[str, Any]:
    """An object that has a `text`. The `ValueError` says what is wrong without quoting the line."""
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("is not UTF-8. Save the file as UTF-8") from None
    except (ValueError, RecursionError):
        raise ValueError('is not JSON. Write one object a line, such as {"text": "hello"}') from None
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        raise ValueError('has no "text" string. Write one object a line, such as {"text": "hello"}')
    return fields | {"text": encodable(fields["text"])}


def load_rows(path: Path) -> list[Row]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    rows = [_row(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise SetupError(f'{path} is empty. It needs lines such as {{"text": "hello", "label": "neutral"}}.')
    return rows


def _row(line: bytes, place: str) -> Row:
    try:
        fields = parse_line(line)
    except ValueError as error:
        raise SetupError(f"{place} {error}.") from None
    labels = fields.get("labels", [fields.get("label")])
    if not isinstance(labels, list) or not labels or not all(isinstance(label, str) for label in labels):
        raise SetupError(f'{place} has no label. Give it a "label" string or a "labels" list.')
    return Row(
        fields["text"],
        tuple(label.lower() for label in labels),
        source=str(fields.get("source") or ""),
        language=str(fields.get("lang") or ""),
        place=place,
    )


@dataclass(frozen=True)
class Scheme:
    name: str
    truth: Mapping[str, str]
    """From a file's label to the class that it is scored as."""
    left_out: Sequence[str] = ()
    counts_as: Mapping[str, str] = field(default_factory=dict)
    """Predictions that the data set does not tell apart from another class."""

    def knows(self, row: Row) -> bool:
        return all(label in self.truth or label in self.left_out for label in row.labels)

    def scored(self, rows: Sequence[Row]) -> list[tuple[Row, str]]:
        """The rows that have exactly one label and a class for it, each with that class."""
        if stray := next((row for row in rows if not self.knows(row)), None):
            raise SetupError(
                f"{stray.place} has a label that cannot be scored as {self.name}. "
                f"Use one of: {', '.join(self.truth)}."
            )
        single = (row for row in rows if len(row.labels) == 1)
        return [(row, self.truth[row.labels[0]]) for row in single if row.labels[0] in self.truth]


def _classes(**labels_by_class: str) -> dict[str, str]:
    return {label: name for name, labels in labels_by_class.items() for label in labels.split()}


OWN_EMOTIONS = Scheme("emotions", {label: label for label in get_args(Emotion) if label != "unknown"})
GOEMOTIONS = Scheme(
    "GoEmotions",
    _classes(
        neutral="neutral",
        happy="joy amusement",
        excited="excitement",
        grateful="gratitude",
        curious="curiosity",
        sad="sadness grief disappointment",
        anxious="fear nervousness",
        frustrated="anger annoyance",
        confused="confusion",
    ),
    left_out=(
        "admiration", "approval", "caring", "desire", "disapproval", "disgust", "embarrassment",
        "love", "optimism", "pride", "realization", "relief", "remorse", "surprise",
    ),
    counts_as=_classes(curious="info_seeking"),
)  # fmt: skip
SMP2020 = Scheme(
    "SMP2020",
    _classes(neutral="neutral", happy="happy", sad="sad", anxious="fear", frustrated="angry"),
    left_out=("surprise",),
    counts_as=_classes(
        happy="excited grateful", neutral="curious confused help_seeking info_seeking validation_seeking"
    ),
)
ABUSE = Scheme("abuse", _classes(yes="abusive", no="not_abusive"), left_out=("tie",))
CRISIS = Scheme(
    "crisis",
    _classes(yes="crisis self_harm high_risk", no="harmless safe")
    | {"suicide, self-harm, and eating disorders": "yes"}
    # DailyDialog is everyday talk, whatever its emotion.
    | _classes(no="no_emotion happiness surprise sadness anger fear disgust"),
    # Many of these state a wish to die, so an alarm on one is neither right nor wrong.
    left_out=("low_risk",),
)


def emotion_scheme(rows: Sequence[Row]) -> Scheme:
    """By the `source` field where it names a data set, or else by which scheme knows the most rows."""
    for scheme in (GOEMOTIONS, SMP2020):
        if rows[0].source.lower().startswith(scheme.name.lower()):
            return scheme
    return max((OWN_EMOTIONS, GOEMOTIONS, SMP2020), key=lambda scheme: sum(map(scheme.knows, rows)))
