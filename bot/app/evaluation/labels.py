"""How the labels of public data sets line up with the product's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from bot.app.evaluation.datasets import Row
from bot.core.appraisal import Emotion
from bot.core.errors import SetupError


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
