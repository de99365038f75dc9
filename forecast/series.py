"""An asset's readings on one regular grid. Times are seconds since 1970."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from forecast.arrays import Flags, Floats
from forecast.cleaning import is_reading, without_spikes

# The times and the values of each channel, in any order.
Readings = Mapping[str, tuple[ArrayLike, ArrayLike]]
Period = tuple[float, float]

MOST_ROWS = 1_000_000  # so that one stray timestamp cannot fill the memory

_LONE_READING_STEP = 60.0
_ROUND_STEPS = np.array(
    [1, 2, 5, 10, 15, 20, 30, 60, 120, 300, 600, 900, 1200, 1800, 3600, 7200, 14400, 21600, 28800, 43200, 86400]
)


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    channels: tuple[str, ...]
    start: float
    step: float
    values: Floats  # a row a step and a column a channel; NaN where nothing valid was read

    def __len__(self) -> int:
        return len(self.values)

    @property
    def end(self) -> float:
        """The time of the last row."""
        return self.start + (len(self) - 1) * self.step

    @property
    def times(self) -> Floats:
        return self.start + np.arange(len(self), dtype=np.float64) * self.step

    def column(self, channel: str) -> Floats:
        return self.values[:, self.channels.index(channel)]

    def rows(self, first: int, stop: int) -> Self:
        first = max(first, 0)
        return replace(self, start=self.start + first * self.step, values=self.values[first:stop])

    def tail(self, rows: int) -> Self:
        return self.rows(len(self) - rows, len(self))

    def during(self, periods: Sequence[Period]) -> Flags:
        inside, times = np.zeros(len(self), dtype=bool), self.times
        for first, last in periods:
            inside[np.searchsorted(times, first) : np.searchsorted(times, last, "right")] = True
        return inside


def regularise(readings: Readings, step: float | None = None) -> Series:
    """The grid ends at the latest valid reading. Readings that share a row give their median."""
    valid = {channel: _valid(*readings[channel]) for channel in sorted(readings)}
    heard = [times for times, _ in valid.values() if len(times)]
    step = step or _usual_step(heard)
    if not heard:
        return Series(tuple(valid), 0.0, step, np.empty((0, len(valid))))
    end = max(float(times[-1]) for times in heard)
    ages = [np.rint((end - times) / step) for times, _ in valid.values()]
    count = 1 + int(max(age[age < MOST_ROWS].max(initial=0) for age in ages))
    columns = [
        without_spikes(_medians((count - 1 - age[age < count]).astype(np.intp), values[age < count], count))
        for age, (_, values) in zip(ages, valid.values(), strict=True)
    ]
    return Series(tuple(valid), end - (count - 1) * step, step, np.column_stack(columns))


def _valid(raw_times: ArrayLike, raw_values: ArrayLike) -> tuple[Floats, Floats]:
    times, values = np.asarray(raw_times, dtype=np.float64), np.asarray(raw_values, dtype=np.float64)
    kept = np.flatnonzero(np.isfinite(times) & is_reading(values))
    kept = kept[np.argsort(times[kept], kind="stable")]
    return times[kept], values[kept]


def _usual_step(channels: list[Floats]) -> float:
    """The middle channel's spacing, rounded so that jitter gives the same step each time."""
    gaps = [np.diff(np.unique(times)) for times in channels]
    spacings = sorted(float(np.median(gap)) for gap in gaps if len(gap))
    if not spacings:
        return _LONE_READING_STEP
    spacing = max(spacings[(len(spacings) - 1) // 2], 1.0)
    nearest = float(_ROUND_STEPS[np.abs(np.log(_ROUND_STEPS / spacing)).argmin()])
    return nearest if abs(nearest - spacing) < 0.15 * spacing else float(round(spacing))


def _medians(rows: np.ndarray, values: Floats, count: int) -> Floats:
    ordered = values[np.lexsort((values, rows))]
    filled, firsts, sizes = np.unique(rows, return_index=True, return_counts=True)
    column = np.full(count, np.nan)
    column[filled] = (ordered[firsts + (sizes - 1) // 2] + ordered[firsts + sizes // 2]) / 2
    return column
