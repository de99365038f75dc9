"""Past readings fed to the warning lifecycle one after another, and to a plain threshold."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from forecast.arrays import Flags, Floats, Rows
from forecast.baseline import Baseline
from forecast.forecasting import HISTORY, Forecaster
from forecast.series import Series
from forecast.warnings.findings import assess
from forecast.warnings.lifecycle import CALM, PERSIST, step
from forecast.warnings.state import AssetState, Change, Limits

_DEVIATIONS = 3


class Alarm(NamedTuple):
    opened: float
    cleared: float  # infinite if it never did


def rounds(series: Series, start: float, every: int = 1) -> Rows:
    """The rows from that time on in which something was read."""
    return np.flatnonzero(np.isfinite(series.values).any(axis=1) & (series.times >= start))[::every]


def replay(
    asset: str,
    series: Series,
    rows: Rows,
    baseline: Baseline | None,
    forecaster: Forecaster,
    limits: Mapping[str, Limits],
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Change]:
    state = AssetState(asset=asset)
    for done, row in enumerate(rows.tolist()):
        progress(done / len(rows))
        recent = series.rows(row + 1 - HISTORY, row + 1)
        forecast = forecaster.forecast({asset: recent}, {asset: baseline})[asset]
        state, changes = step(state, assess(recent, forecast, baseline, limits), recent.end)
        yield from changes


def alarms_of(changes: Iterator[Change]) -> list[Alarm]:
    latest = {change.warning.id: change.warning for change in changes if change.warning}
    return [Alarm(each.opened_at, np.inf if each.cleared_at is None else each.cleared_at) for each in latest.values()]


def threshold_alarms(series: Series, learned: Series, start: float, limits: Mapping[str, Limits]) -> list[Alarm]:
    """A present reading beyond the user's limit, or three deviations from the mean of the learned rows."""
    rows = rounds(series, start)
    beyond = np.zeros(len(rows), dtype=bool)
    for channel, column in zip(series.channels, series.values.T, strict=True):
        usual = learned.column(channel)[np.isfinite(learned.column(channel))]
        centre, reach = (usual.mean(), _DEVIATIONS * usual.std()) if len(usual) else (0.0, np.inf)
        own = limits.get(channel, Limits())
        reach += 1e-9 * abs(centre)  # the mean of one repeated value may miss it by a rounding error
        beyond |= column[rows] < (centre - reach if own.low is None else own.low)
        beyond |= column[rows] > (centre + reach if own.high is None else own.high)
    return persistent(series.times[rows], beyond)


def persistent(times: Floats, beyond: Flags) -> list[Alarm]:
    """A threshold persists and clears by the same counts as a warning, or the comparison would be unfair to it."""
    alarms: list[Alarm] = []
    run, before = 0, False
    for time, now in zip(times.tolist(), beyond.tolist(), strict=True):
        run, before = run + 1 if now == before else 1, now
        is_open = bool(alarms) and alarms[-1].cleared == np.inf
        if now and not is_open and run > PERSIST:
            alarms.append(Alarm(time, np.inf))
        elif is_open and not now and run > CALM:
            alarms[-1] = Alarm(alarms[-1].opened, time)
    return alarms
