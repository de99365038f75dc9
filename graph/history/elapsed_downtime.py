"""Downtime by the time at which it elapsed, for availability. Other figures go by the date of its case."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf

from graph.store.figure_columns import to_epoch_seconds
from graph.store.figures import DowntimeInterval, Tally
from nlu_models.values.periods.calendar import Period

_SECONDS_PER_HOUR = 3600


def reassign_downtime(
    tallies: Mapping[str, Tally], intervals: Sequence[DowntimeInterval], windows: Sequence[tuple[str, Period]]
) -> dict[str, Tally]:
    """Return `tallies` with the `downtime` and `overlap` that fell within `windows`.

    `tallies` are of the cases dated in `windows`, which are ordered and disjoint. `intervals` include every case that
    overlaps another or crosses the edge of a window. An hour is counted under its window's label, or if that is empty,
    under its interval's key.
    """
    bounds = [(label, to_epoch_seconds(period.start), to_epoch_seconds(period.end)) for label, period in windows]
    window_ends = [end for _, _, end in bounds]
    iso_starts, iso_ends = ([getattr(period, edge).isoformat() for _, period in windows] for edge in ("start", "end"))
    names: dict[str, str] = {}
    downtime, overlap = defaultdict[str, float](float), defaultdict[str, float](float)
    for interval, down_until in _pair_with_down_until(intervals):
        if (index := bisect_right(iso_ends, interval.date)) < len(windows) and iso_starts[index] <= interval.date:
            downtime[windows[index][0] or interval.key] -= interval.hours  # as its tally counted it
        end = interval.start + interval.hours * _SECONDS_PER_HOUR
        for index in range(bisect_right(window_ends, interval.start), len(bounds)):
            label, window_start, window_end = bounds[index]
            if window_start >= end:
                break
            key, first, last = label or interval.key, max(interval.start, window_start), min(end, window_end)
            names[key] = label or max(interval.name, names.get(key, ""))
            downtime[key] += (last - first) / _SECONDS_PER_HOUR
            overlap[key] += max(0, min(last, down_until) - first) / _SECONDS_PER_HOUR
    groups = {key: Tally(key, name) for key, name in names.items()} | dict(tallies)
    return {
        key: tally._replace(downtime=max(0, tally.downtime + downtime[key]), overlap=overlap[key])
        for key, tally in groups.items()
    }


def _pair_with_down_until(intervals: Iterable[DowntimeInterval]) -> Iterator[tuple[DowntimeInterval, float]]:
    """Yield each interval with the latest end of the earlier intervals of its group and asset."""
    ends: dict[tuple[str, str], float] = {}
    for interval in sorted(intervals, key=lambda interval: (interval.start, -interval.hours)):
        down_until = ends.get((interval.key, interval.asset_key), -inf)
        may_be_apart = interval.is_date_only and down_until < interval.start + 24 * _SECONDS_PER_HOUR
        yield interval, -inf if may_be_apart else down_until
        if interval.asset_key:
            end = interval.start + interval.hours * _SECONDS_PER_HOUR
            ends[interval.key, interval.asset_key] = max(down_until, end)
