"""Finds the rows of a log that are no cases although they have no label to say so: subtotals and headings."""

import re
from collections.abc import Iterable, Iterator
from math import isclose

from graph.case import Case
from graph.reading.tables.table import mentions_total

_MIN_USUAL_SHARE = 0.4  # of rows with a date or a text; every second row can be a subtotal
_MAX_GROUP_COUNT = 60  # that one subtotal spans, other than a grand total
_NO_FAULT = re.compile(
    r"(?:今[日天]|本[日班]|当[日班]|全天)?(?:设备)?(?:无故障|无异常|无维修|无停机|(?:一切|运行)?正常)。?"
    r"|(?:no (?:breakdowns?|faults?|issues?|problems?|downtime)(?: today| reported)?|nothing to report|all ok)\.?",
    re.IGNORECASE,
)


def find_uneventful_rows(cases: list[Case]) -> set[int]:
    """Return the row numbers of a diary's days without a fault: a date alone, or with text such as 今日无故障."""
    rows = set()
    for case in cases:
        if case.cost or case.downtime_hours or case.repair or case.cause or case.code or case.spares or case.check:
            continue
        if text := case.symptom + case.narrative:
            is_uneventful = bool(_NO_FAULT.fullmatch(text)) and not case.work_type
        else:
            is_uneventful = bool(case.reported) and not (case.asset_id or case.category or case.finished)
        if is_uneventful and (not case.id or (case.id.isdecimal() and int(case.id[:10]) <= case.row)):
            rows.add(case.row)
    return rows


def find_totals(cases: list[Case]) -> set[int]:
    """Return the row numbers of cases without date and text whose amounts sum the rows above or below them."""
    if not any(map(_could_be_total, cases)) or not _is_usual(_is_described(case) for case in cases):
        return set()
    return {*_find_sums(cases), *_find_sums(reversed(cases))}


def find_stray_rows(cases: list[Case]) -> set[int]:
    """Return the row numbers of cases that have no date, text, id or asset like the log's other rows.

    They are group headings, or lines of a summary under the table.
    """
    suspects = [case for case in cases if not _is_described(case) and not case.code]
    if not suspects or not _is_usual(bool(case.reported or case.finished) for case in cases):
        return set()
    described = [case for case in cases if _is_described(case)]
    id_shapes = {_get_shape(case.id) for case in described if case.id}
    assets = {case.asset_id for case in described if case.asset_id}
    return {
        case.row
        for case in suspects
        if _get_shape(case.id) not in id_shapes and not (case.asset_id in assets and (case.cost or case.downtime_hours))
    }


def _get_shape(identifier: str) -> str:
    return re.sub(r"\d+", "0", identifier)


def _is_usual(flags: Iterable[bool]) -> bool:
    values = list(flags)
    return sum(values) >= _MIN_USUAL_SHARE * len(values)


def _is_described(case: Case) -> bool:
    return bool(case.reported or case.finished or case.symptom or case.narrative or case.cause or case.repair)


def _could_be_total(case: Case) -> bool:
    if case.reported or case.finished or not (case.cost or case.downtime_hours):
        return False
    texts = [text for text in (case.symptom, case.narrative, case.cause, case.repair, case.spares) if text]
    if case.id and re.search(r"\d", case.id) and not mentions_total(case.id) and not any(map(mentions_total, texts)):
        return False
    return len(texts) < 2 and all(map(mentions_total, texts))


def _find_sums(cases: Iterable[Case]) -> Iterator[int]:
    cost = hours = 0.0
    group_starts = [(cost, hours)]  # the running sums at the first row and after each subtotal
    for case in cases:
        if _could_be_total(case) and any(
            _matches(case.cost, cost - start_cost) and _matches(case.downtime_hours, hours - start_hours)
            for start_cost, start_hours in (group_starts[0], *group_starts[-_MAX_GROUP_COUNT:])
        ):
            group_starts.append((cost, hours))
            yield case.row
        else:
            cost, hours = cost + (case.cost or 0), hours + (case.downtime_hours or 0)


def _matches(amount: float | None, expected: float) -> bool:
    return amount is None or isclose(amount, expected, rel_tol=1e-3, abs_tol=0.02)
