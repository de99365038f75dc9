"""One round: learn, forecast, step each asset's warnings, look at the log, and relay the pushes."""

import json
import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial

from bot.desks import Desks
from bot.readings.store import Readings
from bot.watch.desk import BEAT, BEAT_SECONDS, LOG_CHECKED
from bot.watch.examining import LEARNED_ROWS, Past, Subject, examine, learn
from bot.watch.faults import failures, log_version, recent_groups, with_repeats
from bot.watch.records import Record, Records, blank
from bot.watch.relay import relay
from bot.watch.renaming import merge_asset_spellings, rename_channels
from bot.watch.sensors import Monitored, Sensors
from bot.watch.stepping import stepped
from forecast.warnings.findings import Assessment

log = logging.getLogger(__name__)

_LEARNING_SECONDS = 20  # in one round; the other assets wait for the next
_GROWTH = 1.5


class Watcher:
    """It keeps nothing that a restart would miss, and two at once do no harm."""

    def __init__(self, desks: Desks, arithmetic: Executor) -> None:
        self._desks, self._arithmetic, self._settings = desks, arithmetic, desks.settings.warnings
        self._readings, self._records = Readings(desks.settings.home), Records(desks.site.store.ledger)
        self._examined: dict[str, tuple[object, list[Assessment]]] = {}  # with what each was made from
        self._began = math.inf

    def round(self, now: float) -> None:
        self._began = min(self._began, now)
        sensors = Sensors(self._desks.site, self._desks.settings)
        records = merge_asset_spellings(self._records, sensors)
        records = {id: blank(id) for id in sensors.monitored} | records
        self._examine(sensors, records, now)
        for id, record in records.items():
            self._change(id, record, partial(self._stepped, sensors.monitored.get(id), now))
        with _going_on("look for returning faults"):
            self._check_log(now)
        for id, record in self._records.all().items():
            if record.pushes:
                with _going_on(f"push the warnings of {id}"):
                    relay(self._desks, sensors, id, record.pushes, now)
        if sensors.monitored:
            self._desks.state.tally.mark(BEAT, BEAT_SECONDS)

    def _examine(self, sensors: Sensors, records: dict[str, Record], now: float) -> None:
        """Only assets with new readings or limits."""
        bases, deadline, due = self._readings.bases(), time.monotonic() + _LEARNING_SECONDS, {}
        for id, monitored in sensors.monitored.items():
            record, limits_only = records[id], False
            if basis := _new_basis(monitored, record, bases.get(id)):
                if time.monotonic() < deadline:
                    with _going_on(f"learn the baseline of {id}"):
                        past = self._past(id, record, now)
                        self._arithmetic.submit(learn, self._readings, monitored, past, now, basis).result()
                else:
                    limits_only = id not in bases
            limits = sensors.limits(id, record.limits)
            inputs = monitored, limits, record.well_at, limits_only
            if id not in self._examined or self._examined[id][0] != inputs:
                signals, late_seconds = sensors.signals(id), 60 * self._settings.late_minutes
                due[id] = inputs, Subject(monitored, limits, record.state.pending, signals, limits_only, late_seconds)
        if subjects := [subject for _, subject in due.values()]:
            for id, seen in self._arithmetic.submit(examine, self._readings, subjects, now).result().items():
                self._examined[id] = due[id][0], seen

    def _past(self, asset: str, record: Record, now: float) -> Past:
        warned = [w for w in (*record.state.open, *record.state.closed) if w.verdict != "false"]
        periods = [(warning.opened_at, warning.cleared_at or math.inf) for warning in warned]
        periods += failures(self._desks.site, asset, now, self._desks.settings.zone)
        return Past(periods, [start for start, _ in periods], record.well_at)

    def _stepped(self, monitored: Monitored | None, now: float, record: Record) -> Record:
        record = rename_channels(record, monitored.aliases if monitored else {})
        if not monitored or monitored.asset.id not in self._examined:
            return record
        # After our own outage every sensor looks silent, until it has had time to report.
        is_early = now - self._began < self._settings.late_minutes * 60
        return stepped(record, self._examined[monitored.asset.id][1], now, self._settings, is_early)

    def _check_log(self, now: float) -> None:
        site, zone = self._desks.site, self._desks.settings.zone
        version = log_version(site, now)
        if site.store.ledger.get(*LOG_CHECKED) != version:
            groups, records = recent_groups(site, now, zone), self._records.all()
            for id in {*groups, *records}:
                change = partial(with_repeats, groups=groups[id], now=now, zone=zone, least=self._settings.repeats)
                self._change(id, records.get(id) or blank(id), change)
            site.store.ledger.put(*LOG_CHECKED, version)

    def _change(self, asset: str, known: Record, change: Callable[[Record], Record]) -> None:
        with _going_on(f"update the warnings of {asset}"):
            if change(known) != known:
                self._records.update(asset, change)


def _new_basis(monitored: Monitored, record: Record, kept: str | None) -> str | None:
    """None while the kept baseline will do."""
    counts: Counter[str] = Counter()
    for source in monitored.sources:
        counts[source.name] += source.added
    if kept:
        well_at, then = json.loads(kept)
        enough = {name: min(_GROWTH * count, count + LEARNED_ROWS) for name, count in then.items()}
        if well_at == record.well_at and all(count < enough.get(name, 0) for name, count in counts.items()):
            return None
    return json.dumps([record.well_at, counts])


@contextmanager
def _going_on(task: str) -> Iterator[None]:
    """One asset's trouble must not leave the others unwatched. The next round tries again."""
    try:
        yield
    except Exception:
        log.exception("Could not %s", task)
