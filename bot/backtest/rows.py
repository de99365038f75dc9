"""The column that a backtest forecasts, row by row as the file has it, with the asset's other channels beside it."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from bot.readings.files import Channels
from forecast.arrays import Floats
from forecast.series import Series
from nlu_models.errors import UserError

_MOST_LATE = 0.05  # the share of rows out of order beyond which the file is not in time order


class FileRows(NamedTuple):
    series: Series  # its times are row numbers
    times: Floats
    sorted: bool  # the file was not in time order, so rows count from the oldest


def choose(what: str, given: str | None, names: Collection[str]) -> str:
    """The name as the file spells it. Without one, the only one there is."""
    found = [name for name in names if given is None or name.casefold() == given.strip().casefold()]
    if given and given in names:
        return given
    if len(found) == 1:
        return found[0]
    problem = f'There is no {what} "{given}" with readings.' if given else f"Say which {what}."
    raise UserError(f"{problem} Give --{what} one of: {', '.join(list(names)[:30])}.")


def file_rows(channels: Channels, column: str) -> FileRows:
    times = channels[column][0]
    disordered = bool(np.sum(np.diff(times) < 0) > _MOST_LATE * len(times))
    order = np.argsort(times, kind="stable") if disordered else np.arange(len(times))
    values = np.column_stack([_beside(times, *channel)[order] for channel in channels.values()])
    return FileRows(Series(tuple(channels), 0.0, 1.0, values), times[order], disordered)


def _beside(times: Floats, own_times: Floats, values: Floats) -> Floats:
    """In a long file each channel has its own times, and gives its latest reading at each of these."""
    if np.array_equal(times, own_times, equal_nan=True):
        return values
    order = np.argsort(own_times, kind="stable")
    latest = np.searchsorted(own_times[order], times, "right") - 1
    return np.where((latest >= 0) & np.isfinite(times), values[order][latest], np.nan)
