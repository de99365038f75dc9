"""A ranking, with the share of the whole that its rows add up to."""

from itertools import accumulate

from matplotlib.ticker import PercentFormatter

from actions.charts.bars import add_bars, height_for
from actions.charts.figure import as_png
from actions.charts.frame import COLOURS, framed


def draw(
    title: str, subtitle: str, axis: str, labels: list[str], values: list[float], whole: float, share: str
) -> bytes:
    """`whole` includes the rows that are not drawn."""
    figure, axes = framed(title, subtitle, height_for(len(labels)) + 0.4)
    add_bars(axes, axis, labels, [(axis, values)])
    shares = axes.twiny()
    cumulative = [total / (whole or sum(values)) for total in accumulate(values)]
    shares.plot(cumulative, range(len(values)), "o-", color=COLOURS[1], markersize=4, linewidth=1.2)
    shares.set_xlim(0, 1.03)
    shares.xaxis.set_major_formatter(PercentFormatter(1))
    shares.set_xlabel(share, color="#9a6a00")
    shares.tick_params(colors="#9a6a00")
    shares.spines["bottom"].set_visible(False)
    return as_png(figure)
