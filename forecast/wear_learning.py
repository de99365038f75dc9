"""Learning wear from runs that ended in a failure. A model is kept only if it foresees failures it has not seen."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecast.arrays import Floats, evenly
from forecast.baseline import NOTICE
from forecast.series import Series
from forecast.warnings.lifecycle import PERSIST
from forecast.wear import WearModel, wear_features

LEAST_FAILURES = 5
LEAST_NOTICE = 10  # steps; a later warning is of little use

_EARLY = 0.04  # the share of runs that may be warned more than NOTICE steps ahead
_LEAST_FORESEEN = 0.6
_FOLDS = 5
_RIDGE = 1e-3
_MOST_ROWS = 400  # of one run's healthy part, which would otherwise drown its end


class _Run(NamedTuple):
    features: Floats
    steps_left: Floats  # infinite in a run that has not ended in a failure


def learn_wear(assets: Mapping[str, Series], failures: Mapping[str, Sequence[float]]) -> list[WearModel]:
    """From series without their stops. Assets with the same channels and step are of one kind, and share a model."""
    kinds = defaultdict(list)
    for asset, series in assets.items():
        kinds[series.channels, series.step].append(asset)
    models = []
    for (channels, step), names in kinds.items():
        if sum(len(failures.get(name, ())) for name in names) < LEAST_FAILURES:
            continue
        fleet = [assets[name] for name in names]
        varied = [name for name in channels if _varies(np.concatenate([series.column(name) for series in fleet]))]
        pairs = zip(names, fleet, strict=True) if varied else ()
        runs = [run for name, series in pairs for run in _runs(series, varied, failures.get(name, ()))]
        if model := _model(runs, varied, step):
            models.append(model)
    return models


def early_threshold(healthy: Sequence[Floats], share: float) -> float:
    """The level that this share of the healthy stretches hold for long enough to be warned."""
    peaks = [_held_peak(scores) for scores in healthy if len(scores) > PERSIST]
    return float(np.nextafter(np.quantile(peaks, 1 - share, method="higher"), np.inf)) if peaks else np.inf


def _held_peak(scores: Floats) -> float:
    return float(sliding_window_view(scores, PERSIST + 1).min(axis=1).max()) if len(scores) > PERSIST else -np.inf


def _varies(column: Floats) -> bool:
    return len(np.unique(column[np.isfinite(column)])) > 2


def _runs(series: Series, channels: list[str], failures: Sequence[float]) -> Iterator[_Run]:
    times, features = series.times, wear_features(series, channels)
    usable = np.isfinite(features).all(axis=1) & np.isfinite(series.values).any(axis=1)
    start = -np.inf
    for end in [*sorted(failures), np.inf]:
        # The next failure may be just after the readings end.
        rows = usable & (times > start) & (times <= (end if end < np.inf else series.end - 2 * NOTICE * series.step))
        if rows.any():
            yield _Run(features[rows], (end - times[rows]) / series.step)
        start = end + NOTICE * series.step  # by when the means have forgotten it


def _model(runs: list[_Run], channels: list[str], step: float) -> WearModel | None:
    failed = [index for index, run in enumerate(runs) if run.steps_left[-1] < LEAST_NOTICE]
    if len(failed) < LEAST_FAILURES:
        return None
    trials = [_fit([run for at, run in enumerate(runs) if at % _FOLDS != fold]) for fold in range(_FOLDS)]
    scores = [run.features @ trials[at % _FOLDS][0] + trials[at % _FOLDS][1] for at, run in enumerate(runs)]
    healthy = [score[run.steps_left > NOTICE] for score, run in zip(scores, runs, strict=True)]
    threshold = max(early_threshold(healthy, _EARLY), float(np.exp(-1)))
    foreseen = [_held_peak(scores[at][runs[at].steps_left >= LEAST_NOTICE]) >= threshold for at in failed]
    if np.mean(foreseen) < _LEAST_FORESEEN:
        return None
    weights, intercept, telling = _fit(runs)
    lead = int(np.abs(telling[: len(channels)]).argmax())
    return WearModel(
        step=step,
        channels=channels,
        weights=weights.tolist(),
        intercept=intercept,
        threshold=threshold,
        lead=channels[lead],
        rising=bool(telling[lead] > 0),
    )


def _fit(runs: list[_Run]) -> tuple[Floats, float, Floats]:
    """Ridge weights, the intercept, and how closely each feature follows the score."""
    kept = [
        np.concatenate([evenly(np.flatnonzero(far), _MOST_ROWS), np.flatnonzero(~far)])
        for far in (run.steps_left > 2 * NOTICE for run in runs)
    ]
    features = np.vstack([run.features[rows] for run, rows in zip(runs, kept, strict=True)])
    aims = np.exp(-np.concatenate([run.steps_left[rows] for run, rows in zip(runs, kept, strict=True)]) / NOTICE)
    centres = features.mean(axis=0)
    spreads = features.std(axis=0) + 1e-9 * np.abs(centres) + 1e-12
    scaled = (features - centres) / spreads
    telling = scaled.T @ aims / len(aims)
    weights = np.linalg.solve(scaled.T @ scaled / len(aims) + _RIDGE * np.eye(len(centres)), telling) / spreads
    return weights, float(aims.mean() - centres @ weights), telling
