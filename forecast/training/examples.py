"""Windows and their outcomes, in the form that the network learns from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forecast.arrays import Floats, Rows, evenly
from forecast.lstm import scaled
from forecast.series import Series
from forecast.simple import Linear, fit_linear, most_origins
from forecast.windows import outcomes, scales, usable_origins, windows_before

COMPANIONS = 8  # the channel itself among them


@dataclass(frozen=True, slots=True, eq=False)
class Examples:
    """Of one asset. The arrays go by channel, then by origin."""

    channels: list[str]
    linears: list[Linear]
    typical: list[float]
    companions: Rows  # for each channel, those that move most like it
    recent: NDArray[np.float32]
    linear: NDArray[np.float32]
    truth: NDArray[np.float32]  # NaN where there is nothing to learn
    weight: NDArray[np.float32]  # turns an error in the window's unit into one in the channel's


def make_examples(series: Series, channels: list[str], origins: Rows, horizon: int) -> Examples:
    linears, typical, arrays = [], [], []
    for channel in channels:
        column = series.column(channel)
        usable = usable_origins(column, horizon)
        linears.append(fit_linear(column, evenly(usable, most_origins(horizon)), horizon))
        windows = np.nan_to_num(windows_before(column, origins))
        known = np.isin(origins, usable)
        typical.append(float(scales(windows[known]).mean()) if known.any() else 1.0)
        own = scaled(windows, typical[-1])
        truth = np.where(known[:, None], outcomes(column, origins, horizon), np.nan)
        linear = linears[-1].predict(windows)
        arrays.append(
            (own.recent, (linear - own.last) / own.unit, (truth - own.last) / own.unit, own.unit / typical[-1])
        )
    recent, *others = (np.stack(part).astype(np.float32) for part in zip(*arrays, strict=True))
    return Examples(channels, linears, typical, _companions(recent[:, :, -12].astype(np.float64)), recent, *others)


def _companions(moves: Floats) -> Rows:
    directions = moves / (np.linalg.norm(moves, axis=1, keepdims=True) + 1e-12)
    return np.argsort(-np.abs(directions @ directions.T), axis=1, kind="stable")[:, :COMPANIONS]
