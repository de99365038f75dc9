"""Telling when a machine is switched off, or still warming up, from its readings."""

import re
from collections.abc import Mapping

import numpy as np

from forecast.arrays import Flags, Floats, held, spacing
from forecast.series import Series

_DRIVE_PATTERN = re.compile(
    r"(?<![a-z])(running|run|on|current|amps?|speed|rpm|power|kw"
    r"|(output|motor|drive|vfd|inverter)[ _](hz|freq(uency)?))(?![a-z])"
    r"|运行|运转|开机|电流|转速|功率|(输出|电机|变频器?)频率",
    re.IGNORECASE,
)
# Names that contain a drive's word but do not fall to zero at a stop: process values, settings, totals and ratios.
_NON_DRIVE_PATTERN = re.compile(
    r"press|flow|level|volt|压|流量|液位"
    r"|(?<![a-z])(set[ _]?point|set(ting)?|sp|ref(erence)?|target|limit|rated|nominal)(?![a-z])|设定|给定|额定|[上下]限"
    r"|(?<![a-z])(hours?|hrs?|time|count(er)?|factor)(?![a-z])|时间|时长|小时|次数|累计|因[数素]",
    re.IGNORECASE,
)
_MACHINE_NAME_PATTERN = re.compile(
    r"compressor|press(?=[ _])|[空液油冲]压[机泵站]?(?=.*(电流|转速|功率|运行))|压缩机", re.IGNORECASE
)
TEMPERATURE_PATTERN = re.compile("temp|therm|温|℃|°", re.IGNORECASE)
_NEAR_ZERO = 0.08  # of the working level
_LEAST_WARM_UP = 5
_MOST_WARM_UP = 240
_PATIENCE = 12  # rows without a new high, after which a channel has stopped climbing
_LONG_GAP = 10  # readings missed


def is_drive_signal(signal: str) -> bool:
    """Return whether `signal` is a current, power, speed or running flag, which is near zero in a stopped machine."""
    quantity = _MACHINE_NAME_PATTERN.sub("", signal)
    return bool(_DRIVE_PATTERN.search(quantity)) and not (
        _NON_DRIVE_PATTERN.search(quantity) or TEMPERATURE_PATTERN.search(quantity)
    )


def working_levels(series: Series) -> dict[str, float]:
    """Of the channels that stay clear of zero while the machine works. One that swings through zero tells nothing."""
    levels = {}
    for channel, column in zip(series.channels, series.values.T, strict=True):
        values = column[np.isfinite(column)]
        if len(values) < 2:
            continue
        low, high = np.quantile(values, [0.02, 0.98])
        near_zero = values < _NEAR_ZERO * high
        if high > 0 and low > -_NEAR_ZERO * high and np.mean(near_zero[1:] != near_zero[:-1]) < 0.1:
            levels[channel] = float(np.median(values[~near_zero]))
    return levels


def stopped(series: Series, levels: Mapping[str, float]) -> Flags:
    """All of its drive's channels are near zero or, if it has none, most channels that are not temperatures."""
    known = [channel for channel in series.channels if channel in levels]
    quick = [channel for channel in known if not TEMPERATURE_PATTERN.search(channel)]
    drives = [channel for channel in quick if is_drive_signal(channel)]
    if not quick:
        return np.asarray(np.all([held(column) == 0 for column in series.values.T], axis=0) & bool(known))
    idle = np.array([np.abs(held(series.column(name))) < _NEAR_ZERO * levels[name] for name in drives or quick])
    return np.asarray(idle.all(axis=0) if drives else idle.mean(axis=0) > 0.5)


def while_running(column: Floats, off: Flags, usual: float) -> Floats:
    """Without the rows of a stop, nor those after it in which the channel is still climbing to its usual level.

    Many machines send nothing while they are off, so a long gap may be a stop too, and so may the time before row 0.
    """
    settling = off.copy()
    for last_off in np.flatnonzero(off[:-1] & ~off[1:]):
        settling[last_off : last_off + 1 + _LEAST_WARM_UP] = True
    running = np.where(settling, np.nan, column)
    rows = np.flatnonzero(np.isfinite(running))
    resumed = np.diff(rows, prepend=-np.inf) > _LONG_GAP * spacing(column)
    resumed[1:] |= np.diff(np.cumsum(off)[rows]) > 0
    for start in rows[resumed]:
        running[start : start + _climb(running[start : start + _MOST_WARM_UP], usual)] = np.nan
    return running


def _climb(column: Floats, usual: float) -> int:
    """For how many rows it keeps rising, short of its usual level."""
    if not column[0] < usual:
        return 0
    highs = np.fmax.accumulate(column)
    rows = np.arange(len(column))
    last_high = np.searchsorted(highs, highs)
    ended = (highs >= usual) | (np.isfinite(column) & (rows - last_high > np.maximum(last_high, _PATIENCE)))
    return int(ended.argmax()) if ended.any() else len(column)
