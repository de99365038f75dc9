"""Readings, their forecast with its interval, and the limits."""

import math
from datetime import datetime, timedelta

import numpy as np
from matplotlib import dates

from actions.charts.figure import as_png
from actions.charts.frame import COLOURS, INK, framed

_LIMIT = "#b3261e"


def draw(
    title: str,
    subtitle: str,
    names: dict[str, str],
    start: str,
    step: float,
    history: list[float | None],
    ahead: list[list[float]],
    limits: list[tuple[str, float]],
) -> bytes:
    """Rows follow `start` at `step` seconds. None leaves a gap. A row of `ahead` is its value, low and high."""
    figure, axes = framed(title, subtitle)
    first = datetime.fromisoformat(start)
    times = np.array([first + timedelta(seconds=row * step) for row in range(len(history) + len(ahead))])
    past, coming = times[: len(history)], times[len(history) :]
    readings = [math.nan if value is None else value for value in history]
    axes.plot(past, readings, ".-", color=INK, linewidth=1.2, markersize=2, label=names["history"])
    if ahead:
        values, lows, highs = zip(*ahead, strict=True)
        axes.plot(coming, values, color=COLOURS[1], linewidth=2, label=names["forecast"])
        axes.fill_between(coming, lows, highs, color=COLOURS[1], alpha=0.25, linewidth=0, label=names["interval"])
    for name, value in limits:
        axes.axhline(value, color=_LIMIT, linestyle="--", linewidth=1.2)
        axes.annotate(name, (0.01, value), (0, 3), ("axes fraction", "data"), "offset points", color=_LIMIT, size=9)
    axes.xaxis.set_major_locator(dates.AutoDateLocator(minticks=3, maxticks=7))  # type: ignore[no-untyped-call]
    clock = "%H:%M:%S" if times[-1] - first < timedelta(minutes=15) else "%H:%M"
    axes.xaxis.set_major_formatter(dates.DateFormatter(f"{clock}\n%m-%d"))  # type: ignore[no-untyped-call]
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.margins(x=0.01, y=0.1)
    axes.grid(axis="y", alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    return as_png(figure)
