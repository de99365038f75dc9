"""The forecasts that need no training run: the last value, the last season, and a linear model."""

from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import BaseModel

from forecast.arrays import Floats, Rows, autocorrelation, evenly, held, rmse
from forecast.windows import WINDOW, Interval, outcomes, scales, usable_origins, windows_before

SimpleMethod = Literal["last value", "seasonal", "linear"]

_MOST_ORIGINS = 6000
_HELD_BACK = 0.25

# The linear model sees the mean of each of these stretches of the past: recent rows singly, older ones together.
_LAGS = (1, 2, 3, 4, 6, 9, 13, 18, 24, 48, 96, 168, WINDOW)
_RIDGE = 7.5
_LEAST_SEASONAL_CORRELATION = 0.1


class Linear(BaseModel, frozen=True):
    season: int  # in rows; 0 without one
    weights: list[list[float]]  # for each step ahead

    def predict(self, windows: Floats, method: SimpleMethod = "linear") -> Floats:
        horizon = len(self.weights)
        if method == "linear":
            changes = _features(windows, horizon, self.season) @ np.array(self.weights)[:, :, None]
            return np.asarray(windows[:, -1:] + changes[:, :, 0].T)
        period = self.season if method == "seasonal" else 1
        return windows[:, WINDOW - period + np.arange(horizon) % period]


class SimpleModel(BaseModel, frozen=True):
    """Of one channel."""

    linear: Linear
    intervals: dict[SimpleMethod, Interval]
    rmse: dict[SimpleMethod, float]

    @property
    def best(self) -> SimpleMethod:
        return min(self.rmse, key=self.rmse.__getitem__)

    def predict(self, method: SimpleMethod, windows: Floats) -> tuple[Floats, Floats]:
        """The values, and the half-widths of their intervals."""
        return self.linear.predict(windows, method), self.intervals[method].halves(scales(windows))


def fit_simple(column: Floats, horizon: int) -> SimpleModel | None:
    """The methods are compared, and their intervals measured, on the latest rows, with weights from earlier ones."""
    origins = evenly(usable_origins(column, horizon), most_origins(horizon))
    if len(origins) < 8:
        return None
    earlier, later = split_forward(origins, horizon)
    trial = fit_linear(column[: later[0]], earlier, horizon)
    errors, scale = simple_errors(trial, column, later)
    return SimpleModel(
        linear=fit_linear(column, origins, horizon, trial.season),
        intervals={method: Interval.of(error, scale) for method, error in errors.items()},
        rmse={method: rmse(error) for method, error in errors.items()},
    )


def simple_errors(linear: Linear, column: Floats, origins: Rows) -> tuple[dict[SimpleMethod, Floats], Floats]:
    """Of each method from each origin, and the scales there."""
    windows, truth = windows_before(column, origins), outcomes(column, origins, len(linear.weights))
    methods: list[SimpleMethod] = ["last value", "seasonal", "linear"] if linear.season else ["last value", "linear"]
    return {method: linear.predict(windows, method) - truth for method in methods}, scales(windows)


def most_origins(horizon: int) -> int:
    """So that a long horizon does not fill the memory."""
    return min(_MOST_ORIGINS, 100 * _MOST_ORIGINS // horizon)


def split_forward(origins: Rows, horizon: int) -> tuple[Rows, Rows]:
    """Origins to learn from, and later ones to judge by. No row is forecast from both."""
    later = origins[int(len(origins) * (1 - _HELD_BACK)) :]
    return origins[origins + horizon <= later[0]], later


def find_season(column: Floats) -> int:
    """The lag at which changes repeat best, after they have first turned against themselves."""
    filled = held(column[-20 * WINDOW :])
    filled = filled[np.isfinite(filled)]
    changes = filled[3:] - filled[:-3]
    longest = min(WINDOW - 1, len(changes) // 3)
    if longest < 6 or not np.ptp(changes):
        return 0
    correlation = autocorrelation(changes)[: longest + 1]
    turned = int((correlation < 0).argmax())
    season = turned + int(correlation[turned:].argmax())
    return season if correlation[season] > max(_LEAST_SEASONAL_CORRELATION, 5 / np.sqrt(len(changes))) else 0


def fit_linear(column: Floats, origins: Rows, horizon: int, season: int | None = None) -> Linear:
    """Ridge regression of the change from the last value, so that with little to go on it repeats that value."""
    season = find_season(column) if season is None else season
    windows = windows_before(column, origins)
    changes = outcomes(column, origins, horizon) - windows[:, -1:]
    scale = scales(windows)
    scale = scale + (scale.mean() if len(scale) else 0)
    features = _features(windows, horizon, season) / scale * np.isfinite(changes).T[:, :, None]
    gram = features.transpose(0, 2, 1) @ features + _RIDGE * np.eye(features.shape[2])
    aims = features.transpose(0, 2, 1) @ np.nan_to_num(changes / scale).T[:, :, None]
    return Linear(season=season, weights=np.linalg.solve(gram, aims)[:, :, 0].round(4).tolist())


def _features(windows: Floats, horizon: int, season: int) -> Floats:
    """By step ahead, window and feature."""
    past = windows[:, ::-1] - windows[:, -1:]
    means = np.add.reduceat(past, _LAGS[:-1], axis=1) / [far - near for near, far in pairwise(_LAGS)]
    features = np.broadcast_to(means, (horizon, *means.shape))
    if not season:
        return features
    seasons = windows[:, WINDOW % season :].reshape(len(windows), WINDOW // season, season)
    shapes = seasons - seasons.mean(axis=2, keepdims=True)
    ahead = np.arange(horizon) % season
    extra = [
        part
        for shape in (shapes.mean(axis=1), shapes[:, -3:].mean(axis=1))
        for part in (shape[:, ahead], shape[:, [-1] * horizon])
    ]
    return np.concatenate([features, np.stack(extra).transpose(2, 1, 0)], axis=2)
