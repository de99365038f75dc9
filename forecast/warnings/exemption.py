"""When a reading may be below its lower limit: while the machine is stopped, and while it rises after a restart.

A stop needs evidence from the asset's other channels, since a lost pressure alone reads the same as a stop.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from forecast.arrays import Flags, Floats, Rows, estimate_noise, latest_row, trailing
from forecast.stops import TEMPERATURE_PATTERN, is_drive_signal

_FLOW_PATTERN = re.compile("flow|流量", re.IGNORECASE)
_VIBRATION_PATTERN = re.compile("vibrat|振动|震动", re.IGNORECASE)
_SPEED_PATTERN = re.compile("speed|rpm|转速", re.IGNORECASE)
# A machine's own state, and not that of an alarm or a valve. It is a running flag only if its values agree.
_STATE_PATTERN = re.compile(
    r"((machine|equipment|device|asset|unit|motor|pump|operating)[ _]?)?(state|status)|(设备|机器|机组|电机|工作)?状态",
    re.IGNORECASE,
)
_AMPERES_PATTERN = re.compile(
    r"^(?!.*(?<![a-z])(ka|pu)(?![a-z])).*((?<![a-z])(current|amps?)(?![a-z])|电流)", re.IGNORECASE
)
_MAX_STANDBY_AMPERES = 0.25  # a sensor's offset; it applies only until the machine's running current is known
# Fractions of the running level. A motor without load still draws a quarter or more of its current.
_IDLE_FRACTION = 0.2
_IDLE_SPEED_FRACTION = 0.02
_ACTIVE_FRACTION = 0.8
# Fractions of a temperature's level before the excursion. It may rise a little after a stop, by heat soak.
_COOLING_FRACTION = 0.02
_HEATING_FRACTION = 0.1
_NOISE_FACTOR = 3
_MISSED_READINGS = 10  # that make a gap, or a stale drive
_RUN_DOWN_READINGS = 3
_STALE_SECONDS = 120.0
_START_SECONDS = 30.0
_TEMPERATURE_START_SECONDS = 900.0
_MAX_RISE_SECONDS = 600.0
_MAX_TEMPERATURE_RISE_SECONDS = 4 * 3600.0
_MIN_WARM_UP_RISE = 0.05  # of the remaining distance to the limit, over the second half of the time since the restart


@dataclass(frozen=True, slots=True, eq=False)
class Sensor:
    """One channel's valid readings, oldest first. There is at least one."""

    signal: str  # what it measures, or else its name
    times: Floats
    values: Floats
    running_level: float = 0.0  # from the baseline; 0 if unknown

    @property
    def spacing(self) -> float:
        """The seconds between its latest readings."""
        return float(np.median(np.diff(self.times[-4:]))) if len(self.times) > 1 else 0.0

    @property
    def is_temperature(self) -> bool:
        return bool(TEMPERATURE_PATTERN.search(self.signal))

    @property
    def timeout(self) -> float:
        """The seconds after which a reading is stale."""
        return max(_MISSED_READINGS * self.spacing, _STALE_SECONDS)

    def find_indexes(self, times: Floats) -> Rows:
        """Return the index of the latest reading at each of `times`, or 0 before the first reading."""
        return np.maximum(np.searchsorted(self.times, times, "right") - 1, 0)


def find_exempt_readings(sensors: Mapping[str, Sensor], channel: str, limit: float) -> Flags:
    """Flag the readings of `channel` that do not count against its lower `limit`."""
    sensor = sensors[channel]
    times, is_within = sensor.times, sensor.values >= limit
    last_within = latest_row(is_within)
    excursion_starts = times[np.minimum(last_within + 1, len(times) - 1)]
    rise_indexes = latest_row(is_within & ~np.roll(is_within, 1) & (np.arange(len(times)) > 0))
    rise_times = np.where(rise_indexes >= 0, times[rise_indexes], -np.inf)

    is_collapsed = (np.abs(sensor.values) <= _IDLE_FRACTION * abs(limit)) | _find_idle(sensor, times, is_within)

    vibrations = [each for each in sensors.values() if _VIBRATION_PATTERN.search(each.signal)]
    drives = [each for each in sensors.values() if is_drive_signal(each.signal)] or vibrations
    has_run = bool(is_within.any()) or sensor.running_level >= limit
    has_only_states = not drives
    drives = drives or [each for each in sensors.values() if _is_running_flag(each, times[is_within], has_run)]
    # Weak evidence of a stop counts only if `channel` itself behaves as it does in one.
    is_consistent = is_collapsed | _find_falling(sensor, times) | sensor.is_temperature
    has_drive, is_running, is_awaited = np.zeros((3, len(times)), dtype=bool)
    for drive in drives:
        read_at, is_idle = drive.times[drive.find_indexes(times)], _find_idle(drive, times, is_within)
        if len(drives) > 1 and _SPEED_PATTERN.search(drive.signal):  # the other drives show whether the power is off
            is_idle = is_idle | _find_falling(drive, times)
        if not has_run and _AMPERES_PATTERN.search(drive.signal):
            is_idle = is_idle | is_consistent & (
                np.abs(drive.values[drive.find_indexes(times)]) <= _MAX_STANDBY_AMPERES
            )
        if has_only_states:
            is_idle = is_idle & is_consistent
        is_valid = times - read_at <= drive.timeout
        # A drive that reports only changes sends one reading at the stop, and none until the restart.
        is_valid |= is_idle & is_collapsed & ((read_at >= excursion_starts - drive.timeout) | (last_within < 0))
        is_valid &= ~is_idle | (read_at >= rise_times)  # the machine has started since that reading
        has_drive |= is_valid
        # A drive that reports less often than the channel has not yet shown the stop.
        is_late = (read_at < excursion_starts) & (times - excursion_starts < min(drive.spacing, _STALE_SECONDS))
        is_awaited |= is_valid & ~is_idle & is_late
        is_running |= is_valid & ~is_idle & ~is_late

    # A drive also reads zero if its sensor has failed, or if it is only an auxiliary's, such as a cooling fan's.
    is_reference = is_within & (is_running | is_awaited)
    for vibration in vibrations:
        is_running |= has_drive & ~is_awaited & _find_active(vibration, times, is_reference)
    # Cooling water may flow during a stop, so a flow counts only while `channel` has not fallen to near zero.
    for flow in (each for each in sensors.values() if _FLOW_PATTERN.search(each.signal) and each is not sensor):
        if not sensor.is_temperature:
            is_running |= ~is_collapsed & ~_find_falling(sensor, times) & _find_active(flow, times, is_within)

    is_cooling, is_warming, is_heating = np.zeros((3, len(times)), dtype=bool)
    for temperature in (each for each in sensors.values() if each.is_temperature):
        indexes = temperature.find_indexes(times)
        before = temperature.values[indexes[np.maximum(last_within, 0)]]
        before = np.where(last_within < 0, max(temperature.running_level, float(before[0])), before)
        change, noise = temperature.values[indexes] - before, _NOISE_FACTOR * estimate_noise(temperature.values)
        is_cooling |= -change > np.maximum(noise, _COOLING_FRACTION * np.abs(before))
        is_warming |= change > np.maximum(noise, _COOLING_FRACTION * np.abs(before))
        is_heating |= (change > np.maximum(noise, _HEATING_FRACTION * np.abs(before))) & (
            temperature.values[indexes] > max(temperature.running_level, 0) * (1 + _HEATING_FRACTION)
        )

    others = [each for each in sensors.values() if not each.is_temperature]
    idle_count = np.sum([_find_idle(each, times, is_within) for each in others], axis=0)
    is_shut_down = (2 * idle_count >= max(len(others), 1)) & is_cooling & ~is_warming
    is_stopped = np.where(has_drive, ~is_running & ~is_awaited & ~is_heating, is_shut_down)
    return is_stopped | (is_awaited & ~is_running) | _find_warm_up(sensor, limit, is_stopped)


def _is_running_flag(sensor: Sensor, within_times: Floats, has_run: bool) -> bool:
    """Return whether `sensor` is a state of 0 and 1 that is mostly 1 at `within_times`, unlike a fault flag."""
    if not (_STATE_PATTERN.fullmatch(sensor.signal) and np.isin(sensor.values, (0, 1)).all()) or sensor.values.all():
        return False
    if len(within_times):
        return bool(sensor.values[sensor.find_indexes(within_times)].mean() > 0.5)
    return sensor.running_level > 0 or not has_run


def _find_idle(sensor: Sensor, times: Floats, is_within: Flags) -> Flags:
    """Flag the `times` at which `sensor` is near zero, relative to its level while the limit was kept (`is_within`)."""
    values = np.abs(sensor.values[sensor.find_indexes(times)])
    level = np.median(values[is_within]) if is_within.any() else np.quantile(values, 0.9)
    fraction = _IDLE_SPEED_FRACTION if _SPEED_PATTERN.search(sensor.signal) else _IDLE_FRACTION
    return np.asarray(values <= fraction * max(float(level), sensor.running_level))


def _find_active(sensor: Sensor, times: Floats, is_reference: Flags) -> Flags:
    """Flag the `times` at which `sensor` still reports about its level at the `is_reference` times, if known."""
    indexes = sensor.find_indexes(times)
    values = sensor.values[indexes]
    level = max(float(np.median(values[is_reference])) if is_reference.any() else 0.0, sensor.running_level)
    # The reading must be later than the reference, or a slow sensor would contradict each stop until it reports.
    is_recent = (times - sensor.times[indexes] <= sensor.timeout) & (
        sensor.times[indexes] > np.maximum.accumulate(np.where(is_reference, times, -np.inf))
    )
    return is_recent & (values >= _ACTIVE_FRACTION * level) & (level > 0)


def _find_falling(sensor: Sensor, times: Floats) -> Flags:
    """Flag the `times` at which `sensor` has fallen in each of its latest _RUN_DOWN_READINGS readings."""
    changes = np.diff(sensor.values, prepend=np.nan)
    return np.asarray((trailing(changes, _RUN_DOWN_READINGS) < 0).all(axis=1)[sensor.find_indexes(times)])


def _find_warm_up(sensor: Sensor, limit: float, is_stopped: Flags) -> Flags:
    """Flag readings that are still rising after a stop, or after a gap, since many machines send nothing while off."""
    times, values = sensor.times, sensor.values
    intervals = np.diff(times)
    is_restart = np.zeros(len(times), dtype=bool)
    is_restart[1:] = is_stopped[:-1] & ~is_stopped[1:]
    # A channel that was already low before the gap gets no new allowance, or readings sent in bursts would never warn.
    was_normal = trailing((is_stopped | (values >= limit)).astype(np.float64), _RUN_DOWN_READINGS) == 1
    is_restart[2:] |= (intervals[1:] > _MISSED_READINGS * intervals[:-1]) & was_normal.any(axis=1)[1:-1]
    restarts = latest_row(is_restart)
    elapsed = np.where(restarts >= 0, times - times[restarts], np.inf)
    rise = values - values[np.maximum((restarts + np.arange(len(times))) // 2, 0)]
    max_seconds = _MAX_TEMPERATURE_RISE_SECONDS if sensor.is_temperature else _MAX_RISE_SECONDS
    is_rising = (elapsed < max_seconds) & (rise > _MIN_WARM_UP_RISE * np.abs(limit - values))
    return is_rising | (elapsed < (_TEMPERATURE_START_SECONDS if sensor.is_temperature else _START_SECONDS))
