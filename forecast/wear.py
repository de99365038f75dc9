"""How near an asset is to failing, judged from how its kind read before known failures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from forecast.arrays import Floats, held
from forecast.baseline import NOTICE
from forecast.series import Series

_WIDTHS = (10, 30, 60)
LEAST_ROWS = _WIDTHS[1]


class Wear(NamedTuple):
    channel: str  # the one that shows it best
    rising: bool
    strength: float  # 1 where a warning is due
    steps_left: float


class WearModel(BaseModel, frozen=True):
    """Its score is 1 at a failure, and falls by a factor of e for every NOTICE steps before one."""

    step: float
    channels: list[str]
    weights: list[float]
    intercept: float
    threshold: float
    lead: str
    rising: bool

    def judge(self, series: Series) -> Wear | None:
        """None unless the series has all of its channels, read lately."""
        if series.step != self.step or not set(self.channels) <= set(series.channels):
            return None
        recent = series.tail(_WIDTHS[-1])
        score = float(wear_features(recent, self.channels)[-1] @ self.weights + self.intercept)
        if not np.isfinite(score):
            return None
        return Wear(self.lead, self.rising, score / self.threshold, -NOTICE * float(np.log(np.clip(score, 1e-3, 1))))


def wear_features(series: Series, channels: Sequence[str]) -> Floats:
    """Each channel's mean over each width, up to each row. NaN until LEAST_ROWS have been read."""
    values = np.column_stack([held(series.column(channel)) for channel in channels])
    start = np.zeros((1, len(channels)))
    totals = np.vstack([start, np.nancumsum(values, axis=0)])
    counts = np.vstack([start, np.isfinite(values).cumsum(axis=0)])
    means = []
    for width in _WIDTHS:
        firsts = np.maximum(np.arange(1, len(values) + 1) - width, 0)
        means.append((totals[1:] - totals[firsts]) / np.maximum(counts[1:] - counts[firsts], 1))
    return np.where(counts[1:].min(axis=1, keepdims=True) >= LEAST_ROWS, np.hstack(means), np.nan)
