"""Values that a sheet states once for several rows: in its title, in a heading row, or in a group's first row."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from graph.case import Case
from graph.reading.column import Column, filter_columns
from graph.reading.documents import Line
from graph.reading.report_entries import entries
from graph.reading.tables.sheet import Remark, Sheet
from graph.reading.tables.table import Table, count_words
from graph.reading.work_type_columns import PREVENTIVE

_WORKSHOP_NAME = re.compile(
    r"[^\s:：]{1,8}(?:车间|車間|分厂|工段)|(?:\w+ ){1,2}(?:work)?shop|(?:workshop|line) \w{1,3}", re.I
)
_WORKSHOP_LABEL = re.compile(r"车间|車間|workshop", re.IGNORECASE)
_ASSET_ID = re.compile(
    r"(?!sheet|table|page|week|wk|fy|q\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{1,6}-\d{1,4}[a-z]?", re.I
)
_PREVENTIVE_TITLE = re.compile(
    r"(?:\d{1,4}[年月]度?)*(?:设备)?(?:日常|定期)?(?:保养|点检|巡检|润滑|预防性维[护修])(?:记录|台账|明细)?表?"
    r"|(?:ppm|pms|pm(?= )|(?:preventive|preventative|planned|scheduled) maintenance)(?: (?:log|records?|history))?",
    re.IGNORECASE,
)
_MAX_HEADING_WORDS = 8
_MIN_DIARY_DAYS = 5  # dates in ascending order that show a log to be written day by day
_MIN_BLANK_SHARE = 0.15


def find_headings(table: Table, columns: list[Column]) -> dict[int, str]:
    """Return the text of each row that fills only its first cell in a table of full rows, by row number."""
    widths = sorted(sum(map(bool, row.cells)) for row in table.rows[:1000])
    if not widths or widths[len(widths) * 2 // 3] < 4:
        return {}
    first = next((index for index, cells in enumerate(table.columns) if any(cells)), 0)
    if any(column.index == first for column in filter_columns(columns, "check", "cause", "repair", "spares", "cost")):
        return {}  # a lone cell there continues the row above
    return {
        number: cells[first]
        for number, cells in table.rows
        if cells[first] and cells.count("") == len(cells) - 1 and count_words(cells[first]) <= _MAX_HEADING_WORDS
    }


def apply_group_values(cases: list[Case], table: Table, columns: list[Column], headings: dict[int, str]) -> list[Case]:
    """Fill a workshop, asset or work type that has no column from the title, the sheet's name and `headings`."""
    lines = [Line(row.number, cell) for row in table.title_rows for cell in row.cells if cell]
    blocks: list[Line | Sheet] = [Sheet(rows=table.title_rows), *lines]
    labelled = (entry for block in blocks for entry in entries(block))
    values = _parse_name(table.name)
    if any(_PREVENTIVE_TITLE.fullmatch(line.text) for line in lines):
        values["work_type"] = PREVENTIVE
    values |= _select_values((each.label, each.field, each.value) for each in labelled)
    mapped = {column.field for column in columns if column.cells.filled}
    if "asset_name" in mapped:
        mapped.add("asset")
    if not values.keys() - mapped and not headings:
        return cases
    pending = sorted(headings.items(), reverse=True)
    filled = []
    for case in cases:
        while pending and pending[-1][0] < case.row:
            values |= _parse_heading(pending.pop()[1])
        changes: dict[str, Any] = {name: value for name, value in values.items() if name not in mapped}
        filled.append(replace(case, **changes) if changes else case)
    return filled


def _parse_heading(text: str) -> dict[str, str]:
    labelled = [(entry.label, entry.field, entry.value) for entry in entries(Line(0, text))]
    values = _parse_name(text.strip("-—=* ")) | _select_values(labelled)
    values.pop("work_type", None)  # a heading "PM" can be a shift
    return values


def _parse_name(text: str) -> dict[str, str]:
    if _PREVENTIVE_TITLE.fullmatch(text):
        return {"work_type": PREVENTIVE}
    if _WORKSHOP_NAME.fullmatch(text) and not re.match("(?i)全|各|所有|all ", text):
        return {"workshop": text}
    return {"asset": text} if _ASSET_ID.fullmatch(text) else {}


def _select_values(labelled: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """A title's "Department" is as often that of its author, and its "Asset" as often "All"."""
    return {
        field: value
        for label, field, value in labelled
        if 0 < len(value) <= 40
        and not re.match(r"(?i)all\b|全部|所有|\*", value)
        and (field in ("asset", "asset_name", "model") or (field == "workshop" and _WORKSHOP_LABEL.search(label)))
        and (field != "asset" or re.search(r"\d", value))
    }


def fill_down(cases: list[Case], columns: list[Column], notes: list[Remark]) -> list[Case]:
    """Fill the blanks of leading columns that state each value once, as a merged cell does when saved as CSV."""
    leading = [column for column in columns if column.field not in ("id", "row_number") and column.cells.filled]
    for column in leading[:3]:
        name = column.field
        if name not in ("reported", "workshop", "asset", "asset_name", "model"):
            break
        if column.cells.filled == 1 or column.cells.clocks > 0.5 or not _is_stated_once(cases, name):
            if name == "workshop":
                continue
            break  # the rows are not grouped by this column, nor then by a later one
        filled: list[Case] = []
        for case in cases:
            is_blank = not getattr(case, name) and all(header != column.header for header, _ in case.other)
            if is_blank and (name != "reported" or not case.finished):
                case = replace(case, **{name: getattr(filled[-1], name)})
                notes.append(Remark(case.row, f'column "{column.header}" is blank, so the value above was used'))
            filled.append(case)
        cases = filled
    return cases


def _is_stated_once(cases: list[Case], name: str) -> bool:
    values = [getattr(case, name) for case in cases]
    stated = list(filter(None, values))
    if not stated or not values[0]:
        return False
    is_often_blank = len(values) - len(stated) >= max(2, _MIN_BLANK_SHARE * len(values))
    if name != "reported":
        return is_often_blank and len(set(stated)) == len(stated)
    is_diary = len(stated) >= _MIN_DIARY_DAYS and not any(case.id for case in cases)
    return (is_often_blank or is_diary) and all(before.date() < after.date() for before, after in pairwise(stated))
