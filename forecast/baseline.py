"""What is learned from an asset's healthy running, without any training run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import BaseModel

from forecast.arrays import Flags
from forecast.cleaning import without_bursts
from forecast.normal import Normal, learn_normal
from forecast.series import Period, Series
from forecast.simple import SimpleModel, fit_simple
from forecast.stops import stopped, while_running, working_levels
from forecast.trend import usual_rises
from forecast.windows import HORIZON

LEAST_READINGS = 60
NOTICE = 60  # the steps before a failure in which a warning is wanted, and running is not taken for healthy


class ChannelBaseline(BaseModel, frozen=True):
    normal: Normal | None
    rises: dict[int, float]
    simple: SimpleModel | None


class Baseline(BaseModel, frozen=True):
    step: float
    rows: int  # of healthy running
    levels: dict[str, float]  # by which a stop is told
    channels: dict[str, ChannelBaseline]


def learn_baseline(series: Series, unhealthy: Sequence[Period] = (), failures: Sequence[float] = ()) -> Baseline | None:
    """None until a channel has LEAST_READINGS. Stops, the periods and the run-up to each failure are left out."""
    levels = working_levels(series)
    running, _ = _running(series, levels, {})
    left_out = series.during([*unhealthy, *((time - NOTICE * series.step, time) for time in failures)])
    healthy = np.where(left_out[:, None], np.nan, running.values)
    channels = {
        channel: ChannelBaseline(
            normal=learn_normal(column), rises=usual_rises(column), simple=fit_simple(column, HORIZON)
        )
        for channel, column in zip(series.channels, healthy.T, strict=True)
        if np.isfinite(column).sum() >= LEAST_READINGS
    }
    rows = int(np.isfinite(healthy).any(axis=1).sum())
    return Baseline(step=series.step, rows=rows, levels=levels, channels=channels) if channels else None


def running_part(series: Series, baseline: Baseline | None) -> tuple[Series, Flags]:
    """The series without its stops, warm-ups and bursts of wild values, and the rows in which the machine was off."""
    if baseline is None:
        return _running(series, working_levels(series), {})
    if baseline.step != series.step:
        raise ValueError(f"The baseline has steps of {baseline.step} s and the series of {series.step} s.")
    usual = {name: own.normal.centre - own.normal.spread for name, own in baseline.channels.items() if own.normal}
    return _running(series, baseline.levels, usual)


def _running(series: Series, levels: dict[str, float], usual: dict[str, float]) -> tuple[Series, Flags]:
    if not series.values.size:
        return series, np.zeros(len(series), dtype=bool)
    off = stopped(series, levels)
    columns = []
    for channel, column in zip(series.channels, series.values.T, strict=True):
        level = usual.get(channel)
        if level is None:
            working = column[np.isfinite(column) & ~off]
            level = float(np.quantile(working, 0.4)) if off.any() and len(working) else -np.inf
        columns.append(without_bursts(while_running(column, off, level)))
    return replace(series, values=np.column_stack(columns)), off
