"""The arithmetic of a round. It needs only the data folder, so the server runs it in a process of its own."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from bot.readings.batch import CLOCK_SKEW
from bot.readings.store import Point, Readings
from bot.settings.sensors import LimitSettings
from bot.watch.sensors import Monitored
from bot.watch.versions import serving_forecaster
from forecast.baseline import Baseline, learn_baseline
from forecast.forecasting import HISTORY, Forecast, Forecaster
from forecast.series import Period, Series, regularise
from forecast.warnings.breaches import LimitCheck, check_limits
from forecast.warnings.exemption import Sensor
from forecast.warnings.findings import Assessment, assess
from forecast.warnings.lifecycle import PERSIST
from forecast.warnings.state import Limits
from forecast.windows import WINDOW
from nlu_models.errors import UserError

log = logging.getLogger(__name__)

LEARNED_ROWS = 20_000
CHECKED_READINGS = 1000  # the latest raw readings of a channel that are checked against its set limits
_MAX_CHECKED_READINGS = 100_000


@dataclass(frozen=True, slots=True)
class Past:
    """What is known of an asset's health."""

    unhealthy: Sequence[Period] = ()
    failures: Sequence[float] = ()
    well_at: float = 0  # someone said so, by marking a warning false


@dataclass(frozen=True, slots=True)
class Look:
    series: Series
    baseline: Baseline | None
    forecast: Forecast
    seen: Assessment


@dataclass(frozen=True, slots=True)
class Subject:
    monitored: Monitored
    limits: Mapping[str, LimitSettings]
    pending: Collection[str] = ()  # channels that are already known to have a finding
    signals: Mapping[str, str] = field(default_factory=dict)  # what each channel measures
    limits_only: bool = False  # its baseline is not learned yet, so it is not forecast
    late_seconds: float = 0  # how long its readings may take to arrive


def series_of(readings: Readings, monitored: Monitored, now: float, rows: int, step: float | None = None) -> Series:
    until, since = now + CLOCK_SKEW, 0.0
    if step:
        lasts = [time for source in monitored.sources for time, _ in readings.latest(source.id, until, 1)]
        since = max(lasts, default=0) - rows * step
    points: dict[str, list[Point]] = defaultdict(list)
    for source in monitored.sources:
        points[source.name] += readings.latest(source.id, until, max(rows, LEARNED_ROWS) if step else rows, since)
    columns = {name: np.array(own, dtype=np.float64).T for name, own in points.items() if own}
    return regularise({name: (times, values) for name, (times, values) in columns.items()}, step).tail(rows)


def baseline_of(readings: Readings, monitored: Monitored, past: Past, now: float) -> Baseline | None:
    """Without the latest readings: a fault may be under way, and would be learned as normal."""
    series = series_of(readings, monitored, now, LEARNED_ROWS)
    rows = max(len(series) - min(len(series) // 5, WINDOW), int((series.times <= past.well_at).sum()))
    return learn_baseline(series.rows(0, rows), past.unhealthy, past.failures)


def learn(readings: Readings, monitored: Monitored, past: Past, now: float, basis: str) -> None:
    baseline = baseline_of(readings, monitored, past, now)
    readings.keep_baseline(monitored.asset.id, basis, baseline.model_dump_json() if baseline else "")


def look(readings: Readings, subjects: Sequence[Subject], now: float) -> dict[str, Look]:
    """All are forecast in one batch."""
    by_id = {subject.monitored.asset.id: subject for subject in subjects}
    baselines = {id: _kept_baseline(readings, subject.monitored, now) for id, subject in by_id.items()}
    steps = {id: baseline.step if baseline else None for id, baseline in baselines.items()}
    series = {id: series_of(readings, subject.monitored, now, HISTORY, steps[id]) for id, subject in by_id.items()}
    forecasts = serving_forecaster(readings.home).forecast(series, baselines)
    looks = {}
    for id, subject in by_id.items():
        limit_check = _check_raw_readings(readings, subject, baselines[id], now)
        assessment = assess(series[id], forecasts[id], baselines[id], _own(subject), limit_check)
        looks[id] = Look(series[id], baselines[id], forecasts[id], assessment)
    return looks


def examine(readings: Readings, subjects: Sequence[Subject], now: float) -> dict[str, list[Assessment]]:
    """For each asset its assessment, last. Those before it show if a new finding has lasted, as in a late batch."""
    results = {one.monitored.asset.id: [_assess_limits(readings, one, now)] for one in subjects if one.limits_only}
    subjects = [subject for subject in subjects if not subject.limits_only]
    try:
        looks, forecaster = look(readings, subjects, now), serving_forecaster(readings.home)
        pairs = ((subject, looks[subject.monitored.asset.id]) for subject in subjects)
        return results | {
            one.monitored.asset.id: [*_earlier(one, found, forecaster), found.seen] for one, found in pairs
        }
    except UserError:
        raise
    except Exception:  # ONNX Runtime's errors share no narrower class
        if len(subjects) == 1:
            log.exception("Could not forecast %s, so only its set limits are checked", subjects[0].monitored.asset.id)
            return results | {subjects[0].monitored.asset.id: [_assess_limits(readings, subjects[0], now)]}
        # One asset's odd readings must not leave the others unwatched.
        return results | {id: seen for subject in subjects for id, seen in examine(readings, [subject], now).items()}


def _assess_limits(readings: Readings, subject: Subject, now: float) -> Assessment:
    """Return an assessment that has breaches, and no findings from forecasts."""
    latest = (readings.latest(source.id, now + CLOCK_SKEW, 1) for source in subject.monitored.sources)
    end = max((time for points in latest for time, _ in points), default=0)
    return Assessment(end, 0, False, {}, {}, _check_raw_readings(readings, subject, None, now).breaches)


def _check_raw_readings(readings: Readings, subject: Subject, baseline: Baseline | None, now: float) -> LimitCheck:
    """Only a lower limit needs the asset's other channels, as evidence of a stop."""
    needs_all = any(limit.low is not None for limit in subject.limits.values())
    points: dict[str, dict[int, float]] = defaultdict(dict)
    for source in subject.monitored.sources:
        if needs_all or source.name in subject.limits:
            latest = readings.latest(source.id, now + CLOCK_SKEW, CHECKED_READINGS)
            if len(latest) == CHECKED_READINGS and latest[-1][0] > now - subject.late_seconds:  # a large, late batch
                latest = readings.latest(source.id, now + CLOCK_SKEW, _MAX_CHECKED_READINGS, now - subject.late_seconds)
            points[source.name].update(latest)
    sensors, levels = {}, baseline.levels if baseline else {}
    for name, own in points.items():
        if own:
            times, values = np.array(sorted(own.items()), dtype=np.float64).T
            sensors[name] = Sensor(subject.signals.get(name, name), times, values, levels.get(name, 0.0))
    return check_limits(sensors, _own(subject))


def _earlier(subject: Subject, latest: Look, forecaster: Forecaster) -> list[Assessment]:
    if all(name in subject.pending for name, found in latest.seen.findings.items() if found and found.strength >= 1):
        return []
    id, series, baseline = subject.monitored.asset.id, latest.series, latest.baseline
    cuts = [series.rows(0, len(series) - back) for back in range(min(PERSIST, len(series) - 1), 0, -1)]
    return [
        assess(cut, forecaster.forecast({id: cut}, {id: baseline})[id], baseline, _own(subject), LimitCheck())
        for cut in cuts
    ]


def _kept_baseline(readings: Readings, monitored: Monitored, now: float) -> Baseline | None:
    """Where no server has kept one that this program can read, it is learned on the spot."""
    if (kept := readings.baseline(monitored.asset.id)) is not None:
        with suppress(ValueError):
            return Baseline.model_validate_json(kept) if kept else None
    return baseline_of(readings, monitored, Past(), now)


def _own(subject: Subject) -> dict[str, Limits]:
    return {channel: Limits(low=limit.low, high=limit.high) for channel, limit in subject.limits.items()}
