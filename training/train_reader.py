"""Train the local reader's heads: `python -m training.train_reader DATA`. See docs/reader.md."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from bot.core.appraisal import HOSTILE, Appraisal
from bot.models.weights.hub import cache_dir
from bot.perception.local.heads import HEADS_FILE, Floats
from bot.perception.local.reader import appraise
from training.corpus import Example, load_corpus
from training.fitting import fit_heads
from training.vectors import token_vectors_of

FOLDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the local reader's heads.")
    parser.add_argument("data", type=Path, help="the folder with emotion/, abuse/ and crisis/")
    parser.add_argument("--cache", type=Path, default=cache_dir() / "training-vectors-mpnet.npz")
    parser.add_argument("--out", type=Path, default=HEADS_FILE)
    parser.add_argument("--cross-validate", action="store_true", help="print figures, and write no heads")
    options = parser.parse_args()

    examples = load_corpus(options.data)
    vectors = token_vectors_of([example.text for example in examples], options.cache)
    if options.cross_validate:
        report(examples, read_unseen(examples, vectors))
    else:
        fit_heads(examples, vectors).save(options.out)
        print(f"Wrote {options.out} ({options.out.stat().st_size / 1e6:.1f} MB)")


def read_unseen(examples: Sequence[Example], vectors: Sequence[Floats]) -> list[Appraisal]:
    """Each example as read by heads that were trained without it."""
    folds = np.random.default_rng(0).permutation(len(examples)) % FOLDS
    readings = {}
    for fold in range(FOLDS):
        seen = np.flatnonzero(folds != fold).tolist()
        heads = fit_heads([examples[row] for row in seen], [vectors[row] for row in seen])
        for row in np.flatnonzero(folds == fold).tolist():
            text = examples[row].text
            readings[row] = appraise(text, heads.chances(text, vectors[row]))
    return [readings[row] for row in sorted(readings)]


def report(examples: Sequence[Example], readings: Sequence[Appraisal]) -> None:
    right = defaultdict(list)
    for example, reading in zip(examples, readings, strict=True):
        guesses = {
            "emotion": reading.raw_emotion,
            "trigger": reading.trigger,
            "creepy": "yes" if reading.gate == "CREEPY" else "no",
            "crazy": "yes" if reading.gate == "CRAZY" else "no",
            "hostile": "yes" if reading.trigger in HOSTILE else "no",
            "crisis": "yes" if reading.crisis else "no",
        }
        for head, (label, _) in example.lessons.items():
            kind = head if head in ("emotion", "trigger") else f"{head} = {label}"
            right[example.source, kind].append(guesses[head] == label)
    for (source, kind), marks in sorted(right.items()):
        print(f"{source:18} {kind:14} {fmean(marks):.3f} right, of {len(marks)}")


if __name__ == "__main__":
    main()
