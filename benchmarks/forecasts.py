"""Measures forecasts and warnings on public sensor data, through the product's own code and at default settings.

    python benchmarks/forecasts.py SENSORS_FOLDER [SET ...] [--seed N]

docs/figures.md describes the folder and each protocol.
"""

import argparse
import time
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path
from statistics import median

import numpy as np

from bot.backtest.failures import Tally, marked_periods
from bot.backtest.replay import Alarm, alarms_of, persistent, replay, rounds
from bot.backtest.report import report_lines
from bot.backtest.rolling import roll
from bot.backtest.rows import file_rows
from bot.backtest.run import Plan, run_backtest
from bot.backtest.warned import past_of, warn
from bot.readings.files import Channels, read_sensor_file
from forecast.arrays import Floats, held, trailing
from forecast.baseline import LEAST_READINGS, NOTICE, learn_baseline
from forecast.forecasting import Forecaster
from forecast.series import Series, regularise
from forecast.trained import Card, Trained, TrainedAsset
from forecast.training.train import train_all
from forecast.warnings.findings import assess
from forecast.wear_learning import LEAST_NOTICE, early_threshold
from graph.reading.options import ReadOptions

OPTIONS = ReadOptions(zone=UTC)


def quiet(stage: str, share: float) -> None:
    pass


def only_asset(path: Path) -> Channels:
    [channels] = read_sensor_file(path, OPTIONS).rows.values()
    return channels


def compare(path: Path, column: str, seed: int, kinds: Sequence[str]) -> None:
    series, origins = file_rows(only_asset(path), column).series, np.arange(11_520, 14_377)
    scores = {}
    for kind in kinds:
        rolled = roll(series, column, 24, 8640, origins, "lstm", quiet, seed, kind)
        scores |= {kind if name == "lstm" else name: score for name, score in rolled.scores.items()}
    for name, score in scores.items():
        figures = " ".join(f"{key} {value:.4f}" for key, value in score.figures(rolled.variance).items())
        print(f"  {column:6} {name:13} {figures}", flush=True)


def etth1(folder: Path, seed: int) -> None:
    compare(folder / "ETTh1.csv", "OT", seed, ["lstm", "rnn", "feed-forward"])


def other_series(folder: Path, seed: int) -> None:
    for column in ("HUFL", "HULL", "MUFL", "MULL", "LUFL", "LULL"):
        compare(folder / "ETTh1.csv", column, seed, ["lstm"])
    compare(folder / "machine_temperature.csv", "value", seed, ["lstm"])


def pump(folder: Path, seed: int) -> None:
    fleet, tested = {}, {}
    for path in sorted(set(folder.glob("pump/*/*.csv")) - set(folder.glob("pump/anomaly-free/*"))):
        channels, name = only_asset(path), f"{path.parent.name}/{path.stem}"
        (times, marks), _ = channels.pop("anomaly"), channels.pop("changepoint")
        fleet[name] = past_of(channels, times[400], times[400], [], NOTICE)  # the labels are for the scoring alone
        tested[name] = times[400:], marks[400:] > 0
    alarms = warn(fleet, {}, True, quiet, every=1).alarms
    truth = np.concatenate([faulty for _, faulty in tested.values()])
    for who in ("faultbot", "threshold"):
        tally = Tally()
        for name, (times, faulty) in tested.items():
            tally.add(alarms[name][who], marked_periods(times, faulty), times[-1] - times[0])
        alarm = np.concatenate([is_open(alarms[name][who], times) for name, (times, _) in tested.items()])
        print(
            f"  {who:10} F1 {2 * (alarm & truth).sum() / (alarm.sum() + truth.sum()):.3f}, "
            f"false-alarm rate {alarm[~truth].mean():.1%}; "
            f"caught {len(tally.leads)} of {tally.failures}, with {tally.false} false warnings"
        )


def is_open(alarms: list[Alarm], times: Floats) -> np.ndarray:
    return np.array([any(opened <= now < cleared for opened, cleared in alarms) for now in times])


def turbofan(folder: Path, seed: int) -> None:
    """Seed 0 learns from engines 1 to 70; another seed shuffles them first."""
    columns = {"Column 1": "asset", "Column 2": "time"}
    read = read_sensor_file(folder / "turbofan/train_FD001.txt", ReadOptions(columns))
    engines = {name: regularise(channels) for name, channels in read.assets.items()}
    names = np.random.default_rng(seed).permutation(list(engines)).tolist() if seed else list(engines)
    known, tested = ({name: engines[name] for name in part} for part in (names[:70], names[70:]))
    forecaster = Forecaster(train_all(known, {name: [series.end] for name, series in known.items()}, seed=seed)[0])
    leads = []
    for name, series in tested.items():
        baseline = learn_baseline(series.rows(0, LEAST_READINGS))
        changes = replay(name, series, rounds(series, series.times[LEAST_READINGS]), baseline, forecaster, {})
        leads.append(lead(alarms_of(changes), series))
    print(f"  faultbot   {about(leads)}")
    # The threshold is given every advantage: its sensor, side, smoothing and level are chosen on the tested engines.
    early = float(np.mean(np.array(leads) > NOTICE))
    tried = [
        threshold_leads(list(tested.values()), channel, side, width, early)
        for channel in engines[names[0]].channels
        for side in (1, -1)
        for width in (1, 5, 15)
    ]
    print(f"  threshold  {about(max(tried, key=median))}")


def lead(alarms: list[Alarm], series: Series) -> float:
    """Of the first warning; 0 without one."""
    return series.end - min((alarm.opened for alarm in alarms), default=series.end)


def threshold_leads(engines: list[Series], channel: str, side: int, width: int, early: float) -> list[float]:
    levels = [side * trailing(held(each.column(channel)), width)[LEAST_READINGS:].mean(axis=1) for each in engines]
    limit = early_threshold([level[: -NOTICE - 1] for level in levels], early + 0.5 / len(engines) * bool(early))
    return [
        lead(persistent(series.times[LEAST_READINGS:], level >= limit), series)
        for series, level in zip(engines, levels, strict=True)
    ]


def about(leads: list[float]) -> str:
    in_time, early = sum(LEAST_NOTICE <= each <= NOTICE for each in leads), sum(each > NOTICE for each in leads)
    return f"{in_time} of {len(leads)} in time, {early} early, median lead {median(leads):g} cycles"


def machine_temperature(folder: Path, seed: int) -> None:
    windows = folder / "machine_temperature_windows.json"
    plan = Plan(folder / "machine_temperature.csv", OPTIONS, train_rows=2000, failures=windows)
    print(*(f"  {line}" for line in report_lines(run_backtest(plan, quiet))), sep="\n")


def speed(folder: Path, seed: int) -> None:
    """One round over copies of a seven-channel asset, with the LSTM serving every channel."""
    series = regularise(only_asset(folder / "ETTh1.csv")).rows(0, 2000)
    trained, _ = train_all({"": series}, {}, seed=seed)
    serving = {name: own.model_copy(update={"serves": True}) for name, own in trained.card.assets[""].channels.items()}
    assets = {str(copy): series for copy in range(200)}
    card = Card(assets=dict.fromkeys(assets, TrainedAsset(step=series.step, channels=serving)))
    forecaster, baseline = Forecaster(Trained(card, trained.graph)), learn_baseline(series)
    started = time.process_time()
    for forecast in forecaster.forecast(assets, dict.fromkeys(assets, baseline)).values():
        assess(series, forecast, baseline, {})
    print(f"  {len(assets)} assets forecast and assessed in {time.process_time() - started:.2f} s of CPU")


SETS = {each.__name__: each for each in (etth1, other_series, pump, turbofan, machine_temperature, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", help=", ".join(SETS))
    parser.add_argument("--seed", type=int, default=0, help="for etth1, other_series and turbofan")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"there is no set {min(unknown)}")
    for chosen in arguments.sets or SETS:
        print(chosen, flush=True)
        SETS[chosen](arguments.folder, arguments.seed)
