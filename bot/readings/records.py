"""Readings as JSON, the same over HTTP and MQTT."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from bot.readings.batch import CLOCK_SKEW, SWITCH_VALUES, Batch
from nlu_models.values.dates import parse_date_candidates, split_timestamp

_MILLISECONDS_FROM = 1e11
_YEAR_SECONDS = 365 * 86400
_STANDARD_TIME_KEYS = ("time", "timestamp", "ts")


def add_records(batch: Batch, records: Iterable[object], default_time: float | None = None) -> None:
    """A record without a time gets `default_time`, or else `batch.now`."""
    points = defaultdict(list)
    for record in records:
        if not isinstance(record, dict) or not (values := values_in(record)):
            batch.refused["not a JSON object with a value"] += 1
            continue
        if (given := time_in(record)) is None and _has_unnamed_time(record, batch.now):
            batch.refused['a time under an unknown key (name it "time")'] += len(values)
            continue
        time = default_time or batch.now if given is None else _parse_time(given, batch)
        for channel, value in values:
            points[_text(record.get("asset")), _text(channel)].append((time, _parse_value(value)))
    for (asset, channel), own in points.items():
        batch.add(asset, channel, (time for time, _ in own), (value for _, value in own))


def unpack_envelope(body: object) -> object:
    """Return the records of a request body. Those under "readings" inherit the asset and the time beside it."""
    if not isinstance(body, dict):
        return body
    records = body.get("readings", [body])
    if "readings" not in body or not isinstance(records, list):
        return records
    asset, time = {"asset": body.get("asset")}, {"time": time_in(body)}
    return [
        asset | record | (time if time_in(record) is None else {}) if isinstance(record, dict) else record
        for record in records
    ]


def values_in(record: Mapping[str, Any]) -> list[tuple[object, object]]:
    """From "channel" and "value", or from an object of "values", or else from all the other keys."""
    if "channel" in record or "value" in record:
        return [(record.get("channel"), record.get("value"))]
    fields = record["values"] if isinstance(record.get("values"), dict) else record
    return [(key, value) for key, value in fields.items() if key != "asset" and not _is_time(key, value)]


def time_in(record: Mapping[str, Any]) -> object:
    """Return the time as it was sent, under any key that names a time, or None. A date and a clock time are joined."""
    fields = {**record["values"], **record} if isinstance(record.get("values"), dict) else record
    keys = [key for key, value in fields.items() if value is not None and _is_time(key, value)]
    times = [fields[key] for key in sorted(keys, key=lambda key: key not in _STANDARD_TIME_KEYS)]
    if len(times) < 2:
        return times[0] if times else None
    parts = [(time, split_timestamp(time)) for time in times if isinstance(time, str)]
    clocks = [time for time, part in parts if not part.date_text]
    dates = [time for time, part in parts if part.date_text and ":" not in time and not part.zone]
    return next((time for time in times if time not in clocks + dates), " ".join(dates[:1] + clocks[:1]))


def _is_time(key: str, value: object) -> bool:
    """A small number under a key such as "T" or "Time" is a measurement."""
    return key in _STANDARD_TIME_KEYS or (_is_time_key(key) and not abs(_number(value)) < 1e6)


@lru_cache(maxsize=1024)
def _is_time_key(key: str) -> bool:
    from bot.readings.files_columns import role_of  # the server starts without the table readers

    return role_of(key, {}) == "time"


def _has_unnamed_time(record: Mapping[str, Any], now: float) -> bool:
    """Whether a field looks like a time. Where every key is a channel, a number is a reading however large it is."""
    has_metadata = not record.keys().isdisjoint(("channel", "value", "values"))
    for key, value in record.items():
        if key in ("asset", "channel", "value", "values"):
            continue
        if isinstance(value, str) and ":" in value and parse_date_candidates(split_timestamp(value).date_text):
            return True
        if has_metadata and abs(_parse_epoch(value) - now) < _YEAR_SECONDS:
            return True
    return False


def _parse_epoch(given: object) -> float:
    count = _number(given)
    return count / 1000 if count > _MILLISECONDS_FROM else count


def _parse_time(given: object, batch: Batch) -> float:
    if not math.isnan(seconds := _parse_epoch(given)):
        return seconds
    date_text, time_of_day, zone = split_timestamp(str(given).strip())
    if len(dates := set(parse_date_candidates(date_text).values())) != 1:
        return math.nan
    time = (dates.pop() + time_of_day).replace(tzinfo=zone or batch.settings.zone)
    # When the clocks go back, a local time occurs twice. A live reading is from the occurrence nearest to now.
    repeated = time.replace(fold=1).timestamp()
    return repeated if abs(repeated - batch.now) <= CLOCK_SKEW else time.timestamp()


def _text(given: object) -> str:
    return str(given) if type(given) in (str, int) else ""


def _parse_value(given: object) -> float:
    return SWITCH_VALUES.get(given.strip().lower(), _number(given)) if isinstance(given, str) else _number(given)


def _number(given: Any) -> float:
    try:
        return float(given)
    except TypeError, ValueError, OverflowError:
        return math.nan
