"""Rewrites cells that depend on their context as self-contained cells, before the columns are mapped."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from graph.reading.headers import GUESSED, meanings
from graph.reading.partial_dates import complete_dates, join_month_and_day
from graph.reading.tables.dates import is_date, read_clock
from graph.reading.tables.sheet import MergedCopy, Row, TypedDuration, number_cell
from graph.reading.tables.table import Table, sample_cells

_DITTOS = frozenset(
    spelling
    for word in ("同上", "同上。", "同前", "〃", '"', "''", "”", "“", "ditto", "-do-", "same as above", "as above")
    for spelling in (word, word.upper(), word.capitalize())
)
_CLOCK = r"\d\d?[:：]\d\d(?:[:：]\d\d)?(?: ?[ap]m)?"
_CLOCK_RANGE = re.compile(
    rf"(?P<day>.{{0,20}}?) ?(?<!\d)(?P<start>{_CLOCK}) ?(?:[-–—~～至到]+|to) ?(?:次日)?(?P<end>{_CLOCK})", re.IGNORECASE
)
_UTC_OFFSET = re.compile(r"(?:T\d\d:\d\d(?::\d\d)?|\d[ T]\d\d?:\d\d:\d\d ?)-(?:0\d|1[0-2]):[03]0$")
_EARLY_DATE = re.compile(r"(?:(19[0-4]\d)[-/](\d\d?)[-/](\d\d?)|1/(\d\d?)/1900)(?: (\d\d?):(\d\d)(?::(\d\d))?)?")
_TICKED_OPTION = re.compile(r"[☑☒■✅▣]\s*([^☑☒■✅▣□☐]+)")


def expand_shorthand(table: Table, file_name: str) -> Table:
    """Return `table` with dittos, check boxes, time ranges, early-1900 dates and dates without a year expanded.

    `file_name` can state the year, as the title and the sheet's name can.
    """
    titles = [table.title, table.name, file_name]
    table = _split_clock_ranges(join_month_and_day(table))
    for index, header in enumerate(table.headers):
        cells = _select_ticked_options(_expand_dittos(table.columns[index]))
        fields = {meaning.field: meaning.doubt for meaning in meanings(header)}
        if fields.keys() & {"cost", "downtime_hours", "reported", "finished"}:
            cells = _restore_serial_numbers(cells, is_cost="cost" in fields)
        if any(fields.get(field, GUESSED) < GUESSED for field in ("reported", "finished")):
            cells = complete_dates(table, header, cells, titles, could_be_hours="downtime_hours" in fields)
        table.columns[index] = cells
    return table


def _expand_dittos(cells: list[str]) -> list[str]:
    if _DITTOS.isdisjoint(cells):
        return cells
    expanded = cells[:1]
    for cell in cells[1:]:
        expanded.append(str(expanded[-1]) if expanded[-1] and cell in _DITTOS else cell)
    return expanded


def _split_clock_ranges(table: Table) -> Table:
    """Replace the first column of cells such as "08:00-10:30" with a start column and an end column."""
    for index, header in enumerate(table.headers):
        sample = sample_cells(table.columns[index])
        ranges = [found for cell in sample if (found := _CLOCK_RANGE.fullmatch(cell)) and not _UTC_OFFSET.search(cell)]
        fields = {meaning.field for meaning in meanings(header)}
        if (
            2 * len(ranges) <= len(sample)
            or len({found[0] for found in ranges}) < len(ranges) / 20
            or "ignore" in fields
        ):
            continue  # shifts are ranges too, but few distinct ones
        rows = []
        for number, cells in table.rows:
            found = _CLOCK_RANGE.fullmatch(cells[index])
            times = [f"{found['day']} {found['start']}".strip(), found["end"]] if found else [cells[index], ""]
            rows.append(Row(number, [*cells[:index], *times, *cells[index + 1 :]]))
        labels = ("Down from", "Back up") if "downtime_hours" in fields else ("Start", "End")
        note = re.sub(r"[()（）\[\]]", " ", header).strip()
        headers = [*table.headers[:index], *(f"{label} ({note})" for label in labels), *table.headers[index + 1 :]]
        return replace(table, headers=headers, rows=rows)
    return table


def _restore_serial_numbers(cells: list[str], is_cost: bool) -> list[str]:
    """Excel shows a number in a date or time format as a day of the early 1900s: 30 hours are 1900-01-01 06:00."""
    sample = sample_cells(cells)
    if 2 * sum(is_date(cell) and not cell.isdecimal() for cell in sample) > len(sample):
        return cells
    serials = {cell: days for cell in set(cells) if (days := _parse_early_date(cell)) is not None}
    if not serials:
        return cells
    others = [cell for cell in sample if cell not in serials]
    has_clocks = (
        any(read_clock(cell) is not None for cell in others) if others else any(":" in cell for cell in serials)
    )
    restored = {
        cell: TypedDuration.from_timedelta(span)
        if has_clocks and not is_cost
        else number_cell(span / timedelta(days=1))
        for cell, span in serials.items()
    }
    return [
        MergedCopy(restored.get(cell, cell)) if isinstance(cell, MergedCopy) else restored.get(cell, cell)
        for cell in cells
    ]


def _parse_early_date(cell: str) -> timedelta | None:
    if not (found := _EARLY_DATE.fullmatch(cell)):
        return None
    year, month, day = (1900, 1, int(found[4])) if found[4] else map(int, found.groups()[:3])
    hour, minute, second = (int(part or 0) for part in found.groups()[4:])
    try:
        time = datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
    # Excel counts a 29 February 1900.
    return time - datetime(1899, 12, 31 if time < datetime(1900, 3, 1) else 30)


def _select_ticked_options(cells: list[str]) -> list[str]:
    """Reduce a form's cell such as "☑维修 □保养" to the options that are ticked."""
    if not any("□" in cell or "☐" in cell for cell in sample_cells(cells)):
        return cells
    return [
        " ".join(map(str.strip, _TICKED_OPTION.findall(cell))) if cell.startswith(tuple("☑☒■✅▣□☐")) else cell
        for cell in cells
    ]
