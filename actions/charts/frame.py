"""What history charts share: a title with the period and filters under it, and colours."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from actions.charts.figure import new_figure

COLOURS = ("#7fb0d8", "#e69f00", "#009e73", "#cc79a7")  # told apart with any colour blindness
INK = "#1b5583"


def framed(title: str, subtitle: str, height: float = 4.0) -> tuple[Figure, Axes]:
    figure = new_figure(height)
    figure.suptitle(title + "\n", x=0.02, ha="left", fontsize=13)
    figure.text(0.02, 1 - 0.44 / height, subtitle, fontsize=9, color="dimgrey")
    return figure, figure.add_subplot()


def short_number(value: float, _: object = None) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.2f}".rstrip("0").rstrip(".")
