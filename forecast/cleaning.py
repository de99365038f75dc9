"""Values that no sensor measured."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecast.arrays import Flags, Floats

# What controllers and loggers write for "no value".
_SENTINELS = (-999999, -99999, -32768, -32767, -9999, -999.9, -999, 9999, 32767, 65535, 99999, 999999, 2**32 - 1)
_LARGEST = 1e15
_SPIKE = 12  # times the usual change between two readings
_RECENT = 50
_BURST = 3


def is_reading(values: Floats) -> Flags:
    return (np.abs(values) < _LARGEST) & ~np.isin(values, _SENTINELS)


def without_spikes(column: Floats) -> Floats:
    """A sudden jump is believed from its second reading on, so the latest row is judged like any other."""
    rows = np.flatnonzero(np.isfinite(column))
    changes = np.abs(np.diff(column[rows]))
    totals = np.concatenate([[0.0], np.cumsum(changes)])
    before = np.arange(len(changes))
    counted = np.minimum(before, _RECENT)
    usual = (totals[before] - totals[before - counted]) / np.maximum(counted, 1)
    jumps = (changes > _SPIKE * usual) & (before >= 5)
    first_jumps = jumps & ~np.concatenate([[False], jumps[:-1]])
    cleaned = column.copy()
    cleaned[rows[1:][first_jumps]] = np.nan
    return cleaned


def without_bursts(column: Floats) -> Floats:
    """Without wild runs of up to three readings that have ended. This does look at the readings after each."""
    rows = np.flatnonzero(np.isfinite(column))
    if len(rows) <= 2 * _BURST:
        return column
    values = column[rows]
    padded = np.concatenate([values[_BURST:0:-1], values, values[-1:].repeat(_BURST)])
    middles = np.sort(sliding_window_view(padded, 2 * _BURST + 1))[:, _BURST]
    changes = np.sort(np.abs(np.diff(values)))
    wild = np.abs(values - middles) > _SPIKE * np.maximum(changes[3 * len(changes) // 4], 0.005 * np.abs(middles))
    cleaned = column.copy()
    cleaned[rows[wild]] = np.nan
    return cleaned
