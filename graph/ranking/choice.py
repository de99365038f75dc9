"""Learns how much each clue counts, so that the candidates' scores turn into honest probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graph.ranking.sparse import Flags, Floats, Ints

# How firmly the weights are held to the starting ones, so that a log of a few cases cannot upset them.
FIRMNESS = 2.0
# It is twice as firm for this many trials. In a tiny log, leaving a case out makes its cause look rarer than it is.
FEW_TRIALS = 300
MOST_STEPS = 12


@dataclass(frozen=True, slots=True)
class Trial:
    """A past case asked as a question, with itself left out of the log."""

    clues: Floats  # candidate by clue; the first clue is always 1
    recorded: Flags  # the candidate that was its cause, if any
    true: Flags  # that one, and any other that holds for it


def probabilities(scores: Floats) -> Floats:
    """What is left over belongs to "none of these", which scores zero."""
    shares: Floats = np.exp(scores - np.logaddexp.reduce(scores, initial=0))
    return shares


def fit_weights(trials: Sequence[Trial], start: Floats) -> Floats:
    """The most probable weights, by Newton's method; the problem is convex."""
    clues = np.concatenate([trial.clues for trial in trials])
    sizes, firsts = _extents(trials)
    firmness = FIRMNESS * (1 + FEW_TRIALS / len(trials))
    observed = clues[np.concatenate([trial.recorded for trial in trials])].sum(axis=0)

    def loss_and_shares(weights: Floats) -> tuple[float, Floats]:
        scores = clues @ weights
        totals = _log_totals(scores, firsts)
        loss = totals.sum() - observed @ weights + firmness / 2 * ((weights - start) ** 2).sum()
        return float(loss), np.exp(scores - np.repeat(totals, sizes))

    weights = start
    loss, shares = loss_and_shares(weights)
    for _ in range(MOST_STEPS):
        weighted = clues * shares[:, None]
        expected = np.add.reduceat(weighted, firsts)
        slope = expected.sum(axis=0) - observed + firmness * (weights - start)
        curvature = weighted.T @ clues - expected.T @ expected + firmness * np.eye(len(start))
        step = np.linalg.solve(curvature, slope)
        while (tried := loss_and_shares(weights - step))[0] > loss + 1e-6:
            step /= 2
        weights, gain, (loss, shares) = weights - step, loss - tried[0], tried
        if gain < 1e-3:
            break
    return weights


def calibrate(trials: Sequence[Trial], weights: Floats) -> Floats:
    """Scales and shifts the scores, keeping their order, so that a first answer is true as often as it claims."""
    from scipy.optimize import minimize  # slow to load, and only an import needs it

    each = [trial.clues @ weights for trial in trials]
    true = np.array([trial.true[scores.argmax()] for trial, scores in zip(trials, each, strict=True)])
    scores, (_, firsts) = np.concatenate(each), _extents(trials)
    best = np.maximum.reduceat(scores, firsts)

    def loss(change: Floats) -> float:
        stretch, shift = change
        scale = np.exp(stretch)
        claimed = np.exp(best * scale + shift - _log_totals(scores * scale + shift, firsts)).clip(1e-4, 1 - 1e-4)
        return float(FIRMNESS * (10 * stretch**2 + shift**2) - np.log(np.where(true, claimed, 1 - claimed)).sum())

    options = {"initial_simplex": [[0, 0], [0.2, 0], [0, 0.5]], "xatol": 0.01, "fatol": 0.01}
    stretch, shift = minimize(loss, np.zeros(2), method="Nelder-Mead", options=options).x
    calibrated: Floats = weights * np.exp(stretch)
    calibrated[0] += shift
    return calibrated


def _extents(trials: Sequence[Trial]) -> tuple[Ints, Ints]:
    """How many candidates each trial has, and where they start."""
    sizes = np.array([len(trial.clues) for trial in trials])
    return sizes, sizes.cumsum() - sizes


def _log_totals(scores: Floats, firsts: Ints) -> Floats:
    totals: Floats = np.logaddexp(np.logaddexp.reduceat(scores, firsts), 0)
    return totals
