"""Forecasts for many assets at once, each channel by the method that suits it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from forecast.arrays import Floats, spacing
from forecast.baseline import Baseline, ChannelBaseline, running_part
from forecast.lstm import Lstm, Request
from forecast.normal import without_past_faults
from forecast.series import Series
from forecast.trained import Trained
from forecast.trend import drift
from forecast.wear import Wear
from forecast.windows import HORIZON, scales, unmeasured, windows_before

Method = Literal["lstm", "last value", "seasonal", "linear", "trend"]

HISTORY = 768  # the latest rows that forecasts and warnings look at
_STALE = 5  # readings missed


@dataclass(frozen=True, slots=True, eq=False)
class ChannelForecast:
    method: Method
    times: Floats
    values: Floats
    low: Floats  # the 90% interval
    high: Floats


@dataclass(frozen=True, slots=True)
class Forecast:
    channels: dict[str, ChannelForecast]  # without those that are silent, stopped or warming up
    off: bool = False
    wear: Wear | None = None


class Forecaster:
    def __init__(self, folder: Path | Trained | None = None) -> None:
        """`folder` is one that training filled. Without it the simple forecasts serve."""
        trained = Trained.load(folder) if isinstance(folder, Path) else folder or Trained()
        self._card = trained.card
        self._lstm = Lstm(trained.graph) if trained.graph else None

    def forecast(self, assets: Mapping[str, Series], baselines: Mapping[str, Baseline | None]) -> dict[str, Forecast]:
        forecasts = {}
        requests: dict[tuple[str, str], Request] = {}
        for asset, series in assets.items():
            baseline = baselines.get(asset)
            running, off = running_part(series.tail(HISTORY), baseline)
            if off[-1:].any():
                forecasts[asset] = Forecast({}, off=True)
                continue
            columns = {name: column for name in running.channels if _is_fresh(column := running.column(name))}
            own = baseline.channels if baseline else {}
            windows = {name: _window(column, own.get(name)) for name, column in columns.items()}
            channels = {name: _simple(series, columns[name], windows[name], own.get(name)) for name in columns}
            wear = next(filter(None, (model.judge(running) for model in self._card.wear)), None) if channels else None
            forecasts[asset] = Forecast(channels, wear=wear)
            trained = self._card.assets.get(asset)
            weights = trained.channels if trained and trained.step == series.step else {}
            for name, simple in channels.items():
                if name in weights and weights[name].serves and simple.method != "trend":
                    requests[asset, name] = Request(name, weights, windows)
        if self._lstm and requests:
            for (asset, name), ahead in zip(requests, self._lstm.predict(list(requests.values())), strict=True):
                forecasts[asset].channels[name] = _dated("lstm", assets[asset], ahead[0][0], ahead[1][0])
        return forecasts


def _is_fresh(column: Floats) -> bool:
    last = np.flatnonzero(np.isfinite(column))[-1:]
    return bool(len(last) and len(column) - last[0] <= _STALE * spacing(column))


def _window(column: Floats, own: ChannelBaseline | None) -> Floats:
    return without_past_faults(windows_before(column, np.array([len(column)])), own.normal if own else None)


def _simple(series: Series, column: Floats, window: Floats, own: ChannelBaseline | None) -> ChannelForecast:
    if line := drift(column, own.rises if own else None, HORIZON):
        return _dated("trend", series, *line)
    if own and own.simple:
        values, halves = own.simple.predict(own.simple.best, window)
        return _dated(own.simple.best, series, values[0], halves[0])
    return _dated("last value", series, np.full(HORIZON, window[0, -1]), unmeasured(HORIZON).halves(scales(window))[0])


def _dated(method: Method, series: Series, values: Floats, halves: Floats) -> ChannelForecast:
    times = series.end + series.step * np.arange(1, len(values) + 1, dtype=np.float64)
    return ChannelForecast(method, times, values, values - halves, values + halves)
