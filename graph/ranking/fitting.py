"""Fits a ranker to a site's cases. It takes seconds, and adding a few cases takes far less."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graph.ranking.cause_names import CauseName
from graph.ranking.choice import Trial, calibrate, fit_weights
from graph.ranking.contexts import Contexts
from graph.ranking.features import concept_feature
from graph.ranking.question import Question
from graph.ranking.ranker import START_WEIGHTS, OwnCase, Ranker
from graph.ranking.ridge import PENALTY, fit_ridge
from graph.ranking.search import Search, index_texts
from graph.ranking.sparse import Flags, Ints, Rows

MOST_TRIALS = 3000
LEAST_CORRECTION = 0.02  # beside the largest


@dataclass(frozen=True, slots=True)
class Example:
    question: Question  # the case, as it could have been asked
    cause: int
    fair: bool  # its question does not give its answer away
    in_vain: bool  # it shows that this was not the cause


def fit_ranker(examples: Sequence[Example], work_done: Search, names: Sequence[CauseName]) -> Ranker:
    """The examples' causes are places in `names`."""
    cause_of = np.array([example.cause for example in examples], np.int64)
    described, matrix = index_texts([example.question.features for example in examples])
    fair = np.flatnonzero([example.fair for example in examples])
    tried = np.sort(np.random.default_rng(0).permutation(fair)[:MOST_TRIALS])
    ridge, leverages = fit_ridge(matrix, cause_of, len(names), tried)
    ranker = Ranker(
        described=described,
        work_done=work_done,
        ridge=Rows.of(ridge),
        corrections=Rows.empty().plus([], len(examples), len(names)),
        contexts=Contexts([], Rows.empty()).plus([example.question.context for example in examples]),
        cause_of=cause_of,
        counted=np.ones(len(examples), bool),
        names=list(names),
        name_shares=_with_names(Rows.empty(), described, names),
        part_of=_parts(names),
        action_of=_actions(names),
        weights=np.array(list(START_WEIGHTS.values())),
    )
    own_cases = map(OwnCase, tried.tolist(), leverages.tolist(), strict=True)
    trials = [trial for own in own_cases if len((trial := _trial(ranker, examples[own.place], own)).clues)]
    return replace(ranker, weights=calibrate(trials, fit_weights(trials, ranker.weights))) if trials else ranker


def extend_ranker(
    ranker: Ranker, examples: Sequence[Example], done: Sequence[Sequence[str]], new: Sequence[CauseName], gone: Flags
) -> Ranker:
    """With more cases and causes, and without the cases that are gone. What was fitted stays as it is."""
    described, names = ranker.described.plus([example.question.features for example in examples]), [*ranker.names, *new]
    cases, corrections = len(gone) + len(examples), ranker.corrections
    corrections = replace(corrections, values=corrections.values * np.repeat(~gone, np.diff(corrections.starts)))
    grown = replace(
        ranker,
        described=described,
        work_done=ranker.work_done.plus(done),
        ridge=ranker.ridge.plus([], len(described.names), len(names)),
        corrections=corrections.plus([], cases, len(names)),
        contexts=ranker.contexts.plus([example.question.context for example in examples]),
        cause_of=np.append(ranker.cause_of, np.array([example.cause for example in examples], np.int64)),
        counted=np.append(ranker.counted & ~gone, np.array([not example.in_vain for example in examples], bool)),
        names=names,
        name_shares=_with_names(ranker.name_shares, described, new),
        part_of=_parts(names),
        action_of=_actions(names),
    )
    entries = [entry for at, example in enumerate(examples, len(gone)) for entry in _correction(grown, example, at)]
    return replace(grown, corrections=grown.corrections.plus(entries, cases, len(names)))


def _correction(ranker: Ranker, example: Example, place: int) -> list[tuple[int, int, float]]:
    """Nearly what fitting again would change: the ridge's error on this case, shared with the cases like it."""
    query = ranker.described.query(example.question.features)
    likeness = ranker.described.likeness(query)
    error = -ranker.ridge_scores(query, likeness)
    if example.in_vain:  # it says nothing of the other causes
        error *= np.arange(len(error)) == example.cause
    else:
        error[example.cause] += 1
    correction = error / (PENALTY + likeness @ likeness)
    telling = np.flatnonzero(np.abs(correction) >= LEAST_CORRECTION * np.abs(correction).max() + 1e-6)
    return [(place, cause, correction[cause]) for cause in telling.tolist()]


def _trial(ranker: Ranker, example: Example, own: OwnCase) -> Trial:
    # People often leave out the asset and the code, so every other case is asked without them.
    question = example.question if own.place % 2 else replace(example.question, context=())
    found = ranker.candidates(question, ranker.counted, own)
    recorded = found.causes == example.cause
    holds = [ranker.names[c].holds_for(ranker.names[example.cause], question.complaints) for c in found.causes.tolist()]
    return Trial(found.clues, recorded, recorded | np.array(holds, bool))


def _with_names(shares: Rows, search: Search, names: Sequence[CauseName]) -> Rows:
    entries: list[tuple[int, int, float]] = []
    for cause, name in enumerate(names, shares.width):
        query = search.query([concept_feature(term) for term in sorted(name.terms)])
        entries += zip(query.features.tolist(), [cause] * len(query.features), (query.weights**2).tolist(), strict=True)
    return shares.plus(entries, len(search.names), shares.width + len(names))


def _parts(names: Sequence[CauseName]) -> Ints:
    return _numbered(name.head or place for place, name in enumerate(names))


def _actions(names: Sequence[CauseName]) -> Ints:
    return _numbered(name.action or place for place, name in enumerate(names))


def _numbered(values: Iterable[Hashable]) -> Ints:
    places: dict[Hashable, int] = {}
    return np.array([places.setdefault(value, len(places)) for value in values], np.int64)
