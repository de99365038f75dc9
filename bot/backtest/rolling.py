"""Forecasts from every origin of a test period, each made from the rows before it alone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

import numpy as np

from forecast.arrays import Floats, Rows
from forecast.cleaning import without_spikes
from forecast.forecasting import HISTORY, Method
from forecast.lstm import Lstm, Request
from forecast.series import Series
from forecast.simple import fit_simple, most_origins
from forecast.trend import drift, usual_rises
from forecast.windows import outcomes, windows_before
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from forecast.training.network import Kind

Progress = Callable[[str, float], None]
Model = Literal["auto", "lstm", "linear", "seasonal", "last value"]
_Predicted = tuple[Floats, Floats]  # the values, and the half-widths of their intervals


@dataclass(slots=True)
class Score:
    """Sums over the forecast values that have a reading to be judged by."""

    count: int = 0
    squares: float = 0.0
    covered: int = 0
    nonzero: int = 0
    shares: float = 0.0

    def add(self, values: Floats, halves: Floats, truth: Floats) -> None:
        known = np.isfinite(truth + values)
        errors, sizes = np.abs(values - truth)[known], np.abs(truth[known])
        self.count += len(errors)
        self.squares += float(errors @ errors)
        self.covered += int((errors <= halves[known]).sum())
        self.nonzero += int((sizes > 0).sum())
        self.shares += float((errors[sizes > 0] / sizes[sizes > 0]).sum())

    def figures(self, variance: float) -> dict[str, float | None]:
        mse = self.squares / self.count
        return {
            "rmse": mse**0.5,
            "mape": self.shares / self.nonzero if self.nonzero else None,
            "scaled_mse": mse / variance if variance else None,
            "coverage": self.covered / self.count,
        }


@dataclass(slots=True)
class Rolled:
    origins: Rows
    method: Method  # that was chosen; with "auto", a trend takes over during a drift
    variance: float  # of the training rows
    values: Floats  # by origin and step
    halves: Floats
    scores: dict[str, Score] = field(default_factory=dict)


def can_train() -> bool:
    return all(map(find_spec, ("torch", "onnx", "onnxscript")))


def roll(
    read: Series,
    channel: str,
    horizon: int,
    train_rows: int,
    origins: Rows,
    model: Model,
    progress: Progress,
    seed: int = 0,
    kind: Kind = "lstm",
) -> Rolled:
    """Weights, intervals and the choice of method all come from the training rows."""
    series = replace(read, values=np.column_stack([without_spikes(column) for column in read.values.T]))
    column, training = series.column(channel), series.rows(0, train_rows)
    too_few = f"{train_rows:,} rows hold too few readings to learn {horizon} steps ahead. Give more --train-rows"
    if not (simple := fit_simple(column[:train_rows], horizon)):
        raise UserError(f"{too_few}.")
    lstm, wins = None, False
    if model == "lstm" or (model == "auto" and can_train()):
        lstm, wins = _train(training, series, channel, horizon, progress, seed, kind)
    if model == "lstm" and not lstm:
        raise UserError(f"{too_few}, or leave out --model lstm. It cannot learn a column that never changes.")
    if model == "seasonal" and not simple.linear.season:
        raise UserError("The training rows show no season. Choose another --model.")
    method: Method = model if model != "auto" else "lstm" if wins else simple.best
    variance = float(np.nanvar(read.column(channel)[:train_rows]))
    rolled = Rolled(origins, method, variance, np.empty((len(origins), horizon)), np.empty((len(origins), horizon)))
    rises, size = usual_rises(column[:train_rows]), most_origins(horizon) // 4
    for start in range(0, len(origins), size):
        progress("Forecasting", start / len(origins))
        part = origins[start : start + size]
        windows = windows_before(column, part)
        predicted: dict[str, _Predicted] = {name: simple.predict(name, windows) for name in simple.rmse}
        if lstm:
            predicted["lstm"] = lstm(part)
        if model == "auto":
            predicted["auto"] = _with_trends(predicted[method], column, part, rises)
        for name, (values, halves) in predicted.items():
            rolled.scores.setdefault(name, Score()).add(values, halves, outcomes(read.column(channel), part, horizon))
        rolled.values[start : start + size], rolled.halves[start : start + size] = predicted[model]
    if not rolled.scores[model].count:
        raise UserError(f'"{channel}" has no readings in the test rows. Give an earlier --test-from.')
    return rolled


def _train(
    training: Series, series: Series, channel: str, horizon: int, progress: Progress, seed: int, kind: Kind
) -> tuple[Callable[[Rows], _Predicted] | None, bool]:
    """What forecasts from given origins, and whether it beat the simple forecasts."""
    from forecast.training.train import train_lstm

    trained, trials = train_lstm({"": training}, horizon, progress, seed, kind)
    if not any(trial.channel == channel for trial in trials):
        return None, False
    lstm, weights = Lstm(trained.graph), trained.card.assets[""].channels

    def predict(origins: Rows) -> _Predicted:
        windows = {name: windows_before(series.column(name), origins) for name in {channel, *weights[channel].blend}}
        return lstm.predict([Request(channel, weights, windows)])[0]

    return predict, weights[channel].serves


def _with_trends(predicted: _Predicted, column: Floats, origins: Rows, rises: dict[int, float]) -> _Predicted:
    values, halves = (part.copy() for part in predicted)
    horizon = values.shape[1]
    for at, origin in enumerate(origins):
        if line := drift(column[max(origin - HISTORY, 0) : origin], rises, horizon):
            values[at], halves[at] = (part[:horizon] for part in line)
    return values, halves
