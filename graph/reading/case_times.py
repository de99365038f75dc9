"""Reads the reported and finish times of each row, from date columns, clock columns and their fallbacks."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from graph.reading.cell_reader import CellReader, is_clock
from graph.reading.column import filter_columns
from graph.reading.mapping import TIME_FIELDS
from graph.reading.options import ReadOptions
from graph.reading.profile import read_clock_cell
from graph.reading.tables.dates import read_dates

Times = list[datetime | None]


def read_times(reader: CellReader, options: ReadOptions) -> dict[str, Times]:
    columns = filter_columns(reader.columns, *TIME_FIELDS) + reader.get_fallbacks(
        "reported", "finished", "downtime_hours"
    )
    days = {column.header: reader.by_header[column.header] for column in columns if column.cells.clocks <= 0.5}
    reader.dates = read_dates(
        {column.header: reader.by_header[column.header] for column in columns}, options.date_order, options.zone
    )
    found: dict[str, Times] = {}
    for field in TIME_FIELDS:
        times: Times = [None] * len(reader.table.rows)
        for header in (header for header in reader.get_cells(field) if header in days):
            times = _coalesce(times, reader.read_values(header, reader.dates, "a date"))
        for column in reader.get_fallbacks(field):
            times = _coalesce(times, map(reader.dates.get, reader.by_header[column.header]))
        for header in reader.get_cells(field):
            if header not in days:
                times = _add_times_of_day(reader, header, times, found.get("reported"))
            elif field == "finished" and any(map(is_clock, set(days[header]) - reader.dates.keys())):
                ends = map(get_next_occurrence, found["reported"], map(read_clock_cell, days[header]), strict=True)
                times = _coalesce(times, ends)  # the date is written only where it is another day
        found[field] = times
    return found


def _add_times_of_day(reader: CellReader, header: str, days: Times, starts: Times | None) -> Times:
    """An end time without a day of its own is the first such time after the start."""
    cells = reader.by_header[header]
    known = {cell: read_clock_cell(cell) for cell in set(cells)}
    dated = reader.dates  # a few cells can have their date too
    times = list(days)
    for position, cell in enumerate(cells):
        day, clock = days[position], known[cell]
        if clock is None:
            times[position] = dated.get(cell, day)
            if cell and cell not in dated:
                reader.keep_as_text(position, header, "is not a time of day")
        elif day:
            times[position] = day.replace(hour=0, minute=0, second=0) + clock
        elif starts and starts[position]:
            times[position] = get_next_occurrence(starts[position], clock)
        elif clock:
            reader.keep_as_text(position, header, "has no date to go with it")
    return times


def _coalesce(times: Times, fallbacks: Iterable[datetime | None]) -> Times:
    return [time or fallback for time, fallback in zip(times, fallbacks, strict=True)]


def get_next_occurrence(start: datetime | None, clock: timedelta | None) -> datetime | None:
    """Return the first time at or after `start` whose time of day is `clock`."""
    if start is None or clock is None:
        return None
    return start + (start.replace(hour=0, minute=0, second=0) + clock - start) % timedelta(days=1)
