"""Completes dates that lack a year, or a year and a month, from the dates around them or from the sheet's title."""

import re
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from graph.reading.tables.dates import possible_dates
from graph.reading.tables.sheet import MergedCopy, Remark, Row, TypedNumber
from graph.reading.tables.table import Table, sample_cells
from nlu_models.normalise import fold
from nlu_models.values.dates import MONTH, WEEKDAYS, parse_month
from nlu_models.values.numbers import CHINESE_NUMERALS, parse_integer

_NUMBER = rf"(?:\d\d?|[{CHINESE_NUMERALS}]{{1,3}})"
_ORDINAL = "(?:st|nd|rd|th)"
_PARTIAL_DATE = re.compile(
    rf"(?:(?:{'|'.join(name[:3] for name in WEEKDAYS)})[a-z]*[.,]? )?"
    rf"(?:(?P<first>\d\d?)(?P<separator>[-/.。])(?P<second>\d\d?)[日号]?"
    rf"|(?P<month>{_NUMBER}|元)月(?P<day>{_NUMBER})[日号]?"
    rf"|(?P<day_before>\d\d?){_ORDINAL}?[- ]?(?P<name_after>{MONTH})\.?"
    rf"|(?P<name_before>{MONTH})\.?[- ]?(?P<day_after>\d\d?){_ORDINAL}?"
    rf"|(?P<lone_day>{_NUMBER})(?:[日号]|{_ORDINAL}))"
    # What follows is a time of day, or a remark without digits such as the shift.
    r"(?:(?:(?<=[日号])|,? )(?P<time>(?:[上下]午|晚上)? ?\d\d?(?:[:时点]| ?[ap]m).*)|[^\d./:~-]{0,12})"
)
# A full date in a title is usually that of the export.
_TITLE_YEAR = re.compile(r"(?<!\d)(?<!\d[-/.]\d[-/.])(?<!\d[-/.]\d\d[-/.])(20\d\d)(?!\d|[-/.年]\d\d?[-/.月]\d)")
_TITLE_MONTH = re.compile(rf"(?<![\d~至到-])({_NUMBER}|元)月(?!\d)|\b({MONTH})")
_MONTH_HEADERS, _DAY_HEADERS = ("month", "mm", "月", "月份"), ("day", "dd", "日", "日期")
_MAX_CELL_LENGTH = 40


def join_month_and_day(table: Table) -> Table:
    """Return `table` with one date column in place of adjacent month and day columns, if it has them."""
    names = [header.rpartition(" ")[2].lower() for header in table.headers]
    pairs = enumerate(pairwise(names))
    index = next((index for index, (month, day) in pairs if month in _MONTH_HEADERS and day in _DAY_HEADERS), None)
    if index is None or any(len(cell) > 3 for cell in sample_cells(table.columns[index + 1])):
        return table
    rows, month = [], None
    for number, cells in table.rows:
        month = parse_month(cells[index].removesuffix("月")) or month  # often written only where it changes
        date = f"{month}月{cells[index + 1]}" if month and cells[index + 1] else ""
        rows.append(Row(number, [*cells[:index], date, *cells[index + 2 :]]))
    return replace(table, headers=[*table.headers[:index], "Date (month, day)", *table.headers[index + 2 :]], rows=rows)


def complete_dates(table: Table, header: str, cells: list[str], titles: list[str], could_be_hours: bool) -> list[str]:
    """Return `cells` with a year in each date, and add a note to `table` if any was completed.

    The year puts a date nearest to the last full date above it. Without full dates, it is the one in `titles`.
    If `could_be_hours`, cells such as "1.5" and "2-3" are left as they are.
    """

    def match(cell: str) -> re.Match[str] | None:
        found = _PARTIAL_DATE.fullmatch(fold(cell)) if len(cell) <= _MAX_CELL_LENGTH else None
        is_duration = found and could_be_hours and not found["time"] and (found["separator"] or found["lone_day"])
        return None if is_duration and found and found["separator"] != "/" else found

    if not any(map(match, sample_cells(cells))):
        return cells
    full_dates = [None if match(cell) else _get_anchor(cell) for cell in cells]
    title_year, title_month = _find_title_period(titles)
    if title_year and all(date.year == title_year for date in filter(None, full_dates)):
        anchor, year_steps = datetime(title_year, title_month or 7, 1), [0]
    elif first_date := next(filter(None, full_dates), None):
        anchor, year_steps = first_date, [0, 1, -1]
    else:
        return cells
    previous = anchor if title_year and title_month else None
    completed = []
    for cell, full_date in zip(cells, full_dates, strict=True):
        if full_date:
            anchor = previous = full_date
        elif found := match(cell):
            spellings = (
                _spell_date(found, anchor.year + step, previous, header, isinstance(cell, TypedNumber))
                for step in year_steps
            )
            options = [(abs(time - anchor), time, text) for text in spellings for time in possible_dates(text)]
            if options:
                _, previous, text = min(options)
                anchor, cell = previous, MergedCopy(text) if isinstance(cell, MergedCopy) else text
        completed.append(cell)
    if (index := next((index for index, cell in enumerate(cells) if cell != completed[index]), None)) is not None:
        note = f'column "{header}" has dates without a year, such as "{cells[index]}", read as "{completed[index]}"'
        table.notes.append(Remark(table.rows[index].number, note))
    return completed


def _get_anchor(cell: str) -> datetime | None:
    """Return the date of `cell` if it has one reading. The readings of 11/3/25 are months or years apart."""
    times = set(possible_dates(cell))
    if len(times) > 1 and len({time.year for time in times}) == 1:
        return datetime(times.pop().year, 7, 1)
    return times.pop() if len(times) == 1 else None


def _find_title_period(titles: list[str]) -> tuple[int | None, int | None]:
    """Return the year and the month from the first of `titles` that names any, unless it names several."""
    years = next((found for title in titles if (found := set(_TITLE_YEAR.findall(title)))), set())
    named = ({parse_month("".join(each)) for each in _TITLE_MONTH.findall(fold(title))} for title in titles)
    months = next(filter(None, named), set())
    return int(years.pop()) if len(years) == 1 else None, months.pop() if len(months) == 1 else None


def _spell_date(found: re.Match[str], year: int, previous: datetime | None, header: str, is_number: bool) -> str:
    """Return the date of `found` in `year`. Under an English header, the table later decides the order in 4/2."""
    time = found["time"] or ""
    if found["separator"] and header.isascii():
        return f"{found['first']}/{found['second']}/{year} {time}".strip()
    day = parse_integer(
        found["second"] or found["day"] or found["day_before"] or found["day_after"] or found["lone_day"]
    )
    if found["lone_day"]:
        month = previous.month if previous else None
    else:
        month = parse_month(found["first"] or found["month"] or found["name_after"] or found["name_before"])
    if not month or not day:
        return ""
    if is_number and previous and previous.month == month and day < previous.day <= 10 * day <= 30:
        day *= 10  # Excel stores 3.10 as the number 3.1
    return f"{year}-{month:02}-{day:02} {time}".strip()
