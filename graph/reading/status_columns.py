"""Finds the columns with the order's status, applies the user's corrections to their values, and reports the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from graph.order_status import (
    CANCELLED_SUFFIX,
    COUNTED_SUFFIX,
    is_status_header,
    parse_order_status,
    parse_status_cell,
)
from graph.reading.cell_reader import CellReader
from graph.reading.column import Column, filter_columns, get_named_field
from graph.reading.headers import header_key, normalise_header
from graph.reading.mapping import STATUS_CORRECTIONS, TEXT_FIELDS, holds_statuses
from graph.reading.profile import parse_flag

# A hand-kept log has no status column, and cancels a row with a word in its text.
_CANCELLATION = re.compile(
    r"(?:void(?:ed)?|cancell?ed(?: by \w+)?|duplicate(?: entry)?|(?:entered|raised|logged) (?:twice|in error)"
    r"|已?取消|\w{0,4}撤单|重复(?:报修|登记|记录)"
    r"|(?:.{0,20}[，,；;（(])?(?:[此本该][条单行])?已?作废)(?:$| ?[-–—，,.。:：;；(（)）])",
    re.IGNORECASE,
)
_OUTCOME_HEADER = re.compile(r"(?:\b(?:outcome|result|disposition|sign ?off)|结果|结论|验收(?:情况)?)$")
# These let an order count, and do not say whether it is open or finished.
_APPROVAL = re.compile(r"同意|(?:审[批核])?通过|已(?:审核|确认)|accepted|confirmed|acknowledged", re.IGNORECASE)
_MAX_STATUS_COUNT = 8
_MAX_LISTED_VALUES = 12


def mark_status_columns(columns: list[Column]) -> None:
    """Set `status_header`. A stored status is found by its header, so one that does not name it gets a suffix."""
    has_named_status = any(column.field == "status" or is_status_header(column.header) for column in columns)
    for column in filter_columns(columns, "", "ignore", "status"):
        if column.cells.dates > 0.5 and parse_status_cell(column.header, "yes") == "finished":
            continue  # dates under "Closed"
        if is_status_header(column.header):
            column.status_header = column.header
        elif column.field == "status":
            suffixed = f"{column.header} status"
            column.status_header = suffixed if is_status_header(suffixed) else "Order status"
        elif column.basis != "you" and not has_named_status and holds_statuses(column):
            column.status_header = f"{column.header} status"


def correct_statuses(cells: list[str], corrections: Mapping[str, str]) -> list[str]:
    """Return `cells` with a suffix on each value whose reading `corrections` changes."""
    decisions = _index_corrections(corrections)
    corrected = {}
    for cell in set(cells) if decisions else ():
        decision = decisions.get(header_key(cell))
        if decision and (decision == "cancelled") != (parse_order_status(cell) == "cancelled"):
            corrected[cell] = cell + (CANCELLED_SUFFIX if decision == "cancelled" else COUNTED_SUFFIX)
    return [corrected.get(cell, cell) for cell in cells] if corrected else cells


def find_cancelled_rows(reader: CellReader) -> set[int]:
    """Return the indexes of the rows that a text, a remark or an outcome cancels, in a log without statuses."""
    if any(is_status_header(column.status_header or column.header) for column in reader.columns):
        return set()
    indexes: set[int] = set()
    for column in filter(_can_cancel_rows, reader.columns):
        cells = reader.by_header[column.header]
        if cancellations := set(filter(_CANCELLATION.match, set(cells))):
            indexes.update(index for index, cell in enumerate(cells) if cell in cancellations)
    return indexes


def list_status_warnings(
    reader: CellReader, corrections: Mapping[str, str], row_numbers: set[int], cancelled_indexes: set[int]
) -> Iterator[str]:
    """Yield warnings on the status values of the rows in `row_numbers` that `corrections` does not settle."""
    decisions = _index_corrections(corrections)
    for column in reader.columns:
        header = column.status_header
        is_short_label = len(set(column.cells.sample)) <= _MAX_STATUS_COUNT and column.cells.words < 4
        is_ignored = column.basis == "you" and column.field == "ignore"
        if is_ignored or not (header or (column.field in ("", "ignore") and is_short_label)):
            continue
        cells = reader.by_header[column.header]
        values = [cell for cell in dict.fromkeys(cells) if 0 < len(cell) < 80 and header_key(cell) not in decisions]
        cancelled = [cell for cell in values if parse_status_cell(header, cell) == "cancelled" and not parse_flag(cell)]
        unknown = [cell for cell in values if header and _is_unknown_status(header, cell)]
        rows = enumerate(zip(reader.table.rows, cells, strict=True)) if cancelled or unknown else ()
        counts = Counter(
            cell for index, (row, cell) in rows if row.number in row_numbers and index not in cancelled_indexes
        )
        cancelled, unknown = list(filter(counts.get, cancelled)), list(filter(counts.get, unknown))
        if not header:
            if cancelled:
                yield (
                    f'Column "{column.header}" is not read as the status, so its rows with '
                    f'{_format_counts(cancelled, counts)} count. If it is the status: --map "{column.header}=status".'
                )
            continue
        if cancelled:
            yield (
                f'Values of column "{column.header}" that cancel an order: {_format_counts(cancelled, counts)}. '
                f'To count one: --map "{cancelled[0]}=counted".'
            )
        if unknown:
            yield (
                f'Unknown values of column "{column.header}", whose orders count: {_format_counts(unknown, counts)}. '
                f'Settle each as in --map "{unknown[0]}=cancelled" or --map "{unknown[0]}=counted".'
            )


def _is_unknown_status(header: str, cell: str) -> bool:
    is_flag = parse_flag(cell) is not None and parse_status_cell(header, "yes") is not None
    return not (parse_status_cell(header, cell) or is_flag or _APPROVAL.fullmatch(cell))


def _can_cancel_rows(column: Column) -> bool:
    is_outcome = column.basis != "you" and _OUTCOME_HEADER.search(normalise_header(column.header))
    return column.field in TEXT_FIELDS or get_named_field(column) == "remark" or bool(is_outcome)


def _index_corrections(corrections: Mapping[str, str]) -> dict[str, str]:
    return {header_key(value): decision for value, decision in corrections.items() if decision in STATUS_CORRECTIONS}


def _format_counts(values: list[str], counts: Counter[str]) -> str:
    listed = ", ".join(f'"{value}" ({counts[value]})' for value in values[:_MAX_LISTED_VALUES])
    return f"{listed}, ... ({len(values)} in all)" if len(values) > _MAX_LISTED_VALUES else listed
