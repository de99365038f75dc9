"""A table's column with the field assigned to it, and the lookups that the mapping modules share."""

import re
from dataclasses import dataclass
from typing import Literal

from graph.reading.headers import meanings, normalise_header
from graph.reading.profile import Profile

_NOT_ACTUAL = re.compile(
    r"\b(?:est|estimat\w*|plan|pla?n+e?d|sched\w*|targ\w*|budget\w*|standard|quot\w*|forecast|expected|required"
    r"|cumul\w*|running|[yl]td|life ?time|(?:life|year|month) to date|remaining|average|avg|mean|variance)\b"
    r"|预计|预算|预估|估算|(?<!非)计划(?!外)|标准|目标|要求|累计|平均|报价"
)
_MIN_RECURRING_ROWS = 3

TOTAL_WORD = re.compile(r"tot(?:al|\b)|\bsum\b|合计|总|小计")


@dataclass(slots=True)
class Column:
    index: int
    header: str
    cells: Profile
    field: str = ""  # one of mapping.FIELDS, "row_number", or empty
    basis: Literal["you", "header", "cells", ""] = ""
    unit: str = ""  # for the report: how the cells were converted
    fallback_for: str = ""  # the field that this otherwise unused column fills where that field's own cell is blank
    time_unit: str | None = None  # of bare numbers in a downtime column, if its header names none
    quantity_header: str = ""  # of the column by which this column's unit prices are multiplied
    status_header: str = ""  # if the column holds the order's status: its header in Case.other
    stop_bound: Literal["downtime_start", "downtime_end", ""] = ""  # set by a correction
    warning: str = ""  # for the report: an assumption that the cells do not confirm
    ambiguity: str = ""  # if set, the import stops with this message

    def assign(self, field: str, basis: Literal["you", "header", "cells"]) -> None:
        self.field, self.basis = field, basis


def filter_columns(columns: list[Column], *fields: str) -> list[Column]:
    return [column for column in columns if column.field in fields]


def format_map_options(columns: list[Column], field: str) -> str:
    """Return the command-line options that assign `field` to each of `columns`."""
    return " ".join(f'--map "{column.header}={field}"' for column in columns)


def get_named_field(column: Column) -> str:
    """Return the field that the column's header most likely names, or an empty string."""
    return next((meaning.field for meaning in meanings(column.header)), "")


def get_doubt(column: Column, field: str) -> int | None:
    """Return the doubt with which the column's header names `field`, or None if it does not."""
    return next((meaning.doubt for meaning in meanings(column.header) if meaning.field == field), None)


def is_constant_per_asset(column: Column, columns: list[Column]) -> bool | None:
    """Return whether each asset has one value in `column`, as it has one purchase price and one installation date.

    Return None if too few assets recur to tell.
    """
    assets = next((other for other in columns if get_named_field(other) in ("asset", "asset_name")), None)
    pairs = [pair for pair in zip(assets.cells.sample, column.cells.sample, strict=True) if all(pair)] if assets else []
    if len(set(pairs)) > len(dict(pairs)):
        return False
    return True if len(pairs) - len(dict(pairs)) >= _MIN_RECURRING_ROWS else None


def is_actual(column: Column) -> bool:
    """Return False for a plan, estimate or running total, such as "Estimated Downtime" or 计划完成时间."""
    return not _NOT_ACTUAL.search(normalise_header(column.header))
