"""The trained heads: logistic regressions over a message's vector and its weighted terms."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bot.perception.local.features import CUE, terms

HEADS_FILE = Path(__file__).with_name("heads.npz")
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

    def chances(self, vector: Floats, columns: NDArray[np.intp], values: Floats) -> Chances:
        scores = vector @ self.vector_weights + values @ self.term_weights[columns] + self.bias
        odds = np.exp(scores - scores.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@dataclass(frozen=True)
class Heads:
    vocabulary: Vocabulary
    by_name: Mapping[str, Head]

    def chances(self, text: str, vector: Floats) -> dict[str, Chances]:
        columns, values = self.vocabulary.weigh(terms(text))
        return {name: head.chances(vector, columns, values) for name, head in self.by_name.items()}

    @classmethod
    def load(cls, path: Path = HEADS_FILE) -> Self:
        with np.load(path, allow_pickle=False) as file:
            heads = {
                name: Head(
                    file[f"{name}.labels"].tolist(),
                    *(file[f"{name}.{part}"].astype(np.float32) for part in ("vector", "terms", "bias")),
                )
                for name in file["heads"].tolist()
            }
            known = file["vocabulary"].tobytes().decode().split("\n")
            return cls(Vocabulary(known, file["weights"].astype(np.float32)), heads)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            "heads": list(self.by_name),
            "vocabulary": np.frombuffer("\n".join(self.vocabulary.known).encode(), dtype=np.uint8),
            "weights": self.vocabulary.weights.astype(np.float16),
        }
        for name, head in self.by_name.items():
            arrays[f"{name}.labels"] = head.labels
            arrays[f"{name}.vector"] = head.vector_weights.astype(np.float16)
            # Two decimals lose nothing that can be measured, and halve the file.
            arrays[f"{name}.terms"] = head.term_weights.round(2).astype(np.float16)
            arrays[f"{name}.bias"] = head.bias
        np.savez_compressed(path, **arrays)
