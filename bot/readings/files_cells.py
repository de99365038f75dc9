"""A sensor file's cells as times and values."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from bot.readings.batch import SWITCH_VALUES
from bot.readings.files_zones import find_repeat_shifts
from forecast.arrays import Floats
from forecast.cleaning import is_reading
from graph.reading.options import ReadOptions
from graph.reading.tables.dates import read_clock, read_dates
from graph.reading.tables.numbers import plain
from graph.reading.tables.sheet import TypedNumber
from nlu_models.values.dates import split_timestamp
from nlu_models.values.decimals import DECIMAL, DecimalMark, parse_decimal

_WITH_UNIT = re.compile(rf"([-+]?) ?({DECIMAL}) ?(?:[^\d\s.,:/+-][^\d]{{0,8}}[23]?(?:/[a-z]+)?)?")
_PLAIN = re.compile(r"-?\d{1,15}(\.\d+)?(e[+-]?\d\d?)?")
_LEDGER_MINUS = re.compile(r"^\(([\d., ]+)\)$|^([\d., ]+)-$")
EPOCH_PATTERN = re.compile(r"1\d{9}(\d{3}){0,3}([.,]\d+)?")  # seconds, down to nanoseconds
_BAD_QUALITY = ("bad", "uncertain", "invalid", "false", "坏", "无效", "异常")
_OPC_GOOD = "192"


def is_value(cell: str) -> bool:
    return _spelling(cell).rstrip(".。") in SWITCH_VALUES or bool(_WITH_UNIT.fullmatch(_spelling(cell)))


def read_numbers(cells: Sequence[str], mark: DecimalMark) -> Floats:
    return np.array([_value(cell, mark) for cell in cells], dtype=np.float64)


def read_values(cells: Sequence[str], mark: DecimalMark) -> Floats:
    """NaN where a cell holds no reading."""
    values = read_numbers(cells, mark)
    return np.where(is_reading(values), values, np.nan)


def read_times(
    header: str, cells: Sequence[str], clocks: Sequence[str] | None, options: ReadOptions
) -> tuple[Floats, Floats]:
    """Return seconds since 1970, or NaN, and for local times that occur twice the shift to the second occurrence."""
    dates = read_dates(
        {header: (cell for cell in cells if not EPOCH_PATTERN.fullmatch(cell))}, options.date_order, options.zone
    )
    times = np.full(len(cells), np.nan)
    parse_clock = cache(lambda cell: (read_clock(cell), split_timestamp(cell).zone))
    for row, cell in enumerate(cells):
        if cell not in dates:
            times[row] = float(cell[:10]) if EPOCH_PATTERN.fullmatch(cell) else np.nan
        elif clocks is None:
            times[row] = dates[cell].replace(tzinfo=options.zone).timestamp()
        else:
            clock, zone = parse_clock(clocks[row])
            if clock is not None:
                times[row] = (dates[cell] + clock).replace(tzinfo=zone or options.zone).timestamp()
    shifts = find_repeat_shifts(times, options.zone)
    for row in np.flatnonzero(shifts).tolist():
        if EPOCH_PATTERN.fullmatch(cells[row]) or split_timestamp((clocks or cells)[row]).zone:
            shifts[row] = 0
    return times, shifts


def find_bad_quality(header: str, cells: Sequence[str]) -> list[bool]:
    """Flag the rows that a quality column marks as bad, in words, as not valid, or with an OPC code below 192."""
    if "valid" in header.lower() and "1" in cells:
        return [cell not in ("1", "") for cell in cells]
    has_opc_codes = _OPC_GOOD in cells
    return [
        cell.lower().startswith(_BAD_QUALITY) or (has_opc_codes and cell.isdecimal() and int(cell[:9]) < int(_OPC_GOOD))
        for cell in cells
    ]


def _spelling(cell: str) -> str:
    return _LEDGER_MINUS.sub(r"-\1\2", plain(cell)) if len(cell) < 50 else ""


def _value(cell: str, mark: DecimalMark) -> float:
    if isinstance(cell, TypedNumber) or (mark == "point" and _PLAIN.fullmatch(cell)):
        return float(cell)
    text = _spelling(cell)
    found = _WITH_UNIT.fullmatch(text)
    if not found or (number := parse_decimal(found[2], mark)) is None:
        return SWITCH_VALUES.get(text.rstrip(".。"), np.nan)
    return -number if found[1] == "-" else number
