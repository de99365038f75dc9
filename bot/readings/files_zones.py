"""The time zone of a sensor file's times, and the hour that occurs twice when the clocks go back."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import numpy as np

from forecast.arrays import Floats
from nlu_models.errors import UserError
from nlu_models.values.dates import split_timestamp

_OFFSET_PATTERN = re.compile(
    r"(?<![a-z])(?:utc|gmt)(?![a-z])(?:\s*[+-]\s*\d\d?(?::?\d\d)?)?|(?<![\w:])[+-]\d\d:\d\d|(?<=time)utc|(?<=stamp)utc|^utc",
    re.IGNORECASE,
)
_REGION_PATTERN = re.compile(r"\b(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)/[A-Za-z_/-]+")
_ABBREVIATION_PATTERN = re.compile(r"(?:[(\[,:]\s*|[a-z] )([A-Z]{2,3}T)\b")
_ZONE_LABEL_PATTERN = re.compile(r"time ?zone|times? (?:are |is )?in\b|时区|時區", re.IGNORECASE)
_BUCKET_SECONDS = 900  # every zone changes its offset at a multiple of this


def find_stated_zone(headers: Iterable[str], titles: Iterable[str], site_zone: tzinfo | None) -> tzinfo | None:
    """Return the zone in the `headers` of the time columns, or in one of the `titles` above them, or `site_zone`."""
    for text in (*headers, *filter(_ZONE_LABEL_PATTERN.search, titles)):
        if region := _REGION_PATTERN.search(text):
            with suppress(LookupError, ValueError):
                return ZoneInfo(region[0])
        if offset := _OFFSET_PATTERN.search(text.replace("−", "-")):
            return split_timestamp(f"00:00 {offset[0].replace(' ', '')}").zone
        if "北京时间" in text:
            return timezone(timedelta(hours=8))
        if abbreviation := _ABBREVIATION_PATTERN.search(text):
            return _resolve_abbreviation(abbreviation[1], text, site_zone)
    return site_zone


def find_repeat_shifts(times: Floats, zone: tzinfo | None) -> Floats:
    """Return the seconds from each of `times` to the second occurrence of its local time, or 0 if there is none."""
    buckets, indexes = np.unique(
        np.nan_to_num(times).clip(86400) // _BUCKET_SECONDS * _BUCKET_SECONDS, return_inverse=True
    )
    shifts = [datetime.fromtimestamp(time, zone).replace(fold=1).timestamp() - time for time in buckets.tolist()]
    return np.array(shifts, dtype=np.float64)[indexes]


def resolve_repeated_hour(times: Floats, shifts: Floats) -> Floats:
    """Move the second pass through a repeated hour by `shifts`. `times` are one series', in the file's order."""
    if not shifts.any():
        return times
    resolved, valid = times.copy(), times[np.isfinite(times)]
    is_descending = np.sum(np.diff(valid) < 0) > np.sum(np.diff(valid) > 0)
    ambiguous = np.flatnonzero(shifts)[:: -1 if is_descending else 1]
    for indexes in np.split(ambiguous, np.flatnonzero(np.abs(np.diff(times[ambiguous])) > 86400) + 1):
        if len(reversals := np.flatnonzero(np.diff(times[indexes]) < 0)):
            second_pass = indexes[reversals[0] + 1 :]
        elif set(Counter(times[indexes].tolist()).values()) == {2}:  # hourly, or sorted by local time
            second_pass = indexes[1::2]
        else:
            continue
        resolved[second_pass] += shifts[second_pass]
    return resolved


def _resolve_abbreviation(abbreviation: str, text: str, site_zone: tzinfo | None) -> tzinfo | None:
    """CST is used in China and in America, so the site's own zone decides."""
    if abbreviation in (datetime(2024, month, 15).astimezone(site_zone).tzname() for month in (1, 7)):
        return site_zone
    try:
        return ZoneInfo(abbreviation)
    except LookupError:
        raise UserError(
            f'"{text}" names the time zone {abbreviation}, which is not the site\'s. '
            "Replace it in the file with its offset, such as UTC-05:00."
        ) from None
