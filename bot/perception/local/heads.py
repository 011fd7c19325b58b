"""The trained heads: linear scores over a message's vector and its terms, and a small net over its tokens."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bot.models.encoder import sentence_vector
from bot.perception.local.features import CUE, terms

HEADS_FILE = Path(__file__).with_name("heads.npz")
DETECTORS_SHARE = 0.45
"""Of the emotion scores. The linear head gives the rest."""
Floats = NDArray[np.float32]
Chances = dict[str, float]


class Vocabulary:
    def __init__(self, known: Sequence[str], weights: Floats) -> None:
        self.known = known
        self.weights = weights
        self._columns = {term: column for column, term in enumerate(known)}

    def weigh(self, found: Counter[str]) -> tuple[NDArray[np.intp], Floats]:
        """TF-IDF of unit length. Cues are left unscaled, so that a long message cannot drown one."""
        known = [term for term in found if term in self._columns]
        columns = np.array([self._columns[term] for term in known], dtype=np.intp)
        values = np.array([1 + math.log(found[term]) for term in known], np.float32) * self.weights[columns]
        is_word = np.array([not term.startswith(CUE) for term in known], dtype=bool)
        values[is_word] /= np.linalg.norm(values[is_word])
        return columns, values


@dataclass(frozen=True)
class Head:
    labels: Sequence[str]
    vector_weights: Floats
    term_weights: Floats
    bias: Floats

    def scores(self, vector: Floats, columns: NDArray[np.intp], values: Floats) -> Floats:
        return vector @ self.vector_weights + values @ self.term_weights[columns] + self.bias


@dataclass(frozen=True)
class Detectors:
    """Max-pooled over tokens, so that one telling word is not lost in the sentence's average."""

    patterns: Floats
    offsets: Floats
    emotion_weights: Floats

    def scores(self, token_vectors: Floats) -> Floats:
        fired: Floats = np.maximum((contrasted(token_vectors) @ self.patterns).max(axis=0) + self.offsets, 0)
        return fired @ self.emotion_weights


@dataclass(frozen=True)
class Heads:
    vocabulary: Vocabulary
    by_name: Mapping[str, Head]
    detectors: Detectors

    def chances(self, text: str, token_vectors: Floats) -> dict[str, Chances]:
        vector = sentence_vector(token_vectors)
        columns, values = self.vocabulary.weigh(terms(text))
        scores = {name: head.scores(vector, columns, values) for name, head in self.by_name.items()}
        scores["emotion"] += DETECTORS_SHARE * (self.detectors.scores(token_vectors) - scores["emotion"])
        return {
            name: dict(zip(head.labels, softmax(scores[name]).tolist(), strict=True))
            for name, head in self.by_name.items()
        }

    @classmethod
    def load(cls, path: Path = HEADS_FILE) -> Self:
        with np.load(path, allow_pickle=False) as file:

            def parts(owner: str, *names: str) -> list[Floats]:
                return [file[f"{owner}.{name}"].astype(np.float32) for name in names]

            known = file["vocabulary"].tobytes().decode().split("\n")
            return cls(
                Vocabulary(known, *parts("vocabulary", "weights")),
                {
                    name: Head(file[f"{name}.labels"].tolist(), *parts(name, "vector", "terms", "bias"))
                    for name in file["heads"].tolist()
                },
                Detectors(*parts("detectors", "patterns", "offsets", "weights")),
            )

    def save(self, path: Path) -> None:
        numbers = {
            "vocabulary.weights": self.vocabulary.weights,
            "detectors.patterns": self.detectors.patterns,
            "detectors.offsets": self.detectors.offsets,
            "detectors.weights": self.detectors.emotion_weights,
        }
        names: dict[str, Any] = {
            "heads": list(self.by_name),
            "vocabulary": np.frombuffer("\n".join(self.vocabulary.known).encode(), dtype=np.uint8),
        }
        for name, head in self.by_name.items():
            names[f"{name}.labels"] = head.labels
            numbers[f"{name}.vector"] = head.vector_weights
            # Two decimals lose nothing that can be measured, and halve the file.
            numbers[f"{name}.terms"] = head.term_weights.round(2)
            numbers[f"{name}.bias"] = head.bias
        arrays = names | {key: each.astype(np.float16) for key, each in numbers.items()}
        np.savez_compressed(path, allow_pickle=False, **arrays)


def contrasted(token_vectors: Floats) -> Floats:
    """The tokens of a sentence are much alike. Taking away most of their mean shows what each one adds."""
    return np.asarray(3 * (token_vectors - 0.7 * token_vectors.mean(axis=0)))


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
