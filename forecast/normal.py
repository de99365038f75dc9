"""What one channel does in healthy running, and how far its readings now depart from that."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import BaseModel

from forecast.arrays import Floats, autocorrelation, spacing
from forecast.windows import HORIZON

SMOOTHING = 20  # readings that make one level

# A level may stray by this many deviations of the readings, plus this many of the levels.
_OF_READINGS = 1.6
_OF_LEVELS = 1.7
_FEW_SWINGS = 9  # with fewer independent stretches than this, a slow channel has not yet shown its range
_FEW_READINGS = 70  # at which tolerances are doubled, as so short a stretch cannot show how slow a channel is
_MOST_CAUTION = 10
_ACCURACY = 0.0225  # a move of less than this share of the value means little, unless it is _PLAIN deviations
_PLAIN = 20
_MARGIN = 3  # deviations from the tolerance to a limit
_SUDDEN = 2.0  # times the fastest healthy move over one horizon
_FLAT = 0.95  # the share of readings with one value that makes a setting or a switch of a channel
_FLAT_TOLERANCE = 0.1


class Normal(BaseModel, frozen=True):
    centre: float
    spread: float
    tolerance: float  # of the level, about the centre
    fastest: float  # the move of the level over one horizon that counts as sudden
    low: float  # the learned limits, for single readings and for forecasts
    high: float
    lively: bool  # it seldom repeats a value, so a run of one value is a stuck sensor


class Departure(NamedTuple):
    strength: float  # 1 at the tolerance, and negative below the expected level
    expected: float


def learn_normal(column: Floats) -> Normal | None:
    """None for a channel that has only ever read zero, which gives no idea of what is much."""
    values = column[np.isfinite(column)]
    centre, spread = float(values.mean()), float(values.std())
    levels = _levels(values)
    if np.mean(values == np.median(values)) >= _FLAT:
        tolerance = fastest = max(_FLAT_TOLERANCE * abs(centre), 1.5 * float(np.ptp(values)))
    else:
        means = sliding_window_view(values, SMOOTHING).mean(axis=1)
        caution = min(1 + (_FEW_SWINGS / _independent_readings(means, spread)) ** 4, _MOST_CAUTION)
        least = max(min(_ACCURACY * abs(centre), _PLAIN * spread), _OF_READINGS * spread)
        seen = float(np.quantile(np.abs(levels - centre), 0.999))
        tolerance = max(caution * (_OF_READINGS * spread + _OF_LEVELS * float(means.std())), least, 1.1 * seen)
        fastest = max(_SUDDEN * float(np.abs(levels[HORIZON:] - levels[:-HORIZON]).max()), least)
        doubt = 1 + (_FEW_READINGS / len(values)) ** 3
        tolerance, fastest = doubt * tolerance, doubt * fastest
    if not tolerance:
        return None
    lowest, highest = np.quantile(values, [0.001, 0.999])
    return Normal(
        centre=centre,
        spread=max(spread, 0.01 * abs(centre)),
        tolerance=tolerance,
        fastest=fastest,
        low=min(centre - tolerance - _MARGIN * spread, float(lowest) - spread),
        high=max(centre + tolerance + _MARGIN * spread, float(highest) + spread),
        lively=bool(np.mean(np.diff(values) == 0) < 0.1),
    )


def departure(column: Floats, normal: Normal) -> Departure:
    """From the forecast for the long run, which is the centre, or from the level of one horizon ago."""
    rows = np.flatnonzero(np.isfinite(column))
    if normal.lively:
        rows = rows[np.diff(column[rows], prepend=np.nan) != 0]
    if len(rows) < SMOOTHING:
        return Departure(0.0, normal.centre)
    rows = rows[-SMOOTHING - HORIZON :]
    levels = _levels(column[rows])
    away, moved = float(levels[-1] - normal.centre), float(levels[-1] - levels[0])
    slow = Departure(away / normal.tolerance, normal.centre)
    # A move across a gap is not sudden, and a move back to the centre is a recovery.
    if moved * away <= 0 or np.ptp(rows) > 2 * len(rows) * spacing(column):
        return slow
    sudden = Departure(min(moved, away, key=abs) / normal.fastest, float(levels[0]))
    return max(slow, sudden, key=lambda each: abs(each.strength))


def without_past_faults(windows: Floats, normal: Normal | None) -> Floats:
    """A model of healthy running would forecast the return of a fault that has passed, so it is not shown one."""
    if normal is None:
        return windows
    faulty = (windows < normal.low) | (windows > normal.high)
    recovered = np.abs(windows[:, -1:] - normal.centre) < normal.tolerance
    return np.where(faulty & recovered, normal.centre, windows)


def _levels(values: Floats) -> Floats:
    """Means of the middle half, which a few wild readings do not move."""
    quarter = SMOOTHING // 4
    return np.asarray(np.sort(sliding_window_view(values, SMOOTHING))[:, quarter:-quarter].mean(axis=1))


def _independent_readings(means: Floats, spread: float) -> float:
    """As many independent readings would pin the centre down as well as these, which lean on each other."""
    if means.std() < 1e-6 * spread:
        return len(means)
    correlation = autocorrelation(means)
    length = 2 * correlation[: int((correlation < 0).argmax())].sum() - 1
    return float(len(means) / length * (spread / means.std()) ** 2)
