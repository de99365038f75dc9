import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from graph.ranking import ridge
from graph.ranking.choice import Trial, calibrate, fit_weights, probabilities
from graph.ranking.ranker import without_own_case
from graph.ranking.sparse import Rows
from tests.graph.logs import add, log


def random_problem(seed, cases=30, features=12, causes=4):
    random = np.random.default_rng(seed)
    matrix = sparse.csr_array((random.random((cases, features)) < 0.3).astype(np.float32))
    return matrix, random.integers(causes, size=cases), causes


def solved_by_hand(matrix, cause_of, causes):
    dense = matrix.toarray()
    return np.linalg.solve(dense.T @ dense + ridge.PENALTY * np.eye(dense.shape[1]), dense.T @ np.eye(causes)[cause_of])


@pytest.mark.parametrize("most_unknowns", [100, 12], ids=["solving for cases", "solving for features"])
@pytest.mark.parametrize("seed", range(3))
def test_ridge_and_its_leave_one_out_scores_equal_a_refit(monkeypatch, seed, most_unknowns):
    monkeypatch.setattr(ridge, "MOST_UNKNOWNS", most_unknowns)
    monkeypatch.setattr(ridge, "NEGLIGIBLE_WEIGHT", 0)
    matrix, cause_of, causes = random_problem(seed)
    weights, [leverage] = ridge.fit_ridge(matrix, cause_of, causes, np.array([0]))
    assert weights.toarray() == pytest.approx(solved_by_hand(matrix, cause_of, causes), abs=1e-4)
    own = matrix.toarray()[0]
    without = without_own_case(own @ weights.toarray(), cause_of[0], leverage)
    assert without == pytest.approx(own @ solved_by_hand(matrix[1:], cause_of[1:], causes), abs=1e-4)


@given(st.integers(0, 1000), st.lists(st.integers(0, 29), max_size=6))
def test_a_weighted_sum_of_rows_equals_the_dense_product(seed, rows):
    matrix, _, _ = random_problem(seed)
    places, weights = np.array(rows, np.int64), np.arange(1.0, len(rows) + 1)
    assert Rows.of(matrix).weighted_sum(places, weights) == pytest.approx(weights @ matrix.toarray()[places])


def trials_drawn_with(weights, count=3000):
    random, trials = np.random.default_rng(0), []
    for _ in range(count):
        clues = np.column_stack([np.ones(4), random.normal(size=(4, 2))])
        shares = probabilities(clues @ weights)
        recorded = np.arange(4) == random.choice(5, p=[*shares, 1 - shares.sum()])
        trials.append(Trial(clues, recorded, recorded))
    return trials


def test_the_weights_that_made_the_trials_are_found_again():
    true = np.array([-0.5, 2.0, -1.0])
    assert fit_weights(trials_drawn_with(true), np.zeros(3)) == pytest.approx(true, abs=0.15)


def test_calibration_takes_back_overconfidence():
    true = np.array([-0.5, 1.5, -1.0])
    assert calibrate(trials_drawn_with(true), true * 3) == pytest.approx(true, abs=0.35)


def test_in_a_tiny_log_of_one_symptom_the_commonest_cause_clearly_leads(site):
    found = [(8, "bearing worn"), (4, "impeller cracked"), (3, "coupling loose"), (2, "strainer blocked")]
    advisor = add(site, log(*((count, "pump noisy", cause, "") for count, cause in found)))
    answers = advisor.diagnose("pump noisy").answers
    assert [answer.cause for answer in answers] == [cause for _, cause in found]
    assert answers[0].probability > 2 * answers[-1].probability
