"""Repairs recorded in chat. They belong to no import, count in the next answer, and merge with their work orders."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from graph.case import Case, StoredCase
from graph.duplicates import (
    DuplicatePair,
    find_duplicate_pairs,
    find_record_pairs,
    get_search_period,
    is_repeated_record,
)
from graph.record_merges import get_merged_records, merge_record, replace_merged_records, split_records, store_records
from graph.site import Site
from graph.store.figures import Selection
from graph.store.protocol import Store
from nlu_models.normalise import fold

_MAX_ORDERS = 100_000


def record(site: Site, case: Case, now: datetime) -> StoredCase:
    """Store `case` unless its id was recorded before. Return the case that holds it, which may be its work order."""
    with site.change() as change:
        recorded = site.store.recorded_cases()
        if not (stored := _find_holder(recorded, case.label)):
            stored = StoredCase(change.next_case_number(), 0, 0, replace(case, reported=case.reported or now))
            others = [each for each in recorded if each.case.recorded_by and each.case.asset_id == case.asset_id]
            pairs = find_duplicate_pairs([stored, *others, *_read_orders_near(site.store, [stored])])
            if order := next((pair.order for pair in pairs if pair.is_certain and pair.record is stored), None):
                stored = replace_merged_records(order, [stored])
            change.add_case(stored)
    site.advisor(latest=True)
    return stored


def withdraw(site: Site, record_id: str) -> None:
    """Remove the recorded repair `record_id`. The cases that were merged with it get their own values back."""
    with site.change() as change:
        holder = find_record(site.store, record_id)
        remaining = [each for each in get_merged_records(holder) if each.case.id != record_id] if holder else []
        if holder and holder.case.recorded_by and holder.case.id == record_id:
            change.remove_case(holder.number)
            store_records(change, [replace_merged_records(remaining[0], remaining[1:])] if remaining else [])
        elif holder:
            change.add_case(replace_merged_records(holder, remaining))
    site.advisor(latest=True)


def find_record(store: Store, record_id: str) -> StoredCase | None:
    """Return the recorded repair `record_id`, or the case into which it was merged."""
    return _find_holder(store.recorded_cases(), record_id)


def find_repeated_records(store: Store, case: Case) -> list[Case]:
    """Return the recorded repairs, merged or not, that may be the same job as the unsaved `case`."""
    records = (record.case for stored in store.recorded_cases() for record in split_records(stored))
    return [other for other in records if other.asset_id == case.asset_id and is_repeated_record(case, other)]


def list_possible_duplicates(store: Store) -> list[DuplicatePair]:
    """Return the pairs of cases that both count and may be one job, the latest recorded repair first."""
    records = [stored for stored in store.recorded_cases() if stored.case.recorded_by]
    pairs = [*find_duplicate_pairs([*records, *_read_orders_near(store, records)]), *find_record_pairs(records)]
    return sorted(pairs, key=lambda pair: (-pair.record.number, pair.order.number))


def find_pair(store: Store, record_id: str, order_label: str) -> DuplicatePair | None:
    """Return the named cases if they are merged, or if the second is a nearby work order or a record on the asset."""
    if not (holder := find_record(store, record_id)):
        return None
    labels = {fold(record_id), fold(order_label)}
    for merged in get_merged_records(holder):
        if labels == {fold(merged.case.label), fold(holder.case.label)}:
            return DuplicatePair(merged, holder)
    if not (holder.case.recorded_by and holder.case.id == record_id) or holder.case.in_vain:
        return None
    records = [each for each in store.recorded_cases() if each.case.recorded_by and each.number != holder.number]
    candidates = [
        *_read_orders_near(store, [holder]),
        *(each for each in records if each.case.asset_id == holder.case.asset_id and not each.case.in_vain),
    ]
    order = next((each for each in candidates if fold(each.case.label) == fold(order_label)), None)
    return DuplicatePair(holder, order) if order else None


def resolve_pair(site: Site, record_id: str, order_label: str, is_same_job: bool) -> DuplicatePair | None:
    """Merge the pair, or keep it as two cases from now on. Return None if `find_pair` does."""
    with site.change() as change:
        if not (pair := find_pair(site.store, record_id, order_label)):
            return None
        merged, label = get_merged_records(pair.order), pair.order.case.label
        other_labels = tuple(each for each in pair.record.distinct_from if each != label)
        resolved = replace(pair.record, distinct_from=other_labels if is_same_job else (*other_labels, label))
        if pair.record in merged and not is_same_job:
            change.add_case(replace_merged_records(pair.order, [each for each in merged if each != pair.record]))
            store_records(change, [resolved])
        elif pair.record not in merged and is_same_job:
            merge_record(change, resolved, pair.order)
        elif not is_same_job:
            change.add_case(resolved)
    site.advisor(latest=True)
    return pair


def _find_holder(recorded: Iterable[StoredCase], record_id: str) -> StoredCase | None:
    for stored in recorded:
        if any(each.case.label == record_id for each in split_records(stored)):
            return stored
    return None


def _read_orders_near(store: Store, records: Sequence[StoredCase]) -> list[StoredCase]:
    """Read the work orders in the search periods of `records`, with one query for each asset."""
    groups: dict[str | int, list[Case]] = defaultdict(list)
    for stored in records:
        if stored.case.reported and not stored.case.in_vain:
            groups[stored.case.asset_id or stored.number].append(stored.case)
    numbers: set[int] = set()
    for cases in groups.values():
        starts, ends = zip(*map(get_search_period, cases), strict=True)
        selection = Selection(min(starts), max(ends))
        if asset := cases[0].asset_id:
            selection = replace(selection, only={"asset": (asset,)})
        numbers.update(store.figures.numbers(selection, "reported", False, _MAX_ORDERS))
    return [stored for stored in store.cases(sorted(numbers)) if not stored.case.recorded_by]
