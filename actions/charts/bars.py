"""Horizontal bars, which leave room for long names."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from actions.charts.figure import as_png
from actions.charts.frame import COLOURS, framed, short_number


def draw(title: str, subtitle: str, axis: str, labels: list[str], series: list[tuple[str, list[float]]]) -> bytes:
    figure, axes = framed(title, subtitle, height_for(len(labels) * len(series)))
    add_bars(axes, axis, labels, series)
    if len(series) > 1:
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return as_png(figure)


def height_for(bars: int) -> float:
    return min(1.8 + 0.28 * bars, 12)


def add_bars(axes: Axes, axis: str, labels: list[str], series: Sequence[tuple[str, list[float]]]) -> None:
    width = 0.75 / len(series)
    for place, (name, values) in enumerate(series):
        rows = [row + width * (place - (len(series) - 1) / 2) for row in range(len(labels))]
        bars = axes.barh(rows, values, width, label=name, color=COLOURS[place % len(COLOURS)])
        axes.bar_label(bars, [short_number(value) for value in values], padding=3, fontsize=9)
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    axes.margins(x=0.15, y=0.03)
    axes.set_xlabel(axis)
    axes.tick_params(axis="y", length=0)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
