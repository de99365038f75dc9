"""Combines the rows of one work order, such as one row for each spare part or operation, into one case."""

from dataclasses import replace
from datetime import time
from typing import Any

from graph.case import Case
from graph.order_status import get_order_status
from graph.reading.mapping import LABEL_FIELDS, TEXT_FIELDS
from graph.reading.tables.sheet import Remark

_MAX_ORDERS_PER_ID = 20  # compared with a row; bounds the time for a column of ids that mostly repeat


def combine_order_lines(
    cases: list[Case], merged_rows: set[int], parent_ids: dict[int, str], skips: list[Remark], notes: list[Remark]
) -> list[Case]:
    """Return one case for each work order, and append a remark to `skips` for each row that was absorbed.

    `merged_rows` has the numbers of the rows whose id or description is a cell merged down from the row above.
    `parent_ids` has, by row number, the id of the work order that a task belongs to.
    """
    orders: list[Case] = []
    lines: dict[int, list[Case]] = {}  # of the orders that have several, by the first row's number
    first_by_id: dict[str, Case] = {}
    others_by_id: dict[str, list[Case]] = {}
    repeats: dict[Case, Case] = {}
    order: Case | None = None
    for case in cases:
        if order and _continues(order, case, case.row in merged_rows):
            first: Case | None = order
        elif parent_ids and (parent := first_by_id.get(parent_ids.get(case.row, ""))):
            first = parent
        elif case.id and (earliest := first_by_id.setdefault(case.id, case)) is not case:
            twin = earliest if earliest == case else repeats.setdefault(case, case)
            if twin is not case:
                skips.append(Remark(case.row, f"the same id and content as row {twin.row}"))
                continue
            namesakes = others_by_id.setdefault(case.id, [])
            candidates = (earliest, *namesakes[-_MAX_ORDERS_PER_ID:])
            first = next((other for other in candidates if _is_same_order(other, case)), None)
            if not first:
                namesakes.append(case)
                notes.append(Remark(case.row, f"the same id as row {earliest.row}; both were kept"))
        else:
            first = None
        if first:
            lines.setdefault(first.row, [first]).append(case)
            skips.append(Remark(case.row, f"part of the work order in row {first.row}, and joined to it"))
        else:
            orders.append(case)
        order = first or case
    if not lines:
        return orders
    repeats_cost = all(len({line.cost for line in group} - {None}) < 2 for group in lines.values())
    return [_combine(lines[case.row], repeats_cost, merged_rows) if case.row in lines else case for case in orders]


def _agree(first: object, second: object) -> bool:
    return not first or not second or first == second


def _have_same_keys(order: Case, line: Case) -> bool:
    return _agree(order.id, line.id) and _agree(order.reported, line.reported) and _agree(order.asset_id, line.asset_id)


def _continues(order: Case, line: Case, is_merged: bool) -> bool:
    """Return whether `line` is merged with the row above, or leaves blank all that identifies a work order."""
    if is_merged:
        return _have_same_keys(order, line)
    if line.id or line.reported or line.finished or line.asset_id or not (order.id or order.reported or order.asset_id):
        return False
    description = next((name for name in ("symptom", "narrative", "repair") if getattr(order, name)), None)
    if not description or not getattr(line, description):
        return bool(description)
    # Text that overflows into the next row has no repair or amount of its own.
    has_details = order.id or (order.asset_id and _has_outcome(order))
    return bool(order.reported and has_details) and not _has_outcome(line)


def _has_outcome(case: Case) -> bool:
    return bool(case.repair or case.cost or case.downtime_hours)


def _is_same_order(order: Case, line: Case) -> bool:
    """Return whether two rows with one id are one work order, and not an id that was used twice."""
    if not _have_same_keys(order, line):
        return False
    if order.reported and (order.asset_id or order.reported.time() != time()):
        return True
    return all(_agree(getattr(order, name), getattr(line, name)) for name in TEXT_FIELDS)


def _combine(lines: list[Case], repeats_cost: bool, merged_rows: set[int]) -> Case:
    """`repeats_cost` says that no order's rows differ in cost, so the column holds the order's total."""
    values: dict[str, Any] = {
        name: next(filter(None, (getattr(line, name) for line in lines)), getattr(lines[0], name))
        for name in (*LABEL_FIELDS, "reported")
    }
    for name in (*TEXT_FIELDS, "spares"):
        texts = dict.fromkeys(filter(None, (getattr(line, name) for line in lines)))
        values[name] = "\n".join(texts if len(texts) < 2 else dict.fromkeys("\n".join(texts).split("\n")))
    values["finished"] = max(filter(None, (line.finished for line in lines)), default=None)
    is_history = (
        len({line.id for line in lines}) == 1 and len(set(map(get_order_status, lines)) - {None}) > 1
    )  # the same order, as its status changed
    is_itemised = any(not line.id or line.id != lines[0].id or line.row in merged_rows for line in lines[1:])
    for name in ("cost", "downtime_hours"):
        amounts = [amount for line in lines if (amount := getattr(line, name)) is not None]
        is_repeated = not is_itemised and repeats_cost if name == "cost" else len(set(amounts)) == 1
        values[name] = (amounts[-1] if is_history or is_repeated else round(sum(amounts), 6)) if amounts else None
    cells: dict[str, dict[str, None]] = {}
    for header, cell in (pair for line in lines for pair in line.other):
        cells.setdefault(header, {})[cell] = None
    return replace(lines[0], **values, other=tuple((header, "; ".join(each)) for header, each in cells.items()))
