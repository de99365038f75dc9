"""Training: a trial on the earlier rows, judged on the later ones beside the simple forecasts; then all the rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from forecast.arrays import Rows, evenly, rmse
from forecast.baseline import running_part
from forecast.forecasting import Method
from forecast.lstm import Lstm, LstmChannel, Request
from forecast.series import Series
from forecast.simple import most_origins, simple_errors, split_forward
from forecast.trained import Card, Trained, TrainedAsset
from forecast.training.examples import make_examples
from forecast.training.fitting import fit_network
from forecast.training.network import Kind
from forecast.wear_learning import learn_wear
from forecast.windows import HORIZON, Interval, outcomes, usable_origins, windows_before

Progress = Callable[[str, float], None]

LEAST_ORIGINS = 100
_MOST_EXAMPLES = 200_000  # over all channels, at the usual horizon: about 120 MB


@dataclass(frozen=True, slots=True)
class Trial:
    asset: str
    channel: str
    rmse: dict[Method, float]

    @property
    def best(self) -> Method:
        """A tie goes to the simpler."""
        return min(self.rmse, key=self.rmse.__getitem__)


class _Plan(NamedTuple):
    series: Series
    channels: list[str]
    origins: Rows
    earlier: Rows
    later: Rows


def _silently(stage: str, share: float) -> None:
    pass


def train_forecasts(
    assets: Mapping[str, Series],
    folder: Path,
    failures: Mapping[str, Sequence[float]] | None = None,
    progress: Progress = _silently,
    seed: int = 0,
) -> list[Trial]:
    """Writes into an existing folder. With too few readings it writes nothing, and gives no trials."""
    trained, trials = train_all(assets, failures or {}, progress, seed)
    if trials:
        trained.save(folder)
    return trials


def train_all(
    assets: Mapping[str, Series], failures: Mapping[str, Sequence[float]], progress: Progress = _silently, seed: int = 0
) -> tuple[Trained, list[Trial]]:
    running = {asset: running_part(series, None)[0] for asset, series in assets.items()}
    trained, trials = train_lstm(running, HORIZON, progress, seed)
    return Trained(Card(assets=trained.card.assets, wear=learn_wear(running, failures)), trained.graph), trials


def train_lstm(
    assets: Mapping[str, Series], horizon: int, progress: Progress = _silently, seed: int = 0, kind: Kind = "lstm"
) -> tuple[Trained, list[Trial]]:
    share = _MOST_EXAMPLES * HORIZON // max(horizon, HORIZON) // max(sum(len(s.channels) for s in assets.values()), 1)
    most = max(min(share, most_origins(horizon)), LEAST_ORIGINS)
    plans = {asset: plan for asset, series in assets.items() if (plan := _plan(series, horizon, most))}
    if not plans:
        return Trained(), []
    examples = {
        asset: make_examples(plan.series.rows(0, plan.later[0]), plan.channels, plan.earlier, horizon)
        for asset, plan in plans.items()
    }
    graph, tried = fit_network(examples, kind, seed, lambda share: progress("Trying the forecasts", share))
    lstm = Lstm(graph)
    judged = {asset: _judge(asset, plan, lstm, tried[asset], horizon) for asset, plan in plans.items()}
    examples = {
        asset: make_examples(plan.series, plan.channels, plan.origins, horizon) for asset, plan in plans.items()
    }
    graph, final = fit_network(examples, kind, seed, lambda share: progress("Training the forecasts", share))
    for asset, results in judged.items():
        for trial, interval in results:
            update = {"interval": interval, "serves": trial.best == "lstm"}
            final[asset][trial.channel] = final[asset][trial.channel].model_copy(update=update)
    card = Card(assets={asset: TrainedAsset(step=assets[asset].step, channels=final[asset]) for asset in plans})
    return Trained(card, graph), [trial for results in judged.values() for trial, _ in results]


def _plan(series: Series, horizon: int, most: int) -> _Plan | None:
    """Leaves out channels that are flat, or that lack readings on either side of the split."""
    usable = {
        name: origins
        for name, column in zip(series.channels, series.values.T, strict=True)
        if len(origins := usable_origins(column, horizon)) >= LEAST_ORIGINS and np.nanmin(column) < np.nanmax(column)
    }
    if not usable:
        return None
    origins = evenly(np.unique(np.concatenate(list(usable.values()))), most)
    earlier, later = split_forward(origins, horizon)
    channels = [name for name, own in usable.items() if min(np.isin(part, own).sum() for part in (earlier, later)) >= 8]
    return _Plan(series, channels, origins, earlier, later) if channels else None


def _judge(
    asset: str, plan: _Plan, lstm: Lstm, weights: dict[str, LstmChannel], horizon: int
) -> list[tuple[Trial, Interval]]:
    windows = {name: windows_before(plan.series.column(name), plan.later) for name in plan.channels}
    results = []
    for name in plan.channels:
        column = plan.series.column(name)
        usable = np.isin(plan.later, usable_origins(column, horizon))
        [(values, _)] = lstm.predict([Request(name, weights, windows)])
        errors = (values - outcomes(column, plan.later, horizon))[usable]
        simple, scale = simple_errors(weights[name].linear, column, plan.later[usable])
        scores: dict[Method, float] = {method: rmse(error) for method, error in simple.items()}
        results.append((Trial(asset, name, scores | {"lstm": rmse(errors)}), Interval.of(errors, scale)))
    return results
