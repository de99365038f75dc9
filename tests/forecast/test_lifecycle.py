import numpy as np
import pytest

from forecast.baseline import Baseline
from forecast.warnings.handling import acknowledge, mark, mute
from forecast.warnings.lifecycle import step
from forecast.warnings.state import AssetState, Limits
from nlu_models.errors import UserError
from tests.forecast.timeline import MINUTE, Timeline, noise


@pytest.fixture
def line() -> Timeline:
    return Timeline({"heat": Limits(high=60)}).learn(heat=noise(300))


@pytest.fixture
def warned(line: Timeline) -> Timeline:
    assert line.run(heat=noise(8, 62)) == ["opened"]
    return line


def test_a_drift_is_warned_of_before_the_limit_with_the_time_of_reaching_it(line: Timeline) -> None:
    reaches = line.now + 200 * MINUTE
    assert line.run(heat=noise(170, seed=1) + np.arange(170) / 20)[0] == "opened"
    opened = line.changes[0]
    finding = opened.warning.finding
    assert (finding.kind, finding.direction, finding.limit, finding.method) == ("limit", "up", 60, "trend")
    assert opened.time < reaches - 40 * MINUTE
    assert finding.reaches_at == pytest.approx(reaches, abs=30 * MINUTE)


def test_a_short_excess_does_not_fire_however_often_it_is_looked_at(line: Timeline) -> None:
    assert line.run(heat=[55, 61, 61.2, 61.1]) == []
    assert [line.wait(0.1) for _ in range(5)] == [[]] * 5
    assert line.run(heat=noise(30)) == []


def test_hovering_at_the_limit_is_one_warning_which_clears_well_below_it(warned: Timeline) -> None:
    warned.state = acknowledge(warned.state, warned.state.open[0].id, "li")
    assert warned.run(heat=[*noise(30, 59.3, 0.2), *noise(10, 61), *noise(30, 59.3, 0.2)]) == []
    assert warned.run(heat=noise(40)) == ["cleared"]
    assert warned.run(heat=noise(8, 62)) == ["opened"]
    assert warned.state.open[0].id != warned.state.closed[0].id


def test_it_escalates_once(warned: Timeline) -> None:
    assert warned.run(heat=noise(20, 62)) == []
    assert warned.run(heat=noise(80, 62)) == ["escalated"]


@pytest.mark.parametrize("answer", [lambda s, id: acknowledge(s, id, "li"), lambda s, id: mark(s, id, False)])
def test_an_answered_warning_neither_escalates_nor_opens_anew(warned: Timeline, answer) -> None:
    warned.state = answer(warned.state, warned.state.open[0].id)
    assert warned.run(heat=noise(60, 62)) == []
    assert len(warned.state.open) == 1


def test_a_mute_holds_a_warning_back_until_it_ends() -> None:
    line = Timeline().learn(heat=noise(300))
    line.state = mute(line.state, line.now + 40 * MINUTE)
    assert line.run(heat=noise(39, 62)) == []
    assert line.run(heat=noise(5, 62)) == ["opened"]


def test_what_opens_and_clears_during_a_mute_is_never_pushed() -> None:
    line = Timeline().learn(heat=noise(300))
    line.state = mute(line.state, line.now + 500 * MINUTE)
    line.run(heat=[*noise(30, 62), *noise(100)])
    assert [(change.kind, change.muted) for change in line.changes] == [("cleared", True)]


def test_silence_is_not_a_recovery(warned: Timeline) -> None:
    assert warned.wait(11) == ["silent"]
    assert warned.wait(2000) == ["escalated"]
    assert warned.run(heat=noise(5, 62)) == ["heard"]
    assert len(warned.state.open) == 1


def test_a_stop_is_neither_a_recovery_nor_a_silence() -> None:
    line = Timeline({"heat": Limits(high=60)}).learn(heat=noise(200), current=noise(200, 20, seed=1))
    assert line.run(heat=noise(8, 62), current=noise(8, 20)) == ["opened"]
    assert line.run(heat=np.linspace(62, 20, 20), current=np.zeros(20)) == []
    assert line.forecast.off
    assert line.wait(600) == ["escalated"]


def test_overheating_straight_after_a_restart_is_warned_of() -> None:
    line = Timeline({"heat": Limits(high=60)}).learn(heat=noise(200), current=noise(200, 20, seed=1))
    line.run(heat=np.linspace(50, 20, 20), current=np.zeros(20))
    assert line.run(heat=np.linspace(20, 80, 25), current=noise(25, 20)) == ["opened"]


def test_a_pressure_that_stays_low_after_a_gap_is_not_taken_for_a_warm_up() -> None:
    line = Timeline().learn(pressure=noise(200))
    line.wait(100)
    assert line.run(pressure=noise(45, 30))[:2] == ["heard", "opened"]


def test_channels_that_go_wrong_together_share_a_warning_which_worsens_at_the_users_limit() -> None:
    line = Timeline({"heat": Limits(high=60)}).learn(heat=noise(200), flow=noise(200, seed=1))
    assert line.run(heat=noise(12), flow=noise(12, 40)) == ["opened"]
    assert line.run(heat=noise(8, 62), flow=noise(8, 40)) == ["worsened"]
    [warning] = line.state.open
    assert (warning.channels, warning.finding.channel) == (("flow", "heat"), "heat")


def test_a_small_lasting_shift_is_a_departure() -> None:
    line = Timeline().learn(flow=noise(300))
    assert line.run(flow=noise(30, 48.2, seed=1)) == ["opened"]
    finding = line.state.open[0].finding
    assert (finding.kind, finding.direction) == ("departure", "down")
    assert finding.expected == pytest.approx(50, abs=0.3)


def test_a_slow_channel_may_wander_but_not_jump() -> None:
    wander = 50 + 3 * np.sin(np.arange(400) / 100) + np.arange(400) / 100 + noise(400, 0, 0.05)
    line = Timeline().learn(heat=wander[:300])
    assert line.run(2, heat=wander[300:]) == []
    assert line.run(heat=noise(25, wander[-1] + 8, 0.05)) == ["opened"]


def test_a_fault_that_has_passed_is_not_forecast_to_return() -> None:
    line = Timeline({"heat": Limits(high=60)}).learn(heat=noise(300))
    assert line.run(2, heat=[*noise(150, 120), *noise(40)]) == ["opened", "escalated", "cleared"]
    assert line.forecast.channels["heat"].values.max() < 53


def test_the_users_limit_works_before_anything_is_learned_and_may_be_touched() -> None:
    line = Timeline({"heat": Limits(high=60)})
    assert line.run(heat=[60] * 10) == []
    assert line.run(heat=[61] * 6) == ["opened"]


def test_a_restart_or_a_second_worker_gives_the_same_changes_and_no_more(line: Timeline) -> None:
    while not line.changes:
        saved = line.state.model_dump_json()
        line.baseline = Baseline.model_validate_json(line.baseline.model_dump_json())
        line.run(heat=[62])
    state, changes = step(AssetState.model_validate_json(saved), line.seen, line.now + 5)
    assert [change.id for change in changes] == [line.changes[0].id]
    assert step(state, line.seen, line.now + 5) == (state, [])


def test_an_unknown_warning_is_a_clear_error(line: Timeline) -> None:
    with pytest.raises(UserError, match="no recent warning abc"):
        acknowledge(line.state, "abc", "li")
