"""Fits the linear classifier: a class-weighted SVM, scaled so that its scores are log-probabilities."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix
from scipy.special import log_softmax, rel_entr
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from nlu_models.serving.linear import CONCEPT, GramIndex, LinearModel, features
from nlu_models.training.examples import Example

MOST_GRAMS = 200_000
_FOLDS = 5
_CONCEPT_WEIGHT = 2
_PRIOR_ROWS = 2
_TELLING_POWER = 0.25
# The SVM's score for "surely not".
_MARGIN = -1.0


def fit_linear(examples: Sequence[Example], categories: list[str], concepts: bool) -> LinearModel:
    labelled = [(features(e.text, concepts), categories.index(e.category)) for e in examples if e.category is not None]
    texts, targets = [found for found, _ in labelled], np.array([target for _, target in labelled])
    known, counts = zip(*Counter(gram for text in texts for gram in text).most_common(MOST_GRAMS), strict=True)
    rarity = 1 + np.log((1 + len(texts)) / (1 + np.array(counts)), dtype=np.float32)
    rarity[[gram.startswith(CONCEPT) for gram in known]] *= _CONCEPT_WEIGHT
    columns, values = zip(*map(GramIndex(known, rarity).vector, texts), strict=True)
    row_starts = np.cumsum([0, *map(len, columns)])
    vectors = csr_matrix((np.concatenate(values), np.concatenate(columns), row_starts), (len(texts), len(known)))

    scale = _scale(vectors, targets, len(categories))
    telling = _telling(vectors, targets)
    weights, bias = _fit_svm(_weighted(vectors, telling), targets, len(categories))
    return LinearModel(GramIndex(known, rarity * telling), scale * weights, scale * bias)


def _telling(vectors: csr_matrix, targets: NDArray[np.int_]) -> NDArray[np.float32]:
    """How far each feature moves the categories' shares. A make's name is rare, but tells nothing."""
    members = (targets[:, None] == np.unique(targets)).astype(np.float32)
    overall = members.mean(axis=0)
    counts = (vectors > 0).T @ members + _PRIOR_ROWS * overall
    divergence = rel_entr(counts / counts.sum(axis=1, keepdims=True), overall).sum(axis=1)
    return np.asarray(divergence.clip(min=0) ** _TELLING_POWER, dtype=np.float32)


def _weighted(vectors: csr_matrix, telling: NDArray[np.float32]) -> csr_matrix:
    return csr_matrix(normalize(vectors.multiply(telling)))


def _scale(vectors: csr_matrix, targets: NDArray[np.int_], categories: int) -> float:
    """The factor under which cross-validated scores make the true categories likeliest."""
    rows = np.arange(len(targets))
    scores = np.empty((len(targets), categories))
    for fold in range(_FOLDS):
        left_out = rows % _FOLDS == fold
        weighted = _weighted(vectors, _telling(vectors[~left_out], targets[~left_out]))
        weights, bias = _fit_svm(weighted[~left_out], targets[~left_out], categories)
        scores[left_out] = weighted[left_out] @ weights + bias
    best = minimize_scalar(lambda scale: -log_softmax(scale * scores, axis=1)[rows, targets].mean(), bounds=(0, 10))
    return float(best.x)


def _fit_svm(
    vectors: csr_matrix, targets: NDArray[np.int_], categories: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Weights and bias for every category, also those that these rows lack."""
    weights = np.zeros((vectors.shape[1], categories), dtype=np.float32)
    bias = np.full(categories, _MARGIN, dtype=np.float32)
    present = np.unique(targets)
    if len(present) > 1:
        svm = LinearSVC(class_weight="balanced", random_state=0).fit(vectors, targets)
        # For two classes, scikit-learn keeps only the second one's side.
        sides = np.array([-1, 1]) if len(present) == 2 else 1
        weights[:, present], bias[present] = svm.coef_.T * sides, svm.intercept_ * sides
    return weights, bias
