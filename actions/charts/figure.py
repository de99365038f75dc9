"""A blank chart that can show Chinese, and shows users' text as it is."""

from functools import cache
from io import BytesIO

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from noto_cjk_sans_otc import FONT_PATH


def new_figure(height: float = 4.0) -> Figure:
    _set_up()
    return Figure(figsize=(7, height), dpi=130, layout="constrained")


def as_png(figure: Figure) -> bytes:
    file = BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


@cache
def _set_up() -> None:
    font_manager.fontManager.addfont(str(FONT_PATH))
    matplotlib.rcParams.update(
        {
            "font.family": ["Noto Sans CJK SC", "DejaVu Sans"],
            "text.parse_math": False,  # or "$5 to $6" is read as a formula
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )
