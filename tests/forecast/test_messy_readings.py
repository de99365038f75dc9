"""Healthy machines with bad telemetry."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.backtest.replay import alarms_of, replay, rounds
from forecast.baseline import learn_baseline
from forecast.forecasting import Forecaster
from forecast.series import MOST_ROWS, regularise
from forecast.warnings.findings import assess
from forecast.warnings.lifecycle import step
from forecast.warnings.state import AssetState, Limits
from tests.forecast.timeline import MINUTE, START, Timeline, minutes, noise

ROWS, LEARNED = 520, 360
HEAT, CURRENT, SETTING = 1, 2, 3


def gap(rows, at, rng):
    return np.delete(rows, slice(at, at + rng.integers(1, 80)), axis=0)


def dropouts(rows, at, rng):
    return rows[rng.random(len(rows)) > 0.3]


def jitter(rows, at, rng):
    rows[:, 0] += rng.uniform(-25, 25, len(rows))
    return rows


def repeated_and_late(rows, at, rng):
    return np.vstack([rows, rng.permutation(rows[at : at + 50])])


def bad_values(rows, at, rng):
    rows[at : at + rng.integers(1, 40), HEAT] = rng.choice([np.nan, np.inf, -9999, 65535, 3.4e38])
    return rows


def spike(rows, at, rng):
    rows[at : at + rng.integers(1, 3), rng.choice([HEAT, CURRENT])] = rng.choice([0, 850, -200, 1e6])
    return rows


def stuck(rows, at, rng):
    rows[at : at + 60, HEAT] = rows[at, HEAT]
    return rows


def switched_off(rows, at, rng):
    length = rng.integers(5, 60)
    cooling = 1 - np.exp(-np.arange(length) / 15)
    rows[at : at + length, CURRENT] = 0
    rows[at : at + length, HEAT] -= 30 * cooling[: len(rows) - at]
    rows[at + length :, HEAT] -= 30 * cooling[-1] * np.exp(-np.arange(len(rows[at + length :])) / rng.uniform(5, 40))
    return rows


def switched_off_and_silent(rows, at, rng):
    rows = switched_off(rows, at, rng)
    return rows[rows[:, CURRENT] != 0] if (rows[:, CURRENT] == 0).sum() > 12 else rows


FLAWS = [bad_values, spike, stuck, switched_off, switched_off_and_silent, gap, dropouts, jitter, repeated_and_late]


def false_warnings(flaws, seed: int, limits: dict[str, Limits]) -> list:
    rng = np.random.default_rng(seed)
    heat = rng.normal(50, 0.5, ROWS) + rng.choice([0, 2]) * np.sin(np.arange(ROWS) * 2 * np.pi / 24)
    rows = np.column_stack([minutes(ROWS), heat, rng.normal(20, 1, ROWS), np.full(ROWS, 7.0)])
    for flaw in flaws:
        rows = flaw(rows, rng.integers(len(rows) // 3, len(rows) - 60), rng)
    channels = {"temperature": HEAT, "current": CURRENT, "setting": SETTING}
    series = regularise({name: (rows[:, 0], rows[:, at]) for name, at in channels.items()}, MINUTE)
    baseline = learn_baseline(series.rows(0, LEARNED))
    return alarms_of(replay("P-1", series, rounds(series, START + LEARNED * MINUTE, 2), baseline, Forecaster(), limits))


@pytest.mark.parametrize("flaw", FLAWS)
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6), own=st.booleans())
def test_no_flaw_raises_a_warning(flaw, seed: int, own: bool) -> None:
    assert false_warnings([flaw], seed, {"temperature": Limits(low=40, high=60)} if own else {}) == []


@settings(max_examples=8)
@given(st.sampled_from(FLAWS[:5]), st.integers(0, 10**6))
def test_nor_does_one_among_bad_times(flaw, seed: int) -> None:
    assert false_warnings([flaw, *FLAWS[-3:]], seed, {}) == []


TIMES = st.one_of(st.integers(0, 200).map(lambda at: START + MINUTE * at), st.sampled_from([np.nan, np.inf]))
VALUES = st.one_of(st.floats(), st.floats(-5, 5), st.sampled_from([0.0, 1.0]))


@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(
    st.dictionaries(st.sampled_from(["current", "温度", "x"]), st.lists(st.tuples(TIMES, VALUES), max_size=30)),
    st.integers(1, 8),
)
def test_any_readings_give_finite_forecasts_and_a_state_that_can_be_saved(pairs, copies: int) -> None:
    readings = {
        name: (
            [time + copy * 200 * MINUTE for copy in range(copies) for time, _ in each],
            [v for _, v in each] * copies,
        )
        for name, each in pairs.items()
    }
    series = regularise(readings)
    baseline = learn_baseline(series)
    forecast = Forecaster().forecast({"a": series}, {"a": baseline})["a"]
    for ahead in forecast.channels.values():
        assert np.isfinite([ahead.low, ahead.high]).all() and (ahead.low <= ahead.high).all()
    state, _ = step(AssetState(asset="a"), assess(series, forecast, baseline, {"x": Limits(high=0)}), series.end)
    assert AssetState.model_validate_json(state.model_dump_json()) == state
    assert baseline is None or baseline.model_validate_json(baseline.model_dump_json()) == baseline


def test_a_flat_channel_may_flicker_but_not_leap() -> None:
    line = Timeline().learn(setting=np.full(200, 20.0), spare=np.zeros(200))
    assert line.run(setting=np.full(30, 21.0), spare=np.full(30, 0.01)) == []
    assert line.run(setting=np.full(10, 30.0), spare=np.zeros(10)) == ["opened"]


def test_readings_share_a_grid_in_whatever_order_they_came() -> None:
    series = regularise({"a": ([300, 0, 61, 59, 60, 120], [5, 1, 2, 3, 9, -9999])}, 60)
    np.testing.assert_array_equal(series.column("a"), [1, 3, np.nan, np.nan, np.nan, 5])


def test_one_ancient_time_does_not_fill_the_memory() -> None:
    assert len(regularise({"a": ([0, *minutes(100)], noise(101))})) == 100 < MOST_ROWS


def test_a_channel_that_is_read_seldom_is_still_watched() -> None:
    line = Timeline({"oil": Limits(high=60)})
    seldom = np.where(np.arange(300) % 10, np.nan, noise(300))
    line.learn(heat=noise(300), oil=seldom)
    assert line.run(heat=noise(60), oil=seldom[:60] + 12) == ["opened", "escalated"]
