"""Merging repairs recorded in chat into a work order or into another recorded repair, and reversing that."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from graph.case import Merge, StoredCase
from graph.store.protocol import CaseChange

_FILLED_FIELDS = ("workshop", "asset_name", "model", "symptom", "check", "cause", "spares", "downtime_hours", "cost")


def get_merged_records(order: StoredCase) -> tuple[StoredCase, ...]:
    return order.merge.records if order.merge else ()


def split_records(stored: StoredCase) -> tuple[StoredCase, ...]:
    """Return each recorded repair that `stored` holds, as it was recorded. That includes `stored`, if it is one."""
    own = (replace_merged_records(stored, ()),) if stored.case.recorded_by else ()
    return (*own, *get_merged_records(stored))


def replace_merged_records(order: StoredCase, records: Sequence[StoredCase]) -> StoredCase:
    """Return `order` with exactly `records` merged into it. They fill its blanks, and amounts of 0."""
    if not (order.merge or records):
        return order
    records = [part for record in records for part in split_records(record)]
    original = case = order.merge.order if order.merge else order.case
    for record in records:
        names = (*_FILLED_FIELDS, *(() if case.narrative else ("repair",)))
        values = {name: getattr(record.case, name) for name in names if not getattr(case, name)}
        case = replace(case, **{name: value for name, value in values.items() if value})
    return replace(order, case=case, merge=Merge(original, tuple(records)) if records else None)


def merge_record(change: CaseChange, record: StoredCase, order: StoredCase) -> StoredCase:
    """Replace the stored `record` and `order` with one case, and return that."""
    change.remove_case(record.number)
    change.add_case(merged := replace_merged_records(order, (*get_merged_records(order), record)))
    return merged


def store_records(change: CaseChange, records: Iterable[StoredCase]) -> list[StoredCase]:
    """Store formerly merged `records` as cases of their own, and return them with their new numbers."""
    stored = [replace(record, number=number) for number, record in enumerate(records, change.next_case_number())]
    for record in stored:
        change.add_case(record)
    return stored
