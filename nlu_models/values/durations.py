"""Lengths of time, as a Quantity of hours."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from nlu_models.normalise import fold
from nlu_models.values.decimals import DecimalMark, normalize_decimals
from nlu_models.values.numbers import (
    ADDED_FRACTION,
    ENGLISH_INTEGER,
    MAX_VALUE_LENGTH,
    NUMBER,
    RANGE_SEPARATOR,
    Quantity,
    ValueSpan,
    compile_pattern,
    compute_midpoint,
    parse_added_fraction,
    parse_number,
    scan_values,
    strip_group_names,
    strip_hedges,
)

DurationUnit = Literal["minutes", "hours", "days", "seconds", "weeks"]

UNIT_HOURS: dict[DurationUnit, float] = {"minutes": 1 / 60, "hours": 1, "days": 24, "seconds": 1 / 3600, "weeks": 168}
_FULL_UNITS: dict[DurationUnit, str] = {
    "minutes": "minutes?|mins?|分钟",
    "hours": "hours?|hrs?|h|小时|钟头|(?<=[个半])钟",
    "days": "days?|天",
    "seconds": "seconds?|secs?|秒钟?",
    "weeks": "weeks?|wks?|周|星期|礼拜",
}
# In running text these also mean metres, watts, a date or a time of day.
_SHORT_UNITS: dict[DurationUnit, str] = {
    "minutes": "mn|m|分",
    "hours": "std|时",
    "days": "d|日",
    "seconds": "s",
    "weeks": "w",
}
UNIT_PATTERNS = {unit: f"{words}|{_SHORT_UNITS[unit]}" for unit, words in _FULL_UNITS.items()}

NO_DOWNTIME = r"(?:[未不无]|没有?)(?:停[机产线]|影响生产)|no (?:stoppage|down ?time)"

_OTHER_HOURS = {"刻钟": 0.25, "钟": 1.0, "fortnight": 336.0, "昼夜": 24.0}
_FRACTIONS = {"half": 0.5, "半": 0.5, "quarter": 0.25, "three quarters": 0.75}
_COUNT = (
    r"(?:(?:an? |one )?(?P<fraction>half|quarter|three[ -]quarters|半)(?: of)?(?:[ -]an?(?= |-))?"
    rf"|(?P<weeks>\d+(?=w(?![a-z])))|(?P<number>{NUMBER})(?: of an?(?= ))?|an?(?= )|(?P<one_or_so>个把)"
    r"|(?=(?:hour|day) and a))"
)
_JOINER = r",? ?(?:and |零|又)?"


def _build_term_pattern(units: str) -> str:
    """Return the pattern of one count with its unit: "2.5 h", "an hour and a half", 一个半小时, 两个多小时."""
    return (
        rf"{_COUNT}(?P<more>[ -]?个?[多来余]个?)?[ -]?(?P<half>个半)?个?"
        rf"(?P<unit>刻钟|昼夜|fortnight|{units})(?![a-z])(?:(?<=天)[一两二三四五六七]夜)?"
        rf"(?P<half_after>半|{ADDED_FRACTION})?"
    )


_ANY_UNIT = "|".join(UNIT_PATTERNS.values())
_TERM = rf"{_JOINER}{_build_term_pattern(_ANY_UNIT)}\.?"
_COLON_FORMAT = re.compile(r"(?:(\d+) days?,? )?(\d+):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)? ?(h|hrs?|hours|mins?)?")
_ISO_FORMAT = re.compile(r"p(?=\d+[dw]|t\d)(\d+[dw])?(?:t(.+))?")
_RANGE_SEPARATOR = re.compile(RANGE_SEPARATOR)


def parse_duration(
    text: str,
    default_unit: DurationUnit | None = None,
    decimal_mark: DecimalMark = "point",
    colon_unit: DurationUnit = "hours",
) -> Quantity | None:
    """Parse a duration, such as "1h30", "an hour and a half", 一百二十分钟 or "2-3 hours", into hours.

    A bare number is in `default_unit`, and is rejected without one. `colon_unit` is that of the first field of "1:30".
    """
    if len(text) > MAX_VALUE_LENGTH:
        return None
    folded, is_hedged = strip_hedges(fold(text).strip().lstrip("+"))
    if match := _COLON_FORMAT.fullmatch(folded):
        return Quantity(round(_compute_colon_hours(match, colon_unit), 6), is_hedged)
    if match := _ISO_FORMAT.fullmatch(folded):
        folded = "".join(match.groups(""))
    folded = normalize_decimals(folded, decimal_mark)
    duration = _parse_terms(folded) or _parse_range(folded)
    if not duration and default_unit and (number := parse_number(folded)):
        duration = number._replace(value=number.value * UNIT_HOURS[default_unit])
    return duration and Quantity(round(duration.value, 6), duration.is_approximate or is_hedged)


def find_durations(text: str, *, allow_short_units: bool = False) -> Iterator[ValueSpan[Quantity]]:
    """Yield the durations in `text`. With `allow_short_units`, "30m", "2d" and 十分 are durations too."""
    return scan_values(text, compile_pattern(build_duration_pattern(allow_short_units)), parse_duration)


@cache
def build_duration_pattern(allow_short_units: bool = False) -> str:
    """Return a pattern without groups that delimits a duration in running text."""
    first_term, later_term = (
        strip_group_names(_build_term_pattern(units))
        for units in (_ANY_UNIT if allow_short_units else "|".join(_FULL_UNITS.values()), _ANY_UNIT)
    )
    # The 30 of "1h30" and the 二十 of 一小时二十.
    bare_minutes = (
        r"(?<=h)[0-5]\d(?![\w.]\d|[a-z0-9])"
        rf"|(?<=[时rs]) ?(?:and )?(?:[0-5]\d|[二三四五]?十五?|{ENGLISH_INTEGER})(?=$|[,;。!]|\.(?!\d))"
    )
    # After a comma, only minutes continue a duration.
    joiner = rf"(?:(?!,)|(?=, ?\d+ ?min)){_JOINER}|{RANGE_SEPARATOR}"
    return rf"{first_term}(?:(?:{joiner}){later_term}){{0,3}}(?:{bare_minutes})?"


def _parse_terms(folded: str) -> Quantity | None:
    """Sum terms whose units decrease. A trailing bare number is in the next smaller unit."""
    total, position, is_approximate, previous_unit_hours = 0.0, 0, False, float("inf")
    while term := compile_pattern(_TERM).match(folded, position):
        count, unit_hours = _parse_count(term), _get_unit_hours(term["unit"])
        if not count or unit_hours >= previous_unit_hours:
            return None
        total += count.value * unit_hours
        is_approximate |= count.is_approximate
        position, previous_unit_hours = term.end(), unit_hours
    if not position:
        return None
    if remainder := folded[position:].strip().removeprefix("and "):
        subdivisions = {24: 24, 1: 60, 1 / 60: 60}.get(previous_unit_hours, 0)
        count = None if remainder[0] in "-~" else parse_number(remainder)
        if not count or count.value >= subdivisions:
            return None
        total += count.value * previous_unit_hours / subdivisions
    return Quantity(total, is_approximate)


def _parse_count(term: re.Match[str]) -> Quantity | None:
    count: Quantity | None = Quantity(1.0)
    if term["fraction"]:
        count = Quantity(_FRACTIONS[term["fraction"].replace("-", " ")])
    elif written := term["number"] or term["weeks"]:
        count = parse_number(written)
    suffix = term["half"] or term["half_after"]
    fraction = parse_added_fraction(suffix) if suffix else 0
    return count and Quantity(count.value + fraction, count.is_approximate or bool(term["more"] or term["one_or_so"]))


def _parse_range(folded: str) -> Quantity | None:
    """Parse a range whose bounds both have a unit: "30 min - 1 h", 半小时到一小时."""
    for separator in _RANGE_SEPARATOR.finditer(folded):
        low, high = _parse_terms(folded[: separator.start()]), _parse_terms(folded[separator.end() :])
        if low and high:
            return compute_midpoint(low.value, high.value)
    return None


@cache
def _get_unit_hours(word: str) -> float:
    return next(
        (UNIT_HOURS[unit] for unit, words in UNIT_PATTERNS.items() if re.fullmatch(words, word)),
        _OTHER_HOURS.get(word, 0),
    )


def _compute_colon_hours(match: re.Match[str], colon_unit: DurationUnit) -> float:
    days, first, second, third = (int(field or 0) for field in match.groups()[:4])
    if match[5]:
        colon_unit = "minutes" if match[5].startswith("m") else "hours"
    if colon_unit == "days" and not match[1]:
        return first * 24 + second + third / 60
    if colon_unit == "minutes" and not (match[1] or match[4]):
        return first / 60 + second / 3600
    return days * 24 + first + second / 60 + third / 3600
