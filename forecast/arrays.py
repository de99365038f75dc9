"""Working along one channel."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]


def latest_row(flags: Flags) -> Rows:
    """For each row, the latest at or before it that is flagged; -1 before the first."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags), dtype=np.intp), -1))


def held(column: Floats) -> Floats:
    """With each gap filled by the reading before it."""
    return column[np.maximum(latest_row(np.isfinite(column)), 0)]


def spacing(column: Floats) -> float:
    """The usual number of rows from one reading to the next."""
    gaps = np.sort(np.diff(np.flatnonzero(np.isfinite(column))))
    return float(gaps[len(gaps) // 2]) if len(gaps) else 1.0


def estimate_noise(values: Floats) -> float:
    """Return the median absolute difference between consecutive values, which is about one standard deviation."""
    return float(np.median(np.abs(np.diff(values)))) if len(values) > 1 else 0.0


def trailing(column: Floats, width: int) -> Floats:
    """A view of the `width` rows that end at each row, with NaN before the first."""
    return sliding_window_view(np.concatenate([np.full(width, np.nan), column]), width)[1:]


def evenly(rows: Rows, most: int) -> Rows:
    """At most so many, spread over them all."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]


def rmse(errors: Floats) -> float:
    """Of those that are known."""
    known = errors[np.isfinite(errors)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else 0.0


def autocorrelation(values: Floats) -> Floats:
    """By lag, of values that vary."""
    sums = np.fft.irfft(np.abs(np.fft.rfft(values - values.mean(), 2 * len(values))) ** 2)
    return np.asarray(sums[: len(values)] / sums[0])
