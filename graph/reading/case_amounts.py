"""Reads the cost and the downtime of each row."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta

from graph.reading.case_times import Times, get_next_occurrence
from graph.reading.cell_reader import CellReader
from graph.reading.column import Column, filter_columns
from graph.reading.options import ReadOptions
from graph.reading.profile import parse_flag, read_clock_cell
from graph.reading.tables.numbers import DecimalMark, settle_mark
from graph.reading.tables.sheet import MergedCopy, Remark
from graph.reading.tables.units import is_range, money_multiple, read_hours, read_money, time_unit
from graph.reading.time_columns import find_stop_flag, get_stop_interval_end, infer_time_unit
from nlu_models.errors import UserError
from nlu_models.values.decimals import DECIMAL, parse_decimal

_UNIT_SAMPLE_SIZE = 1000

Amounts = list[float | None]


def read_amounts(
    reader: CellReader, delimiter: str, options: ReadOptions, times: dict[str, Times]
) -> dict[str, Amounts]:
    cost_parts = reader.get_fallbacks("cost")
    headers = [column.header for column in filter_columns(reader.columns, "downtime_hours", "cost") + cost_parts]
    for header in headers:
        # A sum that is merged over several rows was spent once.
        reader.by_header[header] = ["" if isinstance(cell, MergedCopy) else cell for cell in reader.by_header[header]]
    mark = options.decimal or settle_mark({header: reader.by_header[header] for header in headers}, delimiter)
    row_count = len(reader.table.rows)
    costs = _sum_rows(
        [_read_costs(reader, column, mark) for column in filter_columns(reader.columns, "cost")], row_count
    )
    if cost_parts and None in costs:
        sums = _sum_rows([_read_costs(reader, column, mark) for column in cost_parts], row_count)
        totals = reader.table.columns[filter_columns(reader.columns, "cost")[0].index]
        costs = [cost if cell else total for cost, total, cell in zip(costs, sums, totals, strict=True)]
    if end := get_stop_interval_end(reader.columns):
        end.unit = "ends the downtime"
        return {"cost": costs, "downtime_hours": _measure_stops(reader, times)}
    hours = [
        _read_downtimes(reader, column, mark, times) for column in filter_columns(reader.columns, "downtime_hours")
    ]
    return {"cost": costs, "downtime_hours": _sum_rows(hours, row_count)}


def _read_costs(reader: CellReader, column: Column, mark: DecimalMark) -> Amounts:
    multiple = money_multiple(column.header)
    column.unit = f"× {multiple:,}" if multiple > 1 else ""
    known = {cell: read_money(cell, multiple, mark) for cell in set(reader.by_header[column.header])}
    if column.fallback_for:
        return list(map(known.get, reader.by_header[column.header]))
    _note_ranges(reader, column.header, known)
    amounts = reader.read_values(column.header, known, "a sum of money")
    if not column.quantity_header:
        return amounts
    column.unit += f'× column "{column.quantity_header}"'
    cells = reader.by_header[column.quantity_header]
    is_hours = time_unit(column.quantity_header) == "hours"
    quantities = {cell: _parse_quantity(cell, is_hours, mark) for cell in set(cells)}
    return [price and round(price * quantities[cell], 6) for price, cell in zip(amounts, cells, strict=True)]


def _parse_quantity(cell: str, is_hours: bool, mark: DecimalMark) -> float:
    """Return the hours or the count in `cell`. Without a number, hours are 0 and a count of parts is 1."""
    if is_hours:
        return read_hours(cell, "hours", mark) or 0
    count = parse_decimal(found[0], mark) if (found := re.search(DECIMAL, cell)) else None
    return 1 if count is None else count


def _read_downtimes(reader: CellReader, column: Column, mark: DecimalMark, times: dict[str, Times]) -> Amounts:
    cells = reader.by_header[column.header]
    unit = column.time_unit or time_unit(column.header)
    neighbour = next((other for other in reader.columns if other.index == column.index + 1), None)
    if not unit and neighbour and neighbour.cells.is_unit and time_unit(neighbour.cells.example):
        neighbour.assign("ignore", "header")
        column.unit = f'in the unit of column "{neighbour.header}"'
        units = [time_unit(cell) or "hours" for cell in reader.by_header[neighbour.header]]
        known = {cell: read_hours(cell, "hours", mark) for cell in set(cells)}
        readable = reader.read_values(column.header, known, "a length of time")
        return [
            value and read_hours(cell, each, mark) for value, cell, each in zip(readable, cells, units, strict=True)
        ]
    if unit:
        column.unit = "" if unit == "hours" else f"from {unit}"
    else:
        rows = slice(None, None, len(cells) // _UNIT_SAMPLE_SIZE + 1)
        timed = all(
            any(each.cells.times_of_day > 0.5 for each in filter_columns(reader.columns, name)) for name in times
        )
        spans = list(map(_get_hours_between, times["reported"][rows], times["finished"][rows], strict=True))
        unit = infer_time_unit(column, cells[rows], spans if timed else [None] * len(spans))
        if not unit:
            raise UserError(
                f'"{column.cells.example}" in column "{column.header}" could be minutes or hours. Say which: '
                f'--map "{column.header}=downtime_minutes" or --map "{column.header}=downtime_hours".'
            )
        column.unit = f"taken as {unit}"
    known = {cell: read_hours(cell, unit, mark) for cell in set(cells)}
    _note_ranges(reader, column.header, known)
    return reader.read_values(column.header, known, "a length of time")


def _measure_stops(reader: CellReader, times: dict[str, Times]) -> Amounts:
    """Return the hours from each stop to its restart. The stop is the reported time unless it has a column."""
    starts, ends = times["reported"], times["finished"]
    if stop_columns := reader.get_fallbacks("downtime_hours"):
        stop_columns[0].unit = "starts the downtime"
        cells = reader.by_header[stop_columns[0].header]
        clocks = {cell: read_clock_cell(cell) for cell in set(cells)}
        starts = [
            reader.dates.get(cell) or (end - (end - stop) % timedelta(days=1) if end and stop else None)
            for cell, end in zip(cells, ends, strict=True)
            for stop in [get_next_occurrence(end, clocks[cell])]
        ]
    else:
        for cells in reader.get_cells("reported").values():  # a date whose time of day is missing starts no stop
            starts = [start if cell else None for start, cell in zip(starts, cells, strict=True)]
    if flag := find_stop_flag(reader.columns):
        rows = zip(starts, ends, reader.by_header[flag.header], strict=True)
        starts = [end if parse_flag(cell) is False else start for start, end, cell in rows]
    hours = map(_get_hours_between, starts, ends, strict=True)
    return [None if span is None or span < 0 else round(span, 6) for span in hours]


def _note_ranges(reader: CellReader, header: str, known: Mapping[str, float | None]) -> None:
    ranges = {cell for cell, value in known.items() if value is not None and is_range(cell)}
    for row, cell in zip(reader.table.rows, reader.by_header[header] if ranges else (), strict=False):
        if cell in ranges:
            note = f'"{cell}" in column "{header}" is approximate, and was read as {known[cell]:g}'
            reader.notes.append(Remark(row.number, note))


def _get_hours_between(start: datetime | None, end: datetime | None) -> float | None:
    return (end - start) / timedelta(hours=1) if start and end else None


def _sum_rows(columns: list[Amounts], row_count: int) -> Amounts:
    if len(columns) < 2:
        return columns[0] if columns else [None] * row_count
    rows = ([value for value in row if value is not None] for row in zip(*columns, strict=True))
    return [round(sum(values), 6) if values else None for values in rows]
