"""Dates that a table spreads over a year, a month and a day column."""

from dataclasses import replace

from graph.reading.tables.sheet import Row
from graph.reading.tables.table import Table

_PARTS = (("year", "yyyy", "年", "年份"), ("month", "mm", "月", "月份"), ("day", "dd", "日", "日期"))


def with_whole_dates(table: Table) -> Table:
    """The table with one column in place of the three, if it has them."""
    places = [next((at for at, header in enumerate(table.headers) if header.lower() in names), -1) for names in _PARTS]
    if -1 in places or any(len(row.cells[places[2]]) > 3 for row in table.rows[:100]):
        return table

    def joined(cells: list[str], date: str) -> list[str]:
        return [date if at == places[0] else cell for at, cell in enumerate(cells) if at not in places[1:]]

    rows = [
        Row(number, joined(cells, "-".join(cells[at].rstrip("年月日") for at in places)))
        for number, cells in table.rows
    ]
    return replace(table, headers=joined(table.headers, "Date (year, month, day)"), rows=rows)
