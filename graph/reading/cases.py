"""A table and its mapping, turned into cases. The work goes by column, so each distinct cell is parsed once."""

import re
from collections.abc import Iterable
from dataclasses import fields
from itertools import islice, repeat
from typing import Any

from graph.case import Case
from graph.reading.case_amounts import read_amounts
from graph.reading.case_times import read_times
from graph.reading.cell_reader import CellReader
from graph.reading.column import Column, filter_columns
from graph.reading.grouping import apply_group_values, fill_down, find_headings
from graph.reading.headers import header_key
from graph.reading.log_file import LogSheet
from graph.reading.mapping import LABEL_FIELDS, TEXT_FIELDS
from graph.reading.options import ReadOptions
from graph.reading.order_lines import combine_order_lines
from graph.reading.profile import parse_flag
from graph.reading.rich_text import without_markup
from graph.reading.status_columns import (
    correct_statuses,
    find_cancelled_rows,
    list_status_warnings,
    mark_status_columns,
)
from graph.reading.summary_rows import find_stray_rows, find_totals, find_uneventful_rows
from graph.reading.tables.sheet import MergedCopy, Remark
from graph.reading.tables.table import Table
from graph.reading.unused_columns import list_column_warnings
from graph.reading.work_type_columns import (
    PREVENTIVE,
    is_plan_id,
    is_preventive_category,
    is_preventive_text,
    read_work_types,
)
from nlu_models.errors import UserError

_FORMATTED_NUMBER = re.compile(r"[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,2}([ .]\d{3}){2,}|\d+\.0")
_ASSET_ID = r"[A-Z]{1,6}[-_]?\d{1,8}[A-Z]?"
_ASSET_WITH_NAME = re.compile(
    rf"(\S.{{0,80}}?) ?[(（\[]({_ASSET_ID})[)）\]]|({_ASSET_ID})(?: [-–] |: | ?(?=[一-鿿]{{2}}))(\S.{{0,80}})"
)


def read_cases(table: Table, columns: list[Column], file: str, delimiter: str, options: ReadOptions) -> LogSheet:
    """Raises UserError if a column has two readings that would give different figures."""
    if ambiguity := next((column.ambiguity for column in columns if column.ambiguity), ""):
        raise UserError(ambiguity)
    sheet = LogSheet("", "cases", columns, skips=list(table.skips), notes=list(table.notes))
    reader = CellReader(table, columns, sheet.notes)
    values: dict[str, Iterable[Any]] = {
        field: _read_text(reader, field) for field in (*LABEL_FIELDS, *TEXT_FIELDS, "spares")
    }
    values |= {field: map(without_markup, values[field]) for field in TEXT_FIELDS}
    values["id"] = map(_without_grouping, values["id"])
    values["work_type"] = _read_work_types(reader)
    values |= _split_assets(reader)
    times = read_times(reader, options)
    values |= times | read_amounts(reader, delimiter, options, times)
    mark_status_columns(columns)
    cancelled_indexes = find_cancelled_rows(reader)
    values["other"] = _read_other_cells(reader, options, cancelled_indexes)
    values |= {"file": repeat(file), "row": [row.number for row in table.rows]}
    cases = list(map(Case, *(values[field.name] for field in fields(Case) if field.name in values), strict=False))

    headings = find_headings(table, columns)
    cases = _skip_rows(cases, set(headings), "a heading", sheet)
    empty_rows = {case.row for case in cases if not _says_something(case)}
    cases = _skip_rows(cases, empty_rows, "no text, asset, date, code or cost", sheet)
    cases = _skip_rows(cases, find_uneventful_rows(cases), "no fault is recorded", sheet)
    cases = _skip_rows(cases, find_totals(cases), "a total", sheet)
    cases = combine_order_lines(cases, _find_merged_rows(reader), _find_parent_ids(reader), sheet.skips, sheet.notes)
    cases = _skip_rows(cases, find_stray_rows(cases), "no date, text or id like those of the other rows", sheet)
    sheet.cases = apply_group_values(fill_down(cases, columns, sheet.notes), table, columns, headings)
    sheet.status_values = {
        cell for column in columns if column.status_header for cell in set(table.columns[column.index]) if cell
    }
    sheet.warnings += list_column_warnings(columns)
    sheet.warnings += list_status_warnings(reader, options.columns, {case.row for case in cases}, cancelled_indexes)
    sheet.skips.sort(key=lambda skip: skip.row)
    return sheet


def _skip_rows(cases: list[Case], row_numbers: set[int], reason: str, sheet: LogSheet) -> list[Case]:
    """Return `cases` without those in `row_numbers`, which are listed in `sheet` as skipped for `reason`."""
    if not row_numbers:
        return cases
    sheet.skips += (Remark(number, reason) for number in row_numbers)
    sheet.notes[:] = (note for note in sheet.notes if note.row not in row_numbers)
    return [case for case in cases if case.row not in row_numbers]


def _without_grouping(id: str) -> str:
    """A spreadsheet may have formatted the id as a number."""
    return re.sub(r"\D", "", id.removesuffix(".0")) if _FORMATTED_NUMBER.fullmatch(id) else id


def _says_something(case: Case) -> bool:
    told = case.symptom or case.narrative or case.cause or case.repair or case.check or case.spares or case.code
    return bool(told or case.asset_id or case.reported or case.finished or case.cost or case.downtime_hours)


def _read_text(reader: CellReader, field: str) -> Iterable[str]:
    columns = filter_columns(reader.columns, field)
    if field == "cause":  # a class of causes comes before its analysis
        columns.sort(key=lambda column: column.cells.distinct > 0.5)
    parts = [_get_texts(reader, column) for column in columns]
    if not parts:
        return repeat("")
    joint = " " if field in LABEL_FIELDS else "\n"
    texts = (
        parts[0]
        if len(parts) == 1
        else [joint.join(dict.fromkeys(filter(None, row))) for row in zip(*parts, strict=True)]
    )
    return map(str, texts)  # not the marked kinds of cell


def _get_texts(reader: CellReader, column: Column) -> list[str]:
    cells = reader.by_header[column.header]
    if column.field == "work_type":
        cells = read_work_types(column, cells)
    # A formula shows an empty cell as 0. Among other numbers, it can be a line's or a machine's number.
    is_numbering = column.field in ("id", "workshop", "asset") and column.cells.numbers > 0.5
    return cells if is_numbering or "0" not in cells else ["" if cell == "0" else cell for cell in cells]


def _read_work_types(reader: CellReader) -> Iterable[str]:
    """Return the work types. Without them, a maintenance plan, the category or the text can mark preventive work."""
    if any(column.cells.filled for column in filter_columns(reader.columns, "work_type")):
        return _read_text(reader, "work_type")
    categories = set(
        filter(is_preventive_category, set(islice(_read_text(reader, "category"), len(reader.table.rows))))
    )
    texts = next(
        iter((reader.get_cells("symptom") or reader.get_cells("narrative") or reader.get_cells("repair")).values()),
        repeat(""),
    )
    plans = next((reader.by_header[column.header] for column in reader.get_fallbacks("work_type")), repeat(""))
    return (
        category if category in categories else PREVENTIVE if is_plan_id(plan) or is_preventive_text(text) else ""
        for category, text, plan in zip(_read_text(reader, "category"), texts, plans, strict=False)
    )


def _split_assets(reader: CellReader) -> dict[str, Iterable[str]]:
    """Return ids and names if the only asset column holds both, as in "Filler (A112)" or "P-101 - Feed pump"."""
    columns = list(reader.get_cells("asset", "asset_name").values())
    if len(columns) != 1 or not _ASSET_WITH_NAME.fullmatch(next(filter(None, columns[0]), "")):
        return {}
    matches = {cell: _ASSET_WITH_NAME.fullmatch(cell) for cell in set(columns[0]) - {""}}
    pairs = {cell: (each[2] or each[3], each[1] or each[4]) for cell, each in matches.items() if each}
    # An id that goes with several names is a model or a line.
    if len(pairs) < 0.8 * len(matches) or len(dict(pairs.values())) < len(pairs):
        return {}
    ids, names = zip(*(pairs.get(cell, (str(cell), "")) for cell in columns[0]), strict=True)
    return {"asset": ids, "asset_name": names}


def _find_merged_rows(reader: CellReader) -> set[int]:
    """Return the numbers of the rows whose id or description is merged down from the row above."""
    columns = [
        *reader.get_cells("id").values(),
        *list((reader.get_cells("symptom") or reader.get_cells("narrative")).values())[:1],
    ]
    return {
        row.number
        for cells in columns
        if MergedCopy in set(map(type, cells))
        for row, cell in zip(reader.table.rows, cells, strict=True)
        if isinstance(cell, MergedCopy)
    }


def _find_parent_ids(reader: CellReader) -> dict[int, str]:
    """Return the parent's id by row number, for the rows that Maximo marks as tasks of a work order."""
    columns = {header_key(header): cells for header, cells in reader.by_header.items()}
    parents = next((cells for key, cells in columns.items() if key.startswith("parent")), None)
    if not parents or "istask" not in columns:
        return {}
    rows = zip(reader.table.rows, parents, columns["istask"], strict=True)
    return {row.number: parent for row, parent, is_task in rows if parent and parse_flag(is_task)}


def _read_other_cells(
    reader: CellReader, options: ReadOptions, cancelled_indexes: set[int]
) -> list[tuple[tuple[str, str], ...]]:
    kept: dict[str, list[str]] = {}
    for column in filter_columns(reader.columns, "", "ignore", "status", "meaning", "failed_part"):
        cells = reader.table.columns[column.index]
        kept[column.status_header or column.header] = (
            correct_statuses(cells, options.columns) if column.status_header else cells
        )
    pairs = [map({cell: cell and (header, str(cell)) for cell in cells}.get, cells) for header, cells in kept.items()]
    others: list[tuple[Any, ...]] = [tuple(filter(None, row)) for row in zip(*pairs, strict=True)]
    others = others or [()] * len(reader.table.rows)
    for position in cancelled_indexes:
        others[position] += (("Status", "Cancelled"),)
    for position, unread in reader.unread.items():
        others[position] += tuple(unread)
    return others
