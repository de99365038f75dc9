"""The filter with which an export was made, inferred from its rows."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter

from graph.case import Case, StoredCase
from graph.order_status import get_order_status

_FILTER_KEYS: tuple[Callable[[Case], Hashable], ...] = (
    *map(attrgetter, ("asset_id", "model", "work_type", "category")),
    get_order_status,
)
_MIN_FILTERED_CASES = 3


def filter_by_scope(absent: Sequence[StoredCase], rows: Sequence[Case], matched: Sequence[Case]) -> list[StoredCase]:
    """Return the cases of `absent` whose absence from `rows` no filter on a column explains.

    `matched` holds the stored versions of those rows that have one.
    """
    if not absent:
        return []
    if any(workshops := {row.workshop for row in rows}):
        # A workshop is in scope under its former name if most of its cases are among the rows.
        absent_counts = Counter(stored.case.workshop for stored in absent)
        matched_counts = Counter(case.workshop for case in matched)
        workshops |= {name for name, count in matched_counts.items() if count >= absent_counts[name]}
        absent = [stored for stored in absent if stored.case.workshop in workshops]
    for key in _FILTER_KEYS:
        values = set(map(key, rows))
        inside = [stored for stored in absent if key(stored.case) in values]
        outside_count = len(absent) - len(inside)
        is_systematic = len(values) == 1 or outside_count >= max(_MIN_FILTERED_CASES, len(inside))
        if any(values) and 2 * len(values) <= len(rows) and is_systematic:
            absent = inside
    constant_cells = dict(set(rows[0].other).intersection(*(case.other for case in (*rows, *matched))))
    if len(rows) < 2 or not constant_cells:
        return list(absent)
    return [
        stored
        for stored in absent
        if all(constant_cells.get(header, cell) == cell for header, cell in stored.case.other)
    ]
