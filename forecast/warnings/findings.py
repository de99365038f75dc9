"""What an asset's latest readings and forecast show."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from forecast.arrays import Floats, spacing
from forecast.baseline import Baseline, running_part
from forecast.forecasting import HISTORY, ChannelForecast, Forecast
from forecast.normal import Normal, departure
from forecast.series import Series
from forecast.warnings.breaches import Breach, LimitCheck, check_limits
from forecast.warnings.exemption import Sensor
from forecast.warnings.state import SIGNS, Direction, Finding, Limits, Pulse
from forecast.windows import HORIZON

# A warning stays open until its findings are weaker than this.
_CLEAR = 0.85
_CLEAR_OF_WEAR = 0.6


@dataclass(frozen=True, slots=True)
class Assessment:
    time: float  # of the latest reading
    step: float
    off: bool
    pulses: dict[str, Pulse]
    findings: dict[str, Finding | None]  # None for a channel that is well; absent if it cannot be judged now
    breaches: tuple[Breach, ...] = ()


def assess(
    series: Series,
    forecast: Forecast,
    baseline: Baseline | None,
    limits: Mapping[str, Limits],
    limit_check: LimitCheck | None = None,
) -> Assessment:
    """`limit_check` is the result of check_limits on raw readings. By default the rows of `series` are checked."""
    series = series.tail(HISTORY)
    limit_check = limit_check or check_limits(_get_sensors(series, baseline) if limits else {}, limits)
    running, _ = running_part(series, baseline)
    findings: dict[str, Finding | None] = {}
    for channel, ahead in forecast.channels.items():
        if channel in limit_check.exempt_channels:
            continue
        normal = baseline.channels[channel].normal if baseline and channel in baseline.channels else None
        column = running.column(channel)
        reading = float(column[np.isfinite(column)][-1])
        found = partial(Finding, channel=channel, time=series.end, reading=reading, method=ahead.method)
        candidates = list(_findings(found, column, series.end, ahead, normal, limits.get(channel, Limits())))
        if (wear := forecast.wear) and wear.channel == channel and wear.strength > _CLEAR_OF_WEAR:
            direction: Direction = "up" if wear.rising else "down"
            fails_at = series.end + max(wear.steps_left, 1) * series.step
            candidates.append(found(kind="wear", direction=direction, strength=wear.strength, reaches_at=fails_at))
        findings[channel] = max(candidates, key=lambda finding: finding.rank, default=None)
    pulses = {
        channel: Pulse(time=series.start + rows[-1] * series.step, spacing=spacing(column) * series.step)
        for channel, column in zip(series.channels, series.values.T, strict=True)
        if len(rows := np.flatnonzero(np.isfinite(column)))
    }
    # A lost pressure can look like a stop to the forecaster.
    is_off = forecast.off and not any(
        each.is_ongoing and each.finding.direction == "down" for each in limit_check.breaches
    )
    return Assessment(series.end, series.step, is_off, pulses, findings, limit_check.breaches)


def _get_sensors(series: Series, baseline: Baseline | None) -> dict[str, Sensor]:
    times, levels = series.times, baseline.levels if baseline else {}
    return {
        channel: Sensor(channel, times[is_valid], column[is_valid], levels.get(channel, 0.0))
        for channel, column in zip(series.channels, series.values.T, strict=True)
        if (is_valid := np.isfinite(column)).any()
    }


def _findings(
    found: partial[Finding], column: Floats, time: float, ahead: ChannelForecast, normal: Normal | None, own: Limits
) -> Iterator[Finding]:
    """The user's own limit on a side replaces all that was learned about that side."""
    values = column[np.isfinite(column)]
    centre = normal.centre if normal else float(np.median(values))
    departed = departure(column, normal) if normal else None
    path, times = np.append(values[-1], ahead.values), np.append(time, ahead.times)
    for direction, sign in SIGNS.items():
        given = own.high if sign > 0 else own.low
        limit = given if given is not None or normal is None else normal.high if sign > 0 else normal.low
        if limit is None:
            continue
        crossed = sign * (path - limit) > 0
        reaches_at = float(times[crossed.argmax()]) if crossed.any() else None
        furthest = max(sign * values[-1], (sign * _trusted(ahead, sign, given is not None)).max())
        # A reading that equals a limit has not crossed it.
        strength = 1 - 1e-9 + float(furthest - sign * limit) / max(abs(limit - centre), 1e-6)
        here = partial(found, direction=direction, limit=limit, own_limit=given is not None, reaches_at=reaches_at)
        if strength > _CLEAR:
            yield here(kind="limit", strength=strength)
        if departed and given is None and sign * departed.strength > _CLEAR:
            yield here(kind="departure", strength=abs(departed.strength), expected=departed.expected)


def _trusted(ahead: ChannelForecast, sign: int, own_limit: bool) -> Floats:
    """What must cross a limit. Where the limit is a guess, or the forecast a far one, the whole interval must."""
    near_edge = ahead.low if sign > 0 else ahead.high
    return np.append(ahead.values[:HORIZON], near_edge[HORIZON:]) if own_limit else near_edge[:HORIZON]
