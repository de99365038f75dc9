"""Detects columns whose header says "Total" and whose cells add up several rows: running totals and asset totals."""

from collections.abc import Sequence
from math import isclose

from graph.reading.column import (
    TOTAL_WORD,
    Column,
    filter_columns,
    format_map_options,
    get_doubt,
    get_named_field,
    is_actual,
    is_constant_per_asset,
)
from graph.reading.headers import normalise_header
from graph.reading.tables.table import Table
from graph.reading.tables.units import read_money

_AMOUNT_FIELDS = ("cost", "downtime_hours")
_MAX_COMPARED_ROWS = 100
_MAX_COMPARED_COLUMNS = 12
_MIN_INCREMENT_COUNT = 3


def ignore_running_totals(table: Table, columns: list[Column]) -> None:
    """Assign "ignore" to each total that grows by the row's own amount, over the table or for each asset."""

    def read_numbers(column: Column) -> list[float]:
        return [read_money(cell, 1, "point") or 0 for cell in table.columns[column.index][:_MAX_COMPARED_ROWS]]

    totals = [column for column in columns if not column.field and _is_numeric_total(column)]
    assets = [column for column in columns if get_named_field(column) in ("asset", "asset_name")][:1]
    for total in totals[:_MAX_COMPARED_COLUMNS]:
        values = read_numbers(total)
        groupings = [[""] * len(values), *(table.columns[asset.index][: len(values)] for asset in assets)]
        for field in _AMOUNT_FIELDS:
            sources = list(map(read_numbers, _find_row_amounts(total, field, columns)))
            sums = [sum(row) for row in zip(*sources, strict=True)]
            if sources and any(
                _is_running_sum(values[::step], increments[::step], keys[::step])
                for increments in (*sources, sums)
                for keys in groupings
                for step in (1, -1)  # the newest row can come first
            ):
                total.assign("ignore", "cells")


def flag_asset_totals(columns: list[Column]) -> None:
    """Set `ambiguity` on a selected total that has one value for each asset, beside an amount that varies by row."""
    for total in filter_columns(columns, *_AMOUNT_FIELDS):
        if total.basis == "you" or not _is_numeric_total(total) or not is_constant_per_asset(total, columns):
            continue
        rivals = [
            column
            for column in _find_row_amounts(total, total.field, columns)
            if column.field != total.field and is_constant_per_asset(column, columns) is False
        ]
        # The lines of one order repeat its total too, but they share its date.
        spans_dates = any(
            column.cells.dates > 0.5 and is_constant_per_asset(column, columns) is False
            for column in filter_columns(columns, "reported")
        )
        if rivals and spans_dates:
            total.ambiguity = (
                f'column "{total.header}" has one value for each asset, so it could be the total of the asset or of '
                f'the job. To use column "{rivals[0].header}" instead: {format_map_options([total], "ignore")}. '
                f"To use it: {format_map_options([total], total.field)}."
            )


def _is_numeric_total(column: Column) -> bool:
    return column.cells.numbers > 0.8 and bool(TOTAL_WORD.search(normalise_header(column.header)))


def _find_row_amounts(total: Column, field: str, columns: list[Column]) -> list[Column]:
    """Return the numeric columns other than `total` whose headers can name an actual value of `field`."""
    return [
        column
        for column in columns
        if column is not total
        and column.cells.numbers > 0.5
        and get_doubt(column, field) is not None
        and is_actual(column)
    ][:_MAX_COMPARED_COLUMNS]


def _is_running_sum(totals: Sequence[float], increments: Sequence[float], keys: Sequence[str]) -> bool:
    """Return whether each of `totals` is the previous total with the same key plus the row's increment."""
    previous: dict[str, float] = {}
    matches = []
    for total, increment, key in zip(totals, increments, keys, strict=True):
        if total and increment and key in previous:
            matches.append(isclose(total, previous[key] + increment, abs_tol=0.02))
        if total:
            previous[key] = total
    return len(matches) >= _MIN_INCREMENT_COUNT and sum(matches) >= 0.9 * len(matches)
