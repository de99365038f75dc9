"""Scores a message against each intent's examples: ridge regression over words, classes and their pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.routing.reading import TECHNICAL, Reading
from graph.ranking.sparse import Floats

_RIDGE = 0.08
_TOLERANCE = 1e-2
_CLASS_WEIGHT = 1.7
_PAIR_WEIGHT = 1.4


@dataclass(frozen=True)
class Classifier:
    words: dict[str, set[str]]  # of each intent's examples
    columns: dict[str, int]  # of each feature
    weights: Floats  # feature by intent, with a last row for the features that no example has

    def scores(self, reading: Reading) -> dict[str, float]:
        """Near 1 for a copy of an example."""
        features = _features(reading)
        columns = [self.columns.get(name, -1) for name in features]
        values = np.fromiter(features.values(), np.float32, len(features))
        scores = values @ self.weights.take(columns, axis=0) / math.sqrt(values @ values)
        return dict(zip(self.words, scores.tolist(), strict=True))

    def has_words(self, intent: str, reading: Reading) -> bool:
        """Whether every word is in one of the intent's examples."""
        return self.words[intent].issuperset(reading.tokens)


def fit_classifier(examples: Sequence[tuple[Reading, str]]) -> Classifier:
    from scipy.sparse import csr_array  # slow to load, and answering has no use for it

    words: dict[str, set[str]] = {intent: set() for intent in sorted({intent for _, intent in examples})}
    for reading, intent in examples:
        words[intent].update(reading.tokens)
    rows = [_features(reading) for reading, _ in examples]
    columns: dict[str, int] = {}
    places = [columns.setdefault(name, len(columns)) for row in rows for name in row]
    values = np.array([value for row in rows for value in row.values()], np.float32)
    matrix = csr_array((values, places, np.cumsum([0, *map(len, rows)])))
    matrix.data /= np.sqrt(matrix.power(2).sum(axis=1)).repeat(np.diff(matrix.indptr))
    wanted = np.array([intent for _, intent in examples])[:, None] == np.array(list(words))
    return Classifier(words, columns, np.pad(_ridge(matrix, wanted.astype(np.float32)), ((0, 1), (0, 0))))


def _ridge(matrix: Any, wanted: NDArray[np.float32]) -> NDArray[np.float32]:
    """Conjugate gradients on the dual form. LAPACK's threads took 100 ms over the same on a busy machine."""
    transposed = matrix.T.tocsr()
    dual, residual, direction = np.zeros_like(wanted), wanted, wanted
    error = (residual**2).sum(axis=0)
    while error.min() > 0 and error.max() > _TOLERANCE:
        product = matrix @ (transposed @ direction) + _RIDGE * direction
        step = error / (direction * product).sum(axis=0)
        dual, residual = dual + step * direction, residual - step * product
        error, before = (residual**2).sum(axis=0), error
        direction = residual + error / before * direction
    return np.asarray(transposed @ dual)


def _features(reading: Reading) -> dict[str, float]:
    classes = sorted(reading.classes)
    pairs = [*pairwise(["^", *reading.tokens, "$"]), *pairwise(["^", *reading.outline, "$"])]
    features = dict.fromkeys([*reading.tokens, *map(" ".join, pairs)], 1.0)
    features |= dict.fromkeys(map("+".join, combinations(classes, 2)), _PAIR_WEIGHT)
    features |= {f"@{name}": _CLASS_WEIGHT for name in classes}
    features |= {f"-{name}": 1.0 for name in ("part", "failure") if name not in classes}
    if TECHNICAL.isdisjoint(classes):
        features["-technical"] = _CLASS_WEIGHT
    return features
