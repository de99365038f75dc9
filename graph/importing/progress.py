"""Which of two versions of a work order is the earlier one, judged by their cells."""

import re
from collections.abc import Set
from functools import lru_cache

from graph.case import Case
from graph.order_status import get_order_status
from graph.reading.tables.dates import possible_dates
from nlu_models.normalise import fold

# The fields that are filled in as the work is done.
OUTCOME_FIELDS = ("cause", "repair", "downtime_hours", "cost")

_PLACEHOLDER = re.compile(
    r"^(?:a?wait(?:ing)?|pending|to be|under (?:investigation|repair|review)|investigating|in progress|ongoing|on hold"
    r"|tb[acd])\b|\b(?:ordered|on order)\W*$"
    r"|^(?:原因)?(?:待|等待|等[备配]?件|等料|正在)|(?:处理|维修|调查|排查|采购|进行|分析)中\W*$"
)
_MAX_PLACEHOLDER_LENGTH = 40
_REVISION_HEADER = re.compile(
    r"modif|updat|edited|chang\w* ?(?:date|on|at|time)|last ?chang|status ?date|export|aedat|修改|更新|变更|导出"
)


def is_unfinished(case: Case, fields: Set[str]) -> bool:
    """Return whether `case` is an open order. `fields` names those that its log fills in for finished orders."""
    if status := get_order_status(case):
        return status == "open"
    if "finished" in fields:
        return not case.finished
    return _is_placeholder(case.repair) or ("repair" in fields and not case.repair)


def is_earlier_version(first: Case, second: Case, fields: Set[str]) -> bool:
    """Return whether `first`, read from an export that has `fields`, shows the order before `second` does."""
    if revision_order := compare_revision_times(first, second):
        return revision_order < 0
    first_status, second_status = get_order_status(first), get_order_status(second)
    if first_status and second_status and (first_status == "open") != (second_status == "open"):
        return first_status == "open"
    is_first_open = first_status == "open" or (not first_status and "finished" in fields)
    if is_first_open and not first.finished and second.finished and second_status != "open":
        return True
    if second.repair and _is_placeholder(first.repair) and not _is_placeholder(second.repair):
        return True
    return count_lost_values(first, second, fields) > 1 and not count_lost_values(second, first, fields)


def count_lost_values(first: Case, second: Case, fields: Set[str]) -> int:
    """Count the outcome fields among `fields` that have a value in `second` and none in `first`."""
    return sum(
        _has_value(getattr(second, name)) and not _has_value(getattr(first, name))
        for name in OUTCOME_FIELDS
        if name in fields
    )


def compare_revision_times(first: Case, second: Case) -> int:
    """Compare a column such as "Last modified": -1 if `first` is earlier, 1 if it is later, 0 if that is unknown."""
    second_cells = dict(second.other)
    for header, cell in first.other:
        if second_cells.get(header, cell) != cell and _is_revision_header(header):
            first_times, second_times = possible_dates(cell), possible_dates(second_cells[header])
            # A cell such as 01/02/2024 has a reading for each date order, and all readings must agree.
            if len(first_times) == len(second_times):
                time_pairs = list(zip(first_times, second_times, strict=True))
            else:
                time_pairs = [(one, other) for one in first_times for other in second_times]
            signs = {(one > other) - (one < other) for one, other in time_pairs}
            if len(signs) == 1:
                return signs.pop()
    return 0


def _has_value(value: str | float | None) -> bool:
    """Exports give 0 for an amount that is not yet booked."""
    return bool(value) and not (isinstance(value, str) and (value == "0" or _is_placeholder(value)))


def _is_placeholder(text: str) -> bool:
    return len(text) <= _MAX_PLACEHOLDER_LENGTH and bool(_PLACEHOLDER.search(fold(text).strip()))


@lru_cache(maxsize=4096)
def _is_revision_header(header: str) -> bool:
    return bool(_REVISION_HEADER.search(fold(header).replace("_", " ")))
