"""Column-wise access to a mapped table, shared by the readers of texts, times and amounts."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from graph.reading.column import Column, filter_columns
from graph.reading.profile import read_clock_cell
from graph.reading.tables import limits
from graph.reading.tables.sheet import Remark
from graph.reading.tables.table import Table

_ZERO_DATE = re.compile(r"(?:[-0./: ]+|(?:1899-12-3[01]|1900[-/]0?1[-/]0?[01]|0?[01]/0?[01]/1900|0001-01-01)[0:. T]*)")


class CellReader:
    """The cells of a mapped table by header. A cell that cannot be parsed is noted, and kept as text."""

    def __init__(self, table: Table, columns: list[Column], notes: list[Remark]) -> None:
        self.table, self.columns, self.notes = table, columns, notes
        self.by_header = {column.header: table.columns[column.index] for column in columns}
        self.dates: dict[str, datetime] = {}
        self.unread: dict[int, list[tuple[str, str]]] = defaultdict(list)
        for cells in self.by_header.values():
            longest = max(cells, key=len, default="")
            if longest:
                limits.check_cell_length(table.rows[cells.index(longest)].number, len(longest))

    def get_cells(self, *fields: str) -> dict[str, list[str]]:
        return {column.header: self.by_header[column.header] for column in filter_columns(self.columns, *fields)}

    def get_fallbacks(self, *fields: str) -> list[Column]:
        return [column for column in self.columns if column.fallback_for in fields]

    def read_values[Value](self, header: str, known: Mapping[str, Value | None], kind: str) -> list[Value | None]:
        values = list(map(known.get, self.by_header[header]))
        is_end = header in self.get_cells("finished")
        for position, (cell, value) in enumerate(zip(self.by_header[header], values, strict=True)):
            if value is None and cell and not _ZERO_DATE.fullmatch(cell) and not (is_end and is_clock(cell)):
                self.keep_as_text(position, header, f"is not {kind}")
        return values

    def keep_as_text(self, position: int, header: str, problem: str) -> None:
        cell = str(self.by_header[header][position])
        self.unread[position].append((header, cell))
        note = f'"{cell[:40]}" in column "{header}" {problem}; it was kept as text'
        self.notes.append(Remark(self.table.rows[position].number, note))


def is_clock(cell: str) -> bool:
    return bool(read_clock_cell(cell))
