"""A steady drift, which a model of healthy running has never seen and so would not carry on."""

from collections.abc import Mapping

import numpy as np

from forecast.arrays import Floats, evenly, held, trailing

_WIDTHS = (24, 48, 96, 192, 336)
_BEYOND_USUAL = 2.0
_BEYOND_NOISE = 4.0
_STRAY = 1.0
_EVENNESS = 0.4  # the least share of its even part of the rise that each quarter must add


def usual_rises(column: Floats) -> dict[int, float]:
    """The most that healthy running rose or fell over each width."""
    rises: dict[int, float] = {}
    for width in _WIDTHS:
        rows = evenly(np.flatnonzero(np.isfinite(column))[width - 1 :], 2000)
        if len(rows) >= width:
            rises[width] = float(np.quantile(np.abs(_slopes(trailing(held(column), width)[rows])), 0.995) * width)
        elif rises:  # too long to have been seen: the fastest shorter one, kept up throughout
            rises[width] = rises[max(rises)] * width / max(rises)
    return rises


def drift(column: Floats, usual: Mapping[int, float] | None, least_steps: int) -> tuple[Floats, Floats] | None:
    """The line carried on for as long as it has held, and its 90% half-widths. None unless the channel is drifting."""
    filled = held(column)
    for width in reversed(_WIDTHS):
        if width > len(column) or (usual is not None and width not in usual):
            continue
        recent = filled[-width:]
        slope = float(_slopes(recent))
        if not abs(slope) * width > _BEYOND_USUAL * (usual[width] if usual else 0):
            continue
        offsets = np.arange(width) - (width - 1) / 2
        noise = float(np.std(recent - slope * offsets))
        quarters = np.diff(np.median(recent.reshape(4, -1), axis=1)) / (slope * width / 4)
        # A line that the latest readings have left is one that has quickened, eased or ended.
        strayed = abs(np.median((recent - recent.mean() - slope * offsets)[-width // 8 :])) > _STRAY * noise
        if abs(slope) * width > _BEYOND_NOISE * noise and quarters.min() > _EVENNESS and not strayed:
            ahead = np.arange(1, max(width, least_steps) + 1)
            # A drift may quicken or ease, which the scatter about the line does not show.
            half = 1.645 * np.hypot(noise * (1 + 2 * ahead / width), 0.25 * slope * ahead)
            return recent.mean() + slope * (offsets[-1] + ahead), half
    return None


def _slopes(windows: Floats) -> Floats:
    offsets = np.arange(windows.shape[-1]) - (windows.shape[-1] - 1) / 2
    return np.asarray((windows - windows[..., -1:]) @ offsets / (offsets @ offsets))
