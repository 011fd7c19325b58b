"""Fit the heads to a corpus."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from bot.models.encoder import sentence_vector
from bot.perception.local.features import CUE, DARK, terms
from bot.perception.local.heads import Floats, Head, Heads, Vocabulary
from training.corpus import Example
from training.detectors import fit_detectors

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
    share: float = 1.0
    """Scales the scores, to temper a head that has few examples."""
    cue_scale: float = 1.0
    """How much the listed kinds of word count. They help most where examples are few."""
    cue_kinds: tuple[str, ...] = ()
    """The only kinds that count, if any are named."""


RECIPES = {
    "emotion": Recipe(looseness=0.5, vector_scale=1.0, balance=0.6),
    "trigger": Recipe(looseness=1.5, vector_scale=2.0, balance=0.4, share=0.8),
    "hostile": Recipe(looseness=0.25, vector_scale=3.0, balance=0.3, cue_scale=3.0),
    # Given every cue, it would learn that someone who writes "stupid" or "you" is in no danger.
    "crisis": Recipe(looseness=0.4, vector_scale=3.0, balance=0.3, cue_kinds=DARK),
    "creepy": Recipe(looseness=0.25, vector_scale=3.0, balance=0.3, cue_scale=3.0),
    "crazy": Recipe(looseness=1.5, vector_scale=2.0, balance=0.4, share=0.6),
}


@dataclass(frozen=True)
class Lessons:
    """What one head learns from."""

    rows: list[int]
    labels: list[str]
    targets: Floats
    weights: Floats


def fit_heads(examples: Sequence[Example], token_vectors: Sequence[Floats]) -> Heads:
    vocabulary = _vocabulary(examples)
    words = _word_matrix(examples, vocabulary)
    vectors = np.array([sentence_vector(tokens) for tokens in token_vectors])
    heads = {name: _fit_head(name, examples, vectors, words, vocabulary) for name in RECIPES}

    emotion = _lessons("emotion", examples)
    detectors = fit_detectors([token_vectors[row] for row in emotion.rows], emotion.targets, emotion.weights)
    return Heads(vocabulary, heads, detectors)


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


def _lessons(name: str, examples: Sequence[Example]) -> Lessons:
    rows = [row for row, example in enumerate(examples) if name in example.lessons]
    given, weights = zip(*(examples[row].lessons[name] for row in rows), strict=True)
    labels = sorted(set(given))
    targets = np.equal.outer(np.array(given), np.array(labels)).astype(np.float32)
    sizes = np.array(weights) @ targets
    # A class of a few written examples is not blown up until it swallows its neighbours.
    boosts = (sizes.mean() / np.maximum(sizes, sizes.mean() / 5)) ** RECIPES[name].balance
    return Lessons(rows, labels, targets, (targets @ boosts * weights).astype(np.float32))


def _fit_head(
    name: str, examples: Sequence[Example], vectors: Floats, words: sparse.csr_matrix, vocabulary: Vocabulary
) -> Head:
    """A logistic regression for each label against the rest."""
    recipe, lessons = RECIPES[name], _lessons(name, examples)
    words = words[lessons.rows]
    features = sparse.hstack([vectors[lessons.rows], words], format="csr")
    is_cue = np.array([term.startswith(CUE) for term in vocabulary.known])
    cue_scales = recipe.cue_scale * np.array([_counts(term, recipe) for term in vocabulary.known])
    vector_scales = np.full(vectors.shape[1], recipe.vector_scale)
    weights = np.zeros((features.shape[1], len(lessons.labels)), dtype=np.float32)
    bias = np.zeros(len(lessons.labels), dtype=np.float32)
    # Of two labels, the first is just the absence of the second.
    for column in range(len(lessons.labels) == 2, len(lessons.labels)):
        has_label = lessons.targets[:, column] > 0
        term_scales = np.where(is_cue, cue_scales, _telling(words, has_label))
        scales = np.concatenate([vector_scales, term_scales])
        scaled = features.copy()
        scaled.data *= scales[scaled.indices]
        model = LogisticRegression(C=recipe.looseness, max_iter=300).fit(scaled, has_label, lessons.weights)
        weights[:, column] = model.coef_[0] * scales * recipe.share
        bias[column] = model.intercept_[0] * recipe.share
    vector_weights, term_weights = np.split(weights, [vectors.shape[1]])
    return Head(lessons.labels, vector_weights, term_weights, bias)


def _counts(term: str, recipe: Recipe) -> bool:
    return not recipe.cue_kinds or any(kind in term for kind in recipe.cue_kinds)


def _telling(words: sparse.csr_matrix, has_label: NDArray[np.bool_]) -> Floats:
    """A term's naive Bayes log ratio. Scaled by it, a telling term is penalised less than an idle one."""
    inside, outside = (words[rows].getnnz(axis=0) + 0.5 for rows in (has_label, ~has_label))
    return np.asarray(0.2 + 0.7 * np.abs(np.log(inside / inside.sum() / (outside / outside.sum()))))
