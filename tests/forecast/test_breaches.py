"""The rule for set limits, on raw readings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecast.warnings.breaches import MIN_READINGS, check_limits
from forecast.warnings.exemption import Sensor
from forecast.warnings.state import Limits
from tests.forecast.timeline import START, Timeline, noise

INTERVALS = st.sampled_from([1, 2, 10, 60, 300, 600, 3600])
SEEDS = st.integers(0, 10**6)
LOW_PRESSURE = {"oil pressure": Limits(low=2.5)}


def find_breaches(limits, intervals=60, **columns):
    row_count = len(next(iter(columns.values())))
    times = START + np.cumsum(np.broadcast_to(intervals, row_count))
    sensors = {}
    for name, column in columns.items():
        signal, is_valid = name.replace("_", " "), np.isfinite(column)
        sensors[signal] = Sensor(signal, times[is_valid], np.asarray(column, dtype=float)[is_valid])
    return check_limits(sensors, limits).breaches


def build_step(before, after, deviation=0.02, after_count=20):
    return np.concatenate([np.full(100, before), np.broadcast_to(after, after_count)]) + noise(
        100 + after_count, 0, deviation
    )


@settings(max_examples=150, derandomize=True)
@given(INTERVALS, INTERVALS, st.integers(0, 300), st.sampled_from([1, -1]), st.sampled_from([0, 0.3]), SEEDS)
def test_readings_that_stay_past_a_limit_are_a_breach(history_interval, interval, history_count, sign, deviation, seed):
    rng = np.random.default_rng(seed)
    live_count = MIN_READINGS + int(np.ceil(30 / interval))  # a gap before a low reading allows 30 s for a start
    values = 75 + sign * np.append(
        rng.normal(-15, 0.4, history_count), rng.normal(rng.uniform(3, 75), deviation / 10, live_count)
    )
    intervals = [history_interval] * history_count + [interval] * live_count
    limits = {"flow": Limits(high=75) if sign > 0 else Limits(low=75)}
    [breach] = find_breaches(limits, intervals, flow=values)
    assert (breach.finding.reading, breach.is_ongoing) == (values[-1], True)


@settings(max_examples=100, derandomize=True)
@given(INTERVALS, st.sets(st.integers(0, 19)), st.floats(-1e6, 1e6), SEEDS)
def test_single_spikes_are_no_breach(interval, spike_indexes, spike, seed):
    values = noise(200, seed=seed)
    values[[10 * index + 9 for index in spike_indexes]] = spike
    assert find_breaches({"flow": Limits(low=40, high=60)}, interval, flow=values) == ()


def test_dropouts_do_not_hide_a_breach():
    assert find_breaches({"flow": Limits(high=60)}, flow=[70, 70, 0] * 3)


def test_a_slow_feed_needs_two_readings_but_an_outage_between_them_does_not_count():
    limits = {"flow": Limits(high=60)}
    assert find_breaches(limits, 3600, flow=[50, 50, 70, 70])
    assert not find_breaches(limits, [60, 60, 60, 86400], flow=[50, 50, 70, 70])


def test_readings_sent_in_bursts_breach_a_lower_limit():
    assert find_breaches(LOW_PRESSURE, [1, 1, 1, 1, 300] * 4, oil_pressure=[3.2] * 9 + [0.1] * 11)


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"temperature": build_step(60, 60, 0.4)},
        {"temperature": build_step(60, np.linspace(60, 125, 20), 0.4)},
        {"temperature": build_step(60, 60, 0.4), "oil_flow": build_step(12, 0)},
        {"motor_current": build_step(30, 30)},
        {"motor_current": build_step(30, 10)},
        {"speed": build_step(6000, 400)},
        {"speed": build_step(1500, 1500), "motor_current": build_step(30, 0)},
        {"oil_pump_current": build_step(3, 0), "temperature": build_step(60, np.linspace(60, 125, 20), 0.4)},
        {"current_pressure": build_step(3.2, 0)},
        {"motor_current": np.append([30, 30, 30, 0, 0], np.full(115, np.nan))},
        {"vibration": build_step(2, 2), "temperature": build_step(60, np.linspace(60, 50, 20), 0.4)},
    ],
)
def test_lost_pressure_is_not_a_stop(others):
    assert find_breaches(LOW_PRESSURE, oil_pressure=build_step(3.2, 0.15), **others)


@pytest.mark.parametrize(
    "others",
    [
        {"motor_current": build_step(30, 0)},
        {"motor_current": build_step(30, 4)},
        {"转速": build_step(1500, 0), "电流": build_step(30, 0.2)},
        {"running": build_step(1, 0, 0)},
        {"vibration": build_step(2, 0.1)},
        {"temperature": build_step(60, 20 + 40 * np.exp(-np.arange(20) / 30), 0.4)},
        {"motor_current": build_step(30, 0), "temperature": build_step(60, 63, 0.4)},
    ],
)
def test_a_stopped_machine_is_exempt_from_its_lower_limits_only(others):
    limits = LOW_PRESSURE | {"tank level": Limits(high=90)}
    assert not find_breaches(limits, oil_pressure=build_step(3.2, 0), **others)
    [breach] = find_breaches(limits, oil_pressure=build_step(3.2, 0), tank_level=build_step(50, 95), **others)
    assert breach.finding.channel == "tank level"


@pytest.mark.parametrize(
    "others",
    [
        {"current": build_step(30, 0), "vibration": build_step(3, 3)},
        {"current": build_step(0, 0, 0), "flow": build_step(50, 50)},
        {"fan_speed": build_step(900, 0), "flow": build_step(50, 50)},
    ],
)
def test_a_drive_at_zero_is_no_stop_while_the_machine_still_vibrates_or_delivers(others):
    assert find_breaches(LOW_PRESSURE, oil_pressure=build_step(3.2, 1.2), **others)


@pytest.mark.parametrize(
    "others",
    [
        {"speed_setpoint": build_step(1500, 1500)},
        {"power_factor": build_step(0.85, 1)},
        {"running_hours": build_step(1234, 1235, 0)},
        {"累计运行时间": build_step(1234, 1235, 0)},
        {"cooling_water_flow": build_step(50, 50)},
        {"vibration": build_step(3, 0.9)},
        {"vibration": np.where(np.arange(120) % 30 == 0, 3, np.nan)},
        {"speed": build_step(1500, 1500 * np.exp(-np.arange(1, 21) / 10))},
    ],
)
def test_a_stop_is_recognised_beside_channels_that_do_not_fall_to_zero(others):
    assert not find_breaches(LOW_PRESSURE, oil_pressure=build_step(3.2, 0), current=build_step(30, 0), **others)


@pytest.mark.parametrize(
    "name", ["vfd_output_hz", "compressor_current", "press_motor_current", "空压机电流", "输出频率"]
)
def test_a_stop_is_recognised_from_any_drive(name):
    assert not find_breaches(LOW_PRESSURE, oil_pressure=build_step(3.2, 0), **{name: build_step(45, 0)})


def test_a_stop_lasts_while_a_drive_that_reports_only_changes_is_silent():
    current = np.append(build_step(30, 0, after_count=1), np.full(59, np.nan))
    assert not find_breaches(LOW_PRESSURE, oil_pressure=build_step(3.2, 0, after_count=60), current=current)


def test_pressure_that_rises_too_slowly_after_a_start_is_a_breach():
    pressure = np.append(build_step(3.2, 0), 0.5 + 0.04 * np.arange(15))
    assert find_breaches(LOW_PRESSURE, oil_pressure=pressure, current=np.append(build_step(30, 0), np.full(15, 30)))


def test_a_stop_is_awaited_from_a_drive_that_reports_less_often():
    pressure, is_reported = build_step(3.2, 0, after_count=60), np.arange(160) % 30 == 0
    stopping, running = (np.where(is_reported, build_step(30, level, after_count=60), np.nan) for level in (0, 30))
    assert not find_breaches(LOW_PRESSURE, 1, oil_pressure=pressure, current=stopping)
    assert find_breaches(LOW_PRESSURE, 1, oil_pressure=pressure, current=running)


@pytest.mark.parametrize(("final_pressure", "is_expected"), [(3.2, False), (1.8, True), (0, True)])
def test_pressure_may_build_up_after_a_start_but_not_stall(final_pressure, is_expected):
    pressure = np.append(build_step(3.2, 0), final_pressure * (1 - np.exp(-np.arange(240) / 10)))
    current = np.append(build_step(30, 0), np.full(240, 30))
    assert bool(find_breaches(LOW_PRESSURE, 1, oil_pressure=pressure, current=current)) == is_expected


def test_a_second_breach_is_pushed_under_a_new_key_while_the_warning_is_open():
    line = Timeline({"heat": Limits(high=60)}).learn(heat=noise(300))
    line.run(2, heat=[*noise(8, 62), *noise(70, 59.3, 0.2), *noise(8, 62)] * 2)
    assert [change.kind for change in line.changes] == ["opened", "escalated", "breached", "breached"]
    assert len({change.id for change in line.changes}) == 4


@pytest.mark.parametrize("name", ["state", "Status", "machine_state", "设备状态"])
def test_a_state_that_is_one_while_the_limit_is_kept_is_a_running_flag(name):
    assert not find_breaches(LOW_PRESSURE, oil_pressure=build_step(3.2, 0), **{name: build_step(1, 0, 0)})
    assert not find_breaches(LOW_PRESSURE, oil_pressure=build_step(0, 0), **{name: build_step(0, 0, 0)})


@pytest.mark.parametrize(
    ("pressure", "others"),
    [
        (0, {"state": build_step(1, 1, 0)}),
        (0, {"state": build_step(0, 0, 0)}),
        (0, {"state": build_step(0, 1, 0)}),
        (0, {"state": build_step(7, 0, 0)}),
        (0, {"valve_state": build_step(1, 0, 0)}),
        (0, {"state": build_step(1, 0, 0), "current": build_step(30, 30)}),
        (1.2, {"status": build_step(1, 0, 0)}),
    ],
)
def test_other_states_show_no_stop(pressure, others):
    assert find_breaches(LOW_PRESSURE, oil_pressure=build_step(3.2, pressure), **others)


@pytest.mark.parametrize(
    ("pressure", "name", "current", "is_expected"),
    [
        (build_step(0, 0), "current", build_step(0.1, 0.1), False),
        (build_step(0, 0), "current", build_step(0.1, 30), True),
        (build_step(0, 0), "current", build_step(2, 2), True),
        (build_step(0, 0), "current (kA)", build_step(0.1, 0.1, 0), True),
        (build_step(1.2, 1.2, 0), "current", build_step(0.1, 0.1), True),
        (build_step(3.2, 0), "current", build_step(0.1, 0.1, 0), True),
    ],
)
def test_standby_current_is_a_stop_until_the_machine_has_run(pressure, name, current, is_expected):
    assert bool(find_breaches(LOW_PRESSURE, oil_pressure=pressure, **{name: current})) == is_expected
