import json
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from bot.backtest.failures import MONTH, Tally, read_failures
from bot.backtest.replay import Alarm
from bot.cli.backtest import commands
from graph.reading.options import ReadOptions
from nlu_models.errors import UserError
from tests.forecast.timeline import minutes, noise

TIMES = [f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M}" for time in minutes(600)]
HEAT = (noise(600) + 3 * np.sin(np.arange(600) * 2 * np.pi / 24)).round(3)
SPLIT = ["--column", "温度", "--horizon", "5", "--train-rows", "300", "--test-from", "350"]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FAULTBOT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FAULTBOT_TIMEZONE", "UTC")
    write(温度=HEAT, load=noise(600, seed=1))


def write(order: int = 1, **columns: np.ndarray) -> None:
    rows = [",".join(map(str, row)) for row in zip(TIMES, *columns.values(), strict=True)]
    Path("P-1.csv").write_text("\n".join([",".join(["time", *columns]), *rows[::order]]), encoding="utf-8")


def backtest(*arguments: str) -> str:
    done = CliRunner().invoke(commands, ["P-1.csv", *arguments], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def forecasts(model: str) -> np.ndarray:
    backtest(*SPLIT, "--model", model, "--out", "out.csv")
    assert Path("out.csv").read_text().startswith("origin,step,value\n350,1,")
    return np.loadtxt("out.csv", delimiter=",", skiprows=1)


@pytest.mark.parametrize("order", [1, -1])
def test_an_origin_is_the_row_of_the_first_value_forecast(order: int) -> None:
    write(order, 温度=HEAT)
    expected = [[origin, step, HEAT[origin - 1]] for origin in range(350, 596) for step in range(1, 6)]
    assert forecasts("last-value").tolist() == expected


def test_a_long_file_gives_what_a_wide_one_does() -> None:
    wide = forecasts("linear")
    rows = [f"{time},温度,{value}" for time, value in zip(TIMES, HEAT, strict=True)]
    Path("P-1.csv").write_text("\n".join(["time,tag,value", f"{TIMES[9]},load,3", *rows]), encoding="utf-8")
    np.testing.assert_array_equal(forecasts("linear"), wide)


@pytest.mark.parametrize("model", ["lstm", "auto"])
def test_no_forecast_depends_on_its_origins_row_or_a_later_one(model: str) -> None:
    before, later = forecasts(model), 40.0 * (np.arange(600) >= 400)
    write(温度=HEAT + later, load=noise(600, seed=1) - later)
    after, earlier = forecasts(model), before[:, 0] <= 400
    np.testing.assert_array_equal(after[earlier], before[earlier])
    assert not np.allclose(after[~earlier], before[~earlier])


def test_the_figures_are_those_of_the_forecasts_written() -> None:
    origin, step, value = forecasts("linear").T
    truth = HEAT[(origin + step - 1).astype(int)]
    figures = json.loads(backtest(*SPLIT, "--model", "linear", "--json"))["forecasts"]
    assert figures["linear"]["rmse"] == pytest.approx(np.sqrt(np.mean((value - truth) ** 2)))
    assert figures["linear"]["mape"] == pytest.approx(np.mean(np.abs(value / truth - 1)))
    assert figures["linear"]["rmse"] < figures["seasonal"]["rmse"] < figures["last value"]["rmse"]


def test_warnings_are_scored_beside_a_threshold_and_plotted() -> None:
    write(温度=noise(600) + np.clip(np.arange(600) - 400, 0, None) / 15)
    Path("failures.csv").write_text(f"设备,故障时间\nP-1,{TIMES[590]}\nP-9,{TIMES[400]}\n", encoding="utf-8")
    more = ["--model", "linear", "--failures", "failures.csv", "--notice", "200", "--high", "60"]
    ours, plain = json.loads(backtest(*SPLIT, *more, "--json"))["warnings"].values()
    assert (ours["failures"], ours["caught"], ours["false"], plain["caught"]) == (1, 1, 0, 1)
    assert ours["median_lead"] > plain["median_lead"] + 1500
    assert "1 of 1" in backtest(*SPLIT, *more, "--plot", "plot.png")
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_fault_column_marks_periods_and_is_no_sensor() -> None:
    marks = np.isin(np.arange(600) // 50, (8, 10)) * 1
    write(温度=noise(600) + 9 * (np.arange(600) // 50 == 8), label=marks)
    found = json.loads(backtest(*SPLIT, "--model", "linear", "--fault-column", "label", "--json"))["warnings"]
    assert (found["faultbot"]["failures"], found["faultbot"]["caught"]) == (2, 1)


def test_a_warning_counts_where_it_opens() -> None:
    tally = Tally()
    tally.add([Alarm(5, 15), Alarm(32, 33), Alarm(38, 39)], [(10, 20), (30, 40)], MONTH / 2)
    assert tally.figures(True) == {"failures": 2, "caught": 1, "median_lead": 8, "false": 1, "false_per_asset_month": 2}


@pytest.mark.parametrize(
    ("name", "text", "length"),
    [
        ("f.json", f'[["{TIMES[0]}", "{TIMES[1]}"]]', 60),
        ("f.json", f'[{{"start": "{TIMES[0]}", "end": "{TIMES[1]}"}}]', 60),
        ("f.csv", f"{TIMES[0]},{TIMES[1]}", 60),
        ("f.txt", TIMES[0], 0),
        ("f.csv", f"id,reported,closed,cost\n1,{TIMES[0]},{TIMES[1]},30000", 0),
    ],
)
def test_failures_are_moments_or_periods(name: str, text: str, length: int) -> None:
    Path(name).write_text(text)
    start = minutes(1)[0]
    assert read_failures(Path(name), ReadOptions(zone=UTC), True) == {None: [(start, start + length)]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--column one of: 温度, load"),
        (["--column", "heat"], 'no column "heat"'),
        ([*SPLIT, "--test-from", "200"], "among the 300 training rows"),
        ([*SPLIT, "--test-from", "900"], "last origin is 595"),
        ([*SPLIT, "--train-rows", "10"], "more --train-rows"),
        ([*SPLIT, "--train-rows", "50", "--model", "lstm"], "leave out --model lstm"),
        ([*SPLIT, "--out", "P-1.csv"], "would overwrite"),
        ([*SPLIT, "--out", "nowhere/out.csv"], "folder that exists"),
        ([*SPLIT, "--high", "3"], "--failures"),
        ([*SPLIT, "--failures", "none.csv"], "no such file"),
    ],
)
def test_a_mistake_is_named_with_its_cure(arguments: list[str], message: str) -> None:
    with pytest.raises(UserError, match=message):
        backtest(*arguments)
