"""Scores the causes that could explain a question, from several clues at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graph.ranking.cause_names import CauseName
from graph.ranking.choice import probabilities
from graph.ranking.contexts import Contexts
from graph.ranking.question import Question
from graph.ranking.search import Query, Search
from graph.ranking.sparse import Flags, Floats, Ints, Rows, flags, largest

NEIGHBOURS = 60
CANDIDATES_PER_SOURCE = 18
LEAST_SHARE_OF_CLOSEST = 0.15
# The odds of a cause that the asker ruled out, or that tells them nothing new, are divided by e to this power.
SETBACK = 4.0
LEAST_SETBACK = 0.5  # behind the best of the others

# What each clue is worth before a log has had its say.
START_WEIGHTS = {
    "any cause": 0.5,
    "best likeness of all": 0.0,
    "ridge": 1.5,
    "log ridge": 0.4,
    "log ridge of the kind of part": 0.2,
    "log ridge of the failure or verb": 0.2,
    "likeness": 2.0,
    "near copy": 2.0,
    "likeness of the work done": 1.0,
    "log share of neighbours": 0.3,
    "log cases": 0.1,
    "named in the question": 1.0,
    "is the failed part": 0.5,
    "stated in the question": 0.5,
    "code": 1.0,
    "asset": 0.3,
    "model": 0.7,
    "machine": 0.5,
}


@dataclass(frozen=True, slots=True)
class OwnCase:
    """The case that a question was made from, which must not count as evidence for itself."""

    place: int
    leverage: float


@dataclass(frozen=True, slots=True)
class Candidates:
    causes: Ints
    clues: Floats  # candidate by clue, in the order of START_WEIGHTS
    likeness: Floats  # of every case


@dataclass(frozen=True, slots=True)
class Ranking:
    causes: Ints  # in no order
    probabilities: Floats
    likeness: Floats  # of every case


@dataclass(frozen=True)
class Ranker:
    """Cases and causes are known by their places."""

    described: Search
    work_done: Search
    ridge: Rows  # feature by cause
    corrections: Rows  # case by cause: what a case that came after the fit adds to the ridge, for a copy of itself
    contexts: Contexts
    cause_of: Ints  # of each case
    counted: Flags  # not the cases that were taken back, nor repairs tried in vain
    names: list[CauseName]
    name_shares: Rows  # feature by cause: how much of the cause's name the feature makes up
    part_of: Ints  # each cause's kind of part
    action_of: Ints  # each cause's failure or verb
    weights: Floats

    def rank(self, question: Question, counted: Flags) -> Ranking:
        found = self.candidates(question, counted)
        scores, names = found.clues @ self.weights, self._names_of(found.causes)
        set_back = [place for denied in question.denied for place, n in enumerate(names) if n.is_ruled_out_by(denied)]
        set_back += [place for said in question.complaints for place, n in enumerate(names) if n.only_repeats(said)]
        if set_back:
            behind = flags(set_back, len(names))
            lead = np.inf if behind.all() else scores[~behind].max()
            scores[behind] = np.minimum(scores[behind] - SETBACK, lead - LEAST_SETBACK)
        return Ranking(found.causes, probabilities(scores), found.likeness)

    def best_of_each_cause(self, of_cases: Floats) -> Floats:
        best = np.zeros(len(self.names))
        np.maximum.at(best, self.cause_of, of_cases)
        return best

    def cases_of_each_cause(self, counted: Flags) -> Floats:
        return self._cases if counted is self.counted else self._count(counted)

    def cases_of(self, cause: int) -> Ints:
        return self._by_cause.columns_of(cause)

    def cases_of_all(self, causes: Ints) -> tuple[Ints, Ints]:
        """Cause after cause, and how many each has."""
        places, counts = self._by_cause.entries_of(causes)
        return self._by_cause.columns.take(places), counts

    def ridge_scores(self, query: Query, likeness: Floats) -> Floats:
        scores, later = self.ridge.weighted_sum(query.features, query.weights), self._corrected
        return scores + self.corrections.weighted_sum(later, likeness[later]) if len(later) else scores

    def candidates(self, question: Question, counted: Flags, own: OwnCase | None = None) -> Candidates:
        query = self.described.query(question.features)
        likeness = self.described.likeness(query)
        ridge = self.ridge_scores(query, likeness)
        if own:
            counted = counted.copy()
            counted[own.place] = False
            ridge = without_own_case(ridge, int(self.cause_of[own.place]), own.leverage)
        likeness *= counted
        like_work = self.work_done.likeness(self.work_done.query(question.features)) * counted
        cases = self.cases_of_each_cause(counted)
        nearest, nearest_work = self.best_of_each_cause(likeness), self.best_of_each_cause(like_work)
        near = largest(likeness, NEIGHBOURS)
        votes = np.bincount(self.cause_of[near], likeness[near] ** 3, len(cases))
        named = self.name_shares.weighted_sum(query.features, np.ones(len(query.features)))
        lifts = self.contexts.lifts(question.context, self.cause_of, counted, cases)

        closest, typical_here = np.maximum(nearest, nearest_work), lifts.sum(axis=0)
        # A cause needs a case that is fairly like the question, or else a link to its code, asset or model.
        is_close = closest > LEAST_SHARE_OF_CLOSEST * closest.max(initial=0)
        backed = (is_close | (closest > 0) & (typical_here > 0) | (lifts[0] > 0)) & (cases > 0)
        sources = (ridge, closest, named * (named > 0.5) * (1 + nearest), typical_here * (closest + 0.05))
        leading = [largest(source * backed, CANDIDATES_PER_SOURCE) for source in sources]
        causes = flags(np.concatenate(leading), len(cases)).nonzero()[0]
        names, failed = self._names_of(causes), {complaint.head for complaint in question.complaints}
        stated = [place for said in question.complaints for place, name in enumerate(names) if name.is_stated_by(said)]
        clues = [
            np.ones(len(causes)),
            np.full(len(causes), nearest.max(initial=0)),
            ridge[causes],
            _log(ridge[causes]),
            _log(np.bincount(self.part_of, ridge)[self.part_of[causes]]),
            _log(np.bincount(self.action_of, ridge)[self.action_of[causes]]),
            nearest[causes],
            nearest[causes] ** 3,
            nearest_work[causes],
            _log(votes[causes] / (votes.sum() or 1)),
            np.log(cases[causes]),
            named[causes],
            [name.head in failed for name in names],
            flags(stated, len(names)),
            *lifts[:, causes],
        ]
        return Candidates(causes, np.array(clues).T, np.maximum(likeness, like_work))

    @cached_property
    def are_findings(self) -> Flags:
        """The causes whose cases say what was found or done."""
        return np.array([name.source != "symptom" for name in self.names], bool)

    @cached_property
    def _cases(self) -> Floats:
        return self._count(self.counted)

    def _count(self, counted: Flags) -> Floats:
        return np.bincount(self.cause_of, counted, len(self.names)).astype(np.float64, copy=False)

    @cached_property
    def _by_cause(self) -> Rows:
        order = np.argsort(self.cause_of, kind="stable")
        return Rows(self.cause_of[order].searchsorted(np.arange(len(self.names) + 1)), order, np.ones(0), len(order))

    @cached_property
    def _corrected(self) -> Ints:
        return np.flatnonzero(np.diff(self.corrections.starts))

    def _names_of(self, causes: Ints) -> Sequence[CauseName]:
        return [self.names[cause] for cause in causes.tolist()]


def without_own_case(ridge: Floats, cause: int, leverage: float) -> Floats:
    """The scores that a case would have got, had it been left out of the fit."""
    ridge[cause] -= leverage
    return ridge / (1 - leverage)


def _log(values: Floats | Ints) -> Floats:
    logarithms: Floats = np.log(np.maximum(values, 0) + 0.02)
    return logarithms
