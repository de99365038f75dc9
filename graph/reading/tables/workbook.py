"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from datetime import datetime, timedelta

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from graph.reading.tables import limits
from graph.reading.tables.number_formats import FormattedCell, find_formatted_cells, format_number, parse_column_letters
from graph.reading.tables.sheet import MergedCopy, Row, Sheet, TypedDuration, number_cell, tidy
from graph.reading.tables.source import LOCKED
from nlu_models.errors import UserError

# A cell that closes at once has a format but no value, and takes no memory.
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c (?:[^<>]*? )?r=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")
_HARMLESS_AREA = 5_000_000


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        formatted_cells: dict[str, list[FormattedCell]] = {}
        if data.startswith(b"PK"):
            _check_areas(data)
            formatted_cells = find_formatted_cells(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            return [
                _sheet(book.get_sheet_by_name(name, load_merged_cells=True), formatted_cells.get(name, []))
                for name in names
            ]
    except PasswordError:
        raise UserError(LOCKED) from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise UserError(f"it is damaged, or not a workbook ({error}). Open it and save it again.") from None


def _check_areas(data: bytes) -> None:
    """calamine takes 32 bytes for every cell up to the farthest one, so that is looked for first."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        if not (name.startswith("xl/") and name.endswith(".xml") and "sheet" in name.lower()):
            continue
        filled, last_row, last_column, tail = 0, 0, b"A", b""
        with archive.open(name) as member:
            while chunk := member.read(1 << 22):
                if cells := _FILLED_CELL.findall(tail + chunk):
                    letters, numbers = zip(*cells, strict=True)
                    filled += len(cells)
                    last_row = max(last_row, *map(int, set(numbers)))
                    last_column = max(last_column, *set(letters), key=lambda column: (len(column), column))
                tail = chunk[-200:]
        columns = parse_column_letters(last_column)
        if last_row * columns > max(_HARMLESS_AREA, 50 * filled):
            raise UserError(
                f"a sheet reaches to row {last_row:,} and column {last_column.decode()}, but is nearly all empty. "
                "Delete the stray cell out there (Ctrl+End finds it), or save the sheet as CSV."
            )
        limits.check_size(last_row * columns, 1)


def _sheet(source: CalamineSheet, formatted_cells: list[FormattedCell]) -> Sheet:
    if source.start is None:
        return Sheet(source.name)
    top, left = source.start
    empty = [""] * source.width
    rows = source.to_python()
    grid = [empty if values == empty else list(map(_text, values)) for values in rows]
    for row_index, column_index, number_format in formatted_cells:
        if 0 <= row_index - top < len(grid) and 0 <= column_index - left < source.width:
            value = rows[row_index - top][column_index - left]
            if isinstance(value, int | float) and not isinstance(value, bool):
                grid[row_index - top][column_index - left] = format_number(value, number_format)
    del rows
    for (first_row, first_column), (last_row, _) in source.merged_cell_ranges:
        if 0 <= first_row - top < len(grid) and 0 <= first_column - left < source.width:
            _fill(grid[first_row - top : last_row - top + 1], first_column - left)
    return Sheet(source.name, [Row(number, cells) for number, cells in enumerate(grid, top + 1) if any(cells)])


def _fill(rows: list[list[str]], column: int) -> None:
    """A value merged downwards belongs to each row. Merged across, it belongs to its first column only."""
    copy = MergedCopy(rows[0][column])
    for cells in rows[1:]:
        if any(cells):  # an empty row is just the lower part of a tall one
            cells[column] = copy


def _text(value: object) -> str:
    if isinstance(value, str):
        return value and tidy(value.replace("_x000D_", "")).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return number_cell(value)
    if isinstance(value, timedelta):
        return TypedDuration.from_timedelta(value)
    if isinstance(value, datetime) and value.microsecond:  # a fraction of a day is seldom a whole second
        return str((value + timedelta(milliseconds=500)).replace(microsecond=0))
    return str(value)
