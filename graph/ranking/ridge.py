"""Ridge regression from features to causes, solved exactly, with each case's leave-one-out scores for free."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg, sparse

from graph.ranking.sparse import Floats, Ints

PENALTY = 0.7
# The side of the one dense matrix that is inverted. It bounds time and memory, whatever the size of the log.
MOST_UNKNOWNS = 6000
NEGLIGIBLE_WEIGHT = 0.004
BLOCK = 256


def fit_ridge(features: Any, causes: Ints, cause_count: int, held_out: Ints) -> tuple[Any, Floats]:
    """The sparse weights (feature by cause), and how much each held-out case pulls its own score (its leverage)."""
    cases = len(causes)
    targets = sparse.csc_array((np.ones(cases, np.float32), (np.arange(cases), causes)), (cases, cause_count))
    if cases <= MOST_UNKNOWNS:
        inverse = _penalised_inverse(features @ features.T)
        weights = _in_blocks(targets, lambda block: features.T @ (block.T @ inverse).T, features.shape[1])
        return weights, 1 - PENALTY * inverse.diagonal()[held_out]
    # Too many cases to solve for: solve for the commonest features. Rare ones still count through neighbours.
    uses = np.bincount(features.indices, minlength=features.shape[1])
    kept = np.argsort(-uses, kind="stable")[:MOST_UNKNOWNS]
    selection = sparse.eye_array(features.shape[1], dtype=np.float32, format="csc")[:, kept]
    common = (features @ selection).tocsr()
    inverse = _penalised_inverse(common.T @ common)
    weights = _in_blocks((common.T @ targets).tocsc(), lambda block: (block.T @ inverse).T, len(kept))
    return selection @ weights, common[held_out].multiply(common[held_out] @ inverse).sum(axis=1)


def _in_blocks(right_side: Any, solve: Callable[[Any], Floats], height: int) -> Any:
    """A few causes at a time, since all their weights are dense until the negligible ones are dropped."""
    blocks = [sparse.csr_array((height, 0), dtype=np.float32)]
    for first in range(0, right_side.shape[1], BLOCK):
        weights = solve(right_side[:, first : first + BLOCK])
        weights[np.abs(weights) < NEGLIGIBLE_WEIGHT] = 0
        blocks.append(sparse.csr_array(weights))
    return sparse.hstack(blocks, format="csr")


def _penalised_inverse(gram: Any) -> Floats:
    dense: Floats = gram.toarray()
    if not dense.size:
        return dense
    dense[np.diag_indices_from(dense)] += PENALTY
    inverse: Floats = linalg.inv(dense, overwrite_a=True, check_finite=False, assume_a="pos")
    return inverse
