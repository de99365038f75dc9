"""Readings that stay past a limit that the site set. The rule uses raw readings, with no grid and no forecast."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from forecast.arrays import Flags, Floats, estimate_noise, latest_row, trailing
from forecast.warnings.exemption import Sensor, find_exempt_readings
from forecast.warnings.state import SIGNS, Direction, Finding, Limits

# A breach is confirmed by MIN_READINGS of the last WINDOW_READINGS, or by consecutive readings that span MIN_SECONDS.
MIN_READINGS = 4
WINDOW_READINGS = 6
MIN_SECONDS = 600.0
# It has recovered when the last RECOVERY_READINGS are within the limit by _RECOVERY_MARGIN times their noise.
RECOVERY_READINGS = 12
_RECOVERY_MARGIN = 4
REARM_SECONDS = 3600.0  # a breach that resumes after this long is a new one, even without a recovery
_MIN_LIFETIME_SECONDS = 120.0


@dataclass(frozen=True, slots=True)
class Breach:
    """The latest confirmed run of readings past one limit."""

    finding: Finding  # of the run's last reading
    started_at: float  # 0 if the run began before the first of the readings
    recovered_at: float  # the latest recovery, before or after the run; 0 if there is none
    is_ongoing: bool
    expires_at: float  # after this time the run is too old to warn of

    @property
    def key(self) -> str:
        """A changed limit has a new key, so passing it warns again."""
        return f"{self.finding.direction} {self.finding.limit} {self.finding.channel}"

    def is_new_since(self, previous_time: float) -> bool:
        """Whether it is separate from the breach whose last reading was at `previous_time`."""
        return previous_time < self.recovered_at < self.finding.time or self.started_at - previous_time >= REARM_SECONDS


@dataclass(frozen=True, slots=True)
class LimitCheck:
    breaches: tuple[Breach, ...] = ()
    exempt_channels: frozenset[str] = frozenset()  # below their lower limit now, because of a stop


def check_limits(sensors: Mapping[str, Sensor], limits: Mapping[str, Limits]) -> LimitCheck:
    """Check one asset. Both arguments are keyed by channel; channels without limits serve as evidence of stops."""
    breaches, exempt_channels = [], set()
    for channel, direction in product(sorted(limits.keys() & sensors.keys()), SIGNS):
        sensor, limit = sensors[channel], limits[channel].high if direction == "up" else limits[channel].low
        if limit is None:
            continue
        is_past = SIGNS[direction] * (sensor.values - limit) > 0
        if direction == "down" and is_past.any():
            is_exempt = is_past & find_exempt_readings(sensors, channel, limit)
            is_past &= ~is_exempt
            if is_exempt[-1]:
                exempt_channels.add(channel)
        if is_past.any() and (is_confirmed := _confirm_readings(sensor.times, is_past)).any():
            breaches.append(_build_breach(channel, sensor, direction, limit, is_confirmed))
    return LimitCheck(tuple(breaches), frozenset(exempt_channels))


def _confirm_readings(times: Floats, is_past: Flags) -> Flags:
    counts = np.convolve(is_past, np.ones(WINDOW_READINGS))[: len(times)]
    # An outage between two readings does not count as time past the limit.
    intervals = np.diff(times, prepend=times[0])
    intervals[2:] = np.minimum(intervals[2:], 2 * intervals[1:-1])
    elapsed = np.cumsum(intervals)
    run_starts = np.minimum(latest_row(~is_past) + 1, np.arange(len(times)))
    return is_past & ((counts >= MIN_READINGS) | (elapsed - elapsed[run_starts] >= MIN_SECONDS))


def _build_breach(channel: str, sensor: Sensor, direction: Direction, limit: float, is_confirmed: Flags) -> Breach:
    last_index = int(np.flatnonzero(is_confirmed)[-1])
    time, reading = float(sensor.times[last_index]), float(sensor.values[last_index])
    finding = Finding(
        channel=channel,
        kind="limit",
        direction=direction,
        time=time,
        reading=reading,
        method="last value",
        strength=1 + abs(reading - limit) / max(abs(limit), 1e-6),
        limit=limit,
        own_limit=True,
        reaches_at=time,
        breached=True,
    )
    # The second smallest margin, so that one spike does not delay a recovery.
    margins = np.sort(trailing(SIGNS[direction] * (limit - sensor.values), RECOVERY_READINGS))[:, 1]
    quiet_counts = np.arange(len(is_confirmed)) - latest_row(is_confirmed)
    is_recovered = (quiet_counts >= RECOVERY_READINGS) & (margins > _RECOVERY_MARGIN * estimate_noise(sensor.values))
    first_index = latest_row(~is_confirmed)[last_index] + 1
    return Breach(
        finding,
        started_at=float(sensor.times[first_index]) if first_index >= MIN_READINGS else 0.0,
        recovered_at=float(sensor.times[is_recovered].max(initial=0)),
        is_ongoing=last_index == len(is_confirmed) - 1,
        expires_at=time + max(2 * sensor.spacing, _MIN_LIFETIME_SECONDS),
    )
