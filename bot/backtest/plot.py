"""A backtest as a picture: the latest forecasts over the readings and, with known failures, the warnings."""

from datetime import datetime, tzinfo

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num

from actions.charts.figure import as_png, new_figure
from bot.backtest.run import Result
from bot.backtest.warned import Past
from forecast.arrays import Floats

_FORECASTS_SHOWN = 10
_MARKS = {"faultbot": ("v", "tab:red", 0.97), "threshold": ("x", "tab:purple", 0.9)}


def plot(result: Result, zone: tzinfo | None) -> bytes:
    figure = new_figure(6.5 if result.warned else 3.5)
    panels = figure.subplots(2 if result.warned else 1, squeeze=False)[:, 0]
    _forecasts(panels[0], result)
    if result.past:
        _warnings(panels[1], result, result.past, zone)
    for panel in panels:
        panel.legend(fontsize="small", ncols=4, loc="upper center", bbox_to_anchor=(0.5, -0.2), frameon=False)
    return as_png(figure)


def _forecasts(axes: Axes, result: Result) -> None:
    rolled = result.rolled
    horizon = rolled.values.shape[1]
    shown = np.arange(len(rolled.origins) - 1, -1, -horizon)[: max(_FORECASTS_SHOWN, 100 // horizon)][::-1]
    rows = (rolled.origins[shown, None] + np.arange(horizon)).ravel()
    values, halves = rolled.values[shown].ravel(), rolled.halves[shown].ravel()
    axes.plot(rows, result.rows.series.column(result.column)[rows], color="0.25", linewidth=0.8, label="readings")
    axes.plot(rows, values, color="tab:blue", label=f"{rolled.method}, from every {horizon} rows")
    axes.fill_between(rows, values - halves, values + halves, color="tab:blue", alpha=0.15, label="90% interval")
    axes.set(title=f"{result.asset}: {result.column}", xlabel="row")


def _warnings(axes: Axes, result: Result, past: Past, zone: tzinfo | None) -> None:
    def placed(times: Floats | list[float]) -> Floats:
        epoch = date2num(datetime.fromtimestamp(0, zone))  # type: ignore[no-untyped-call]
        return np.asarray(epoch + np.array(times) / 86_400 if result.file.dated else times)

    series = past.series
    read = np.isfinite(column := series.column(result.column))
    axes.plot(placed(series.times[read]), column[read], color="0.25", linewidth=0.5)
    axes.set_xlim(*placed([series.start, series.end]))
    axes.axvspan(*placed([series.start, past.start]), color="0.92", label="not tested")
    for at, period in enumerate(past.failures):
        axes.axvspan(*placed(list(period)), color="tab:orange", alpha=0.25, label=None if at else "failure")
    for name, alarms in result.warned.alarms[result.asset].items() if result.warned else ():
        marker, colour, height = _MARKS[name]
        opened = placed([alarm.opened for alarm in alarms])
        axes.plot(
            opened, [height] * len(opened), marker, color=colour, label=name, transform=axes.get_xaxis_transform()
        )
    if result.file.dated:
        locator = AutoDateLocator(zone)  # type: ignore[no-untyped-call]
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator, zone))  # type: ignore[no-untyped-call]
