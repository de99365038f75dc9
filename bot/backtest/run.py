"""One backtest, from a file to its figures."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bot.backtest.failures import marked_periods, read_failures
from bot.backtest.rolling import Model, Progress, Rolled, can_train, roll
from bot.backtest.rows import FileRows, choose, file_rows
from bot.backtest.warned import Past, Warned, past_of, warn
from bot.readings.files import SensorFile, read_sensor_file
from forecast.arrays import Rows
from forecast.baseline import NOTICE
from forecast.series import Period
from forecast.warnings.state import Limits
from graph.reading.options import ReadOptions
from nlu_models.errors import UserError

_TRAINING_SHARE = 0.6
_MOST_VALUES = 50_000_000


@dataclass(frozen=True, slots=True)
class Plan:
    file: Path
    options: ReadOptions
    column: str | None = None
    asset: str | None = None
    horizon: int = 24
    train_rows: int | None = None
    test_from: int | None = None
    test_to: int | None = None
    model: Model = "auto"
    failures: Path | None = None
    fault_column: str | None = None
    notice: int = NOTICE
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class Result:
    file: SensorFile
    asset: str
    column: str
    train_rows: int
    rows: FileRows
    rolled: Rolled
    past: Past | None = None  # of this asset; with `warned`, only where failures are known
    warned: Warned | None = None


def run_backtest(plan: Plan, progress: Progress) -> Result:
    limits = _limits(plan)
    progress("Reading", 0)
    named = {name: "reading" for name in (plan.column, plan.fault_column) if name}
    read = read_sensor_file(plan.file, replace(plan.options, columns={**named, **plan.options.columns}))
    asset = choose("asset", plan.asset, read.assets)
    marks = plan.fault_column and choose("fault-column", plan.fault_column, read.assets[asset])
    sensors = {name: read.rows[asset][name] for name in read.assets[asset] if name != marks}
    column = choose("column", plan.column, sensors)
    failures = _failures(plan, read, asset, marks)
    rows = file_rows(sensors, column)
    train_rows, origins = _split(plan, len(rows.series))
    rolled = roll(rows.series, column, plan.horizon, train_rows, origins, plan.model, progress)
    result = Result(read, asset, column, train_rows, rows, rolled)
    if failures is None:
        return result
    # The warnings of every asset are tested over the same stretch of time.
    learn_until, start = (float(np.nanmin(rows.times[row:], initial=np.inf)) for row in (train_rows, origins[0]))
    stop = np.inf if plan.test_to is None else np.nanmax(rows.times[: origins[-1] + 1])
    fleet = {
        name: past_of(
            {key: (t[t <= stop], values[t <= stop]) for key, (t, values) in channels.items() if key != marks},
            learn_until,
            start,
            failures.get(name, []),
            plan.notice,
        )
        for name, channels in read.assets.items()
    }
    trained = plan.model in ("auto", "lstm") and can_train()
    return replace(result, past=fleet[asset], warned=warn(fleet, {column: limits}, trained, progress))


def _limits(plan: Plan) -> Limits:
    given = [limit for limit in (plan.low, plan.high) if limit is not None]
    if given and not (plan.failures or plan.fault_column):
        raise UserError("--low and --high are for warnings, which are tested with --failures or --fault-column.")
    if not np.isfinite(given).all() or (np.diff(given) <= 0).any():
        raise UserError("--low and --high must be numbers, with --low the smaller.")
    return Limits(low=plan.low, high=plan.high)


def _split(plan: Plan, count: int) -> tuple[int, Rows]:
    train_rows = plan.train_rows or plan.test_from or int(_TRAINING_SHARE * count)
    first = train_rows if plan.test_from is None else plan.test_from
    last = count - plan.horizon if plan.test_to is None else min(plan.test_to, count - plan.horizon)
    if first < train_rows:
        raise UserError(f"--test-from {first} is among the {train_rows:,} training rows. Give {train_rows} or more.")
    if first > last:
        raise UserError(
            f"No {plan.horizon} steps can be tested from row {first:,}, as the last origin is "
            f"{max(last, 0):,} of {count:,} rows. "
            "Give fewer --train-rows, an earlier --test-from or a shorter --horizon."
        )
    if (last + 1 - first) * plan.horizon > _MOST_VALUES:
        raise UserError(f"That is over the limit of {_MOST_VALUES:,} forecast values. Narrow it with --test-to.")
    return train_rows, np.arange(first, last + 1)


def _failures(plan: Plan, read: SensorFile, asset: str, marks: str | None) -> dict[str, list[Period]] | None:
    if marks and plan.failures:
        raise UserError("Give --failures or --fault-column, not both.")
    if marks:
        return {name: marked_periods(*channels[marks]) for name, channels in read.assets.items() if marks in channels}
    if not plan.failures:
        return None
    listed = read_failures(plan.failures, plan.options, read.dated)
    failures = {name: listed.get(name, []) + (listed.get(None, []) if name == asset else []) for name in read.assets}
    if not any(failures.values()):
        assets = ", ".join(list(read.assets)[:30])
        raise UserError(f"{plan.failures} names none of the assets that have readings: {assets}.")
    return failures
