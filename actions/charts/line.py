"""A trend."""

import math

from matplotlib.ticker import MaxNLocator

from actions.charts.figure import as_png
from actions.charts.frame import INK, framed, short_number

_MOST_TICKS = 12
_MOST_MARKED = 60


def draw(title: str, subtitle: str, axis: str, labels: list[str], values: list[float | None]) -> bytes:
    """A value of None leaves a gap."""
    figure, axes = framed(title, subtitle)
    points = [math.nan if value is None else value for value in values]
    axes.plot(points, "o-", color=INK, markersize=4 if len(points) <= _MOST_MARKED else 1.5, clip_on=False)
    step = math.ceil(len(labels) / _MOST_TICKS)
    axes.set_xticks(range(0, len(labels), step), labels[::step], rotation=40, ha="right", rotation_mode="anchor")
    axes.set_ylim(bottom=min(0, *(value or 0 for value in values)))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(short_number)
    axes.set_ylabel(axis)
    axes.grid(axis="y", alpha=0.3)
    return as_png(figure)
