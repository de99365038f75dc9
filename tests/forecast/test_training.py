import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bot.backtest.replay import replay, rounds
from forecast.baseline import NOTICE, learn_baseline
from forecast.forecasting import Forecaster
from forecast.series import Series
from forecast.simple import fit_simple
from forecast.trained import Card, Trained
from forecast.training.train import Trial, train_forecasts
from forecast.wear_learning import learn_wear
from forecast.windows import outcomes, windows_before
from nlu_models.errors import UserError
from tests.forecast.timeline import MINUTE, noise, series_of


def driven(seed: int) -> Series:
    """The heat follows the load of 24 steps before, which its own past cannot tell."""
    load = np.convolve(noise(3100, 0, 1, seed), np.ones(12) / 3, "same")
    return series_of(load=50 + load[24:3024], heat=noise(3000, 50, 0.1, seed + 1) + load[:3000], flat=np.ones(3000))


@pytest.fixture(scope="module")
def trained(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, list[Trial]]:
    folder = tmp_path_factory.mktemp("forecasts")
    assets = {"A": driven(0).rows(0, 2500), "B": driven(5).rows(0, 2500), "new": series_of(heat=noise(30))}
    return folder, train_forecasts(assets, folder)


def test_the_lstm_learns_from_another_channel_and_its_intervals_hold(trained) -> None:
    folder, trials = trained
    assert {(trial.asset, trial.channel) for trial in trials} == {(a, c) for a in "AB" for c in ("heat", "load")}
    assert all(t.rmse["lstm"] < 0.8 * t.rmse["linear"] for t in trials if t.channel == "heat")
    series, forecaster, held = driven(0), Forecaster(folder), []
    for origin in range(2500, 2976, 6):
        ahead = forecaster.forecast({"A": series.rows(0, origin)}, {})["A"].channels["heat"]
        truth = series.column("heat")[origin : origin + 24]
        held += [(ahead.low <= truth) & (truth <= ahead.high)] if ahead.method == "lstm" else []
    assert len(held) > 60 and 0.82 < np.mean(held) < 0.97


def test_the_winner_serves_and_a_batch_gives_what_each_gives_alone(trained) -> None:
    folder, trials = trained
    assets, forecaster = {"A": driven(0), "B": driven(5), "new": driven(9)}, Forecaster(folder)
    baselines = {name: learn_baseline(series.tail(600)) for name, series in assets.items()}
    together = forecaster.forecast(assets, baselines)
    for trial in trials:
        assert (together[trial.asset].channels[trial.channel].method == "lstm") == (trial.best == "lstm")
    assert together["new"].channels["heat"].method == "linear"
    alone = forecaster.forecast({"B": assets["B"]}, baselines)["B"]
    np.testing.assert_allclose(alone.channels["heat"].values, together["B"].channels["heat"].values, atol=1e-4)


def test_serving_needs_no_torch_and_bears_a_missing_companion(trained) -> None:
    code = (
        "import sys, pathlib; from tests.forecast.timeline import *\n"
        "ahead = Forecaster(pathlib.Path(sys.argv[1])).forecast({'A': series_of(heat=noise(50))}, {})['A']\n"
        "heat = ahead.channels['heat']; print(heat.method, abs(heat.values - 50).max() < 3, 'torch' in sys.modules)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code, trained[0]], cwd=Path(__file__).parents[2], text=True
    )
    assert printed.split() == ["lstm", "True", "False"]
    assert sorted(path.suffix for path in trained[0].iterdir()) == [".json", ".onnx"]


def test_too_few_readings_write_nothing(tmp_path: Path) -> None:
    assert train_forecasts({"A": series_of(heat=noise(80)), "B": series_of()}, tmp_path) == []
    assert not list(tmp_path.iterdir())


def test_a_damaged_folder_is_a_clear_error(tmp_path: Path) -> None:
    with pytest.raises(UserError, match="faultbot train"):
        Forecaster(tmp_path)
    Trained(Card(), b"not a graph").save(tmp_path)
    with pytest.raises(UserError, match="faultbot train"):
        Forecaster(tmp_path)


def test_the_simple_forecasts_find_a_season() -> None:
    column = noise(1500, 50, 0.3) + 4 * np.sin(np.arange(1500) * 2 * np.pi / 24)
    model, origins = fit_simple(column[:1000], 24), np.arange(1000, 1476)
    values, halves = model.predict(model.best, windows_before(column, origins))
    errors = np.abs(values - outcomes(column, origins, 24))
    assert model.linear.season % 24 == 0 and errors.mean() < 0.35 and 0.85 < (errors <= halves).mean() < 0.95


def engine(seed: int, wears: bool = True) -> Series:
    life = 160 + 17 * (seed % 9)
    wear = wears * 4 * np.exp((np.arange(life) - life) / 45)
    return series_of(heat=noise(life, 600, 0.3, seed) + wear, flow=noise(life, 900, 0.6, seed + 99) - wear)


def wear_of(count: int, wears: bool = True) -> list:
    fleet = {str(seed): engine(seed, wears) for seed in range(count)}
    return learn_wear(fleet, {name: [series.end] for name, series in fleet.items()})


def test_wear_is_learned_from_failures_and_warned_of_once_in_time() -> None:
    forecaster = Forecaster(Trained(Card(wear=wear_of(20))))
    for seed in (31, 35):
        series = engine(seed)
        rows, baseline = rounds(series, series.times[60]), learn_baseline(series.rows(0, 60))
        [opened] = [each for each in replay("E", series, rows, baseline, forecaster, {}) if each.kind == "opened"]
        finding = opened.warning.finding
        assert (finding.kind, finding.channel, finding.direction) == ("wear", "heat", "up")
        assert 10 <= (series.end - opened.time) / MINUTE <= NOTICE
        assert finding.reaches_at == pytest.approx(series.end, abs=20 * MINUTE)


def test_no_wear_is_claimed_from_few_failures_or_from_ones_that_come_unannounced() -> None:
    assert wear_of(4) == wear_of(20, wears=False) == []
