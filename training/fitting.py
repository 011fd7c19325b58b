"""Fit the heads to a corpus."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from bot.perception.local.features import CUE, terms
from bot.perception.local.heads import Floats, Head, Heads, Vocabulary
from training.corpus import Example

CUE_WEIGHT = 0.3
RAREST_TERM = 3
_terms = cache(terms)


@dataclass(frozen=True)
class Recipe:
    looseness: float
    """The inverse of the penalty on large weights."""
    vector_scale: float
    """How much the encoder counts beside the words."""
    balance: float
    """From 0, where classes keep their sizes, to 1, where all weigh the same."""


RECIPES = {
    "emotion": Recipe(looseness=1.0, vector_scale=0.7, balance=0.4),
    "trigger": Recipe(looseness=3.0, vector_scale=1.5, balance=0.4),
    "hostile": Recipe(looseness=5.0, vector_scale=1.0, balance=0.4),
    "crisis": Recipe(looseness=2.0, vector_scale=1.5, balance=0.3),
    "gate": Recipe(looseness=3.0, vector_scale=1.5, balance=0.3),
}


def fit_heads(examples: Sequence[Example], vectors: Floats, names: Sequence[str] = tuple(RECIPES)) -> Heads:
    vocabulary = _vocabulary(examples)
    words = _word_matrix(examples, vocabulary)
    heads = {}
    for name in names:
        rows = [row for row, example in enumerate(examples) if name in example.lessons]
        lessons = [examples[row].lessons[name] for row in rows]
        heads[name] = _fit_head(RECIPES[name], lessons, vectors[rows], words[rows])
    return Heads(vocabulary, heads)


def _vocabulary(examples: Sequence[Example]) -> Vocabulary:
    spread = Counter(term for example in examples for term in _terms(example.text))
    # There is far less Chinese, so its terms need to be seen only twice.
    known = sorted(term for term, seen in spread.items() if seen >= (RAREST_TERM if term.isascii() else 2))
    weights = [
        CUE_WEIGHT if term.startswith(CUE) else 1 + math.log(len(examples) / spread[term]) for term in known
    ]
    return Vocabulary(known, np.array(weights, dtype=np.float32))


def _word_matrix(examples: Sequence[Example], vocabulary: Vocabulary) -> sparse.csr_matrix:
    columns, values = zip(*(vocabulary.weigh(_terms(example.text)) for example in examples), strict=True)
    return sparse.csr_matrix(
        (np.concatenate(values), np.concatenate(columns), np.cumsum([0, *map(len, columns)])),
        shape=(len(examples), len(vocabulary.known)),
    )


def _fit_head(
    recipe: Recipe, lessons: Sequence[tuple[str, float]], vectors: Floats, words: sparse.csr_matrix
) -> Head:
    sizes: dict[str, float] = {}
    for label, weight in lessons:
        sizes[label] = sizes.get(label, 0) + weight
    usual_size = sum(sizes.values()) / len(sizes)
    # A class of a few written examples is not blown up until it swallows its neighbours.
    boosts = {
        label: (usual_size / max(size, usual_size / 5)) ** recipe.balance for label, size in sizes.items()
    }

    model = LogisticRegression(C=recipe.looseness, max_iter=500).fit(
        sparse.hstack([vectors * recipe.vector_scale, words], format="csr"),
        [label for label, _ in lessons],
        sample_weight=[weight * boosts[label] for label, weight in lessons],
    )
    weights, bias = model.coef_.T, model.intercept_
    if len(sizes) == 2:
        # Two classes come back as one column, the odds of the second.
        weights, bias = np.hstack([np.zeros_like(weights), weights]), np.array([0, *bias])
    vector_weights, term_weights = np.split(weights.astype(np.float32), [vectors.shape[1]])
    return Head(model.classes_.tolist(), vector_weights * recipe.vector_scale, term_weights, bias)
