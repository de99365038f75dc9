"""The stretch of readings that a forecast is made from, and the readings that it is judged by."""

from typing import Self

import numpy as np
from pydantic import BaseModel

from forecast.arrays import Floats, Rows, held

HORIZON = 24
WINDOW = 336
COVERAGE = 0.9
LEAST_WINDOW = 8  # rows before the first origin that is learned from

_UNMEASURED = 3.0
_SCALE_LAGS = (6, HORIZON)
_STEADYING = 0.2  # of the typical scale, since errors shrink less than the scale does in a quiet spell


def windows_before(column: Floats, origins: Rows) -> Floats:
    """The WINDOW rows before each origin, without gaps. The first reading stands in for all before it."""
    first = int(np.isfinite(column).argmax())
    rows = origins[:, None] + np.arange(-WINDOW, 0)
    return np.asarray(held(column)[np.maximum(rows, np.minimum(first, np.maximum(origins[:, None] - 1, 0)))])


def outcomes(column: Floats, origins: Rows, horizon: int) -> Floats:
    """The readings from each origin on; NaN where there is none."""
    return np.asarray(np.concatenate([column, np.full(horizon, np.nan)])[origins[:, None] + np.arange(horizon)])


def usable_origins(column: Floats, horizon: int) -> Rows:
    """Those with a reading just before them, and a whole horizon after them that is not empty."""
    seen = np.concatenate([[0], np.cumsum(np.isfinite(column))])
    origins = np.arange(1, len(column) - horizon + 1)
    fresh = np.isfinite(column[origins - 1])
    return origins[fresh & (seen[origins] >= LEAST_WINDOW) & (seen[origins + horizon] > seen[origins])]


def scales(windows: Floats) -> Floats:
    """How much each window moves, as a column. Errors are in proportion to it, so they can be compared."""
    padding = (windows != windows[:, :1]).argmax(axis=1)
    total = np.zeros(len(windows))
    for lag in _SCALE_LAGS:
        moves = np.abs(windows[:, lag:] - windows[:, :-lag])
        total += moves.sum(axis=1) / np.maximum(WINDOW - np.maximum(padding, lag), lag)
        total += moves[:, -2 * HORIZON :].mean(axis=1)
    return np.asarray(total / (2 * len(_SCALE_LAGS)) + 1e-9 * np.abs(windows[:, -1]) + 1e-12)[:, None]


class Interval(BaseModel, frozen=True):
    """For each step ahead, the half-width in scales that held COVERAGE of the errors on rows not learned from."""

    widths: list[float]
    floor: float

    @classmethod
    def of(cls, errors: Floats, scale: Floats) -> Self:
        floor = _STEADYING * float(scale.mean())
        steps = [step[np.isfinite(step)] for step in (np.abs(errors) / (scale + floor)).T]
        widths = [round(float(np.quantile(step, COVERAGE)), 4) if len(step) else _UNMEASURED for step in steps]
        return cls(widths=widths, floor=floor)

    def halves(self, scale: Floats) -> Floats:
        return np.asarray((scale + self.floor) * self.widths)


def unmeasured(horizon: int) -> Interval:
    """Wide enough for a random walk."""
    return Interval(
        widths=(_UNMEASURED * np.sqrt(np.maximum(np.arange(1, horizon + 1) / HORIZON, 1))).tolist(), floor=0
    )
