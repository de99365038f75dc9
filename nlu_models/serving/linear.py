"""A linear classifier over character n-grams, words and the lexicon's concepts: half of the ensemble."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nlu_models.analyser import get_default_analyser
from nlu_models.normalise import fold

_LATIN_WORD = re.compile(r"[a-z]+")
# Folded text has no capitals, so no n-gram begins like this.
CONCEPT = "C:"


def features(text: str, concepts: bool) -> Counter[str]:
    return grams(text) + Counter(dict.fromkeys(_concepts(text), 1)) if concepts else grams(text)


def _concepts(text: str) -> Iterator[str]:
    """They join synonyms, and a part to its broader kinds, which a category of a few rows cannot learn by itself."""
    spans = [
        span for span in get_default_analyser().annotate(text).spans if span.label in ("part", "signal", "failure")
    ]
    first_part = next((span for span in spans if span.label == "part"), None)
    for span in spans:
        for concept in (*span.concepts, *get_default_analyser().kinds(span.concepts[-1])):
            yield f"{CONCEPT}{span.label} {concept}"
            if span is first_part:  # people start with what matters most
                yield f"{CONCEPT}first {concept}"


def grams(text: str) -> Counter[str]:
    """A Chinese character says about as much as three letters, so Latin words add longer n-grams, and themselves."""
    text = " ".join(fold(text).split())
    found = Counter(text[start : start + size] for size in (1, 2, 3) for start in range(len(text) - size + 1))
    for word in _LATIN_WORD.findall(text):
        padded = f" {word} "
        found.update(padded[start : start + size] for size in (4, 5) for start in range(len(padded) - size + 1))
        found[padded] += 1
    return found


class GramIndex:
    def __init__(self, known: Sequence[str], rarity: NDArray[np.float32]) -> None:
        self.columns = {gram: column for column, gram in enumerate(known)}
        self.rarity = rarity
        self.has_concepts = any(gram.startswith(CONCEPT) for gram in known)

    def vector(self, found: Counter[str]) -> tuple[list[int], NDArray[np.floating]]:
        """The columns and values of a sparse vector of length one."""
        counts = {self.columns[gram]: count for gram, count in found.items() if gram in self.columns}
        columns = list(counts)
        values = (1 + np.log(list(counts.values()))) * self.rarity[columns]
        return columns, values / (np.linalg.norm(values) or 1.0)


@dataclass(frozen=True)
class LinearModel:
    index: GramIndex
    weights: NDArray[np.float32]  # grams × categories
    bias: NDArray[np.float32]

    def scores(self, text: str) -> NDArray[np.floating]:
        columns, values = self.index.vector(features(text, self.index.has_concepts))
        scores: NDArray[np.floating] = values @ self.weights[columns] + self.bias
        return scores

    def save(self, path: Path) -> None:
        known = np.array(list(self.index.columns))
        np.savez_compressed(path, grams=known, rarity=self.index.rarity, weights=self.weights, bias=self.bias)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as saved:
            return cls(GramIndex(saved["grams"].tolist(), saved["rarity"]), saved["weights"], saved["bias"])
