"""Moves amounts of money out of the text of repairs that version 0.1.0 recorded, and into their cost."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from actions.learning.items import case_json, json_case
from actions.learning.legacy_costs import TEXT_FIELDS, extract_cost
from graph.case import Case, StoredCase
from graph.record_merges import get_merged_records, replace_merged_records
from graph.site import Site
from graph.store.ledger import Entry

_COMPLETION_MARKER = "migration", "told costs"
_MAX_ORDER_DISTANCE = timedelta(days=3)  # exceeds the distance at which 0.1.0 copied a record into a work order


def migrate_recorded_costs(site: Site, *, force: bool = False) -> None:
    """Run once for each site, or again with `force`, after an undo that may have restored old records.

    Every step is idempotent. The ledger is updated last, so an interrupted run is completed by the next one.
    """
    ledger = site.store.ledger
    if not force and ledger.get(*_COMPLETION_MARKER):
        return
    records = {record_id: json_case(entry["case"]) for record_id, entry in ledger.all("record").items()}
    if not records:
        return
    affected = {record_id: case for record_id, case in records.items() if extract_cost(case) != case}
    if affected or any(_migrate_record(stored) != stored for stored in site.store.recorded_cases()):
        with site.change() as change:
            for stored in site.store.recorded_cases():
                if (migrated := _migrate_record(stored)) != stored:
                    change.add_case(migrated)
            for record in affected.values():
                if not record.reported:
                    continue
                start, end = record.reported - _MAX_ORDER_DISTANCE, record.reported + _MAX_ORDER_DISTANCE
                for order in change.cases_near(start, end, []):
                    if (case := _migrate_copied_text(order.case, record)) != order.case:
                        change.add_case(replace(order, case=case))
    for record_id in affected:
        ledger.update("record", record_id, _migrate_entry)
    ledger.put(*_COMPLETION_MARKER, {"completed": True})


def _migrate_record(stored: StoredCase) -> StoredCase:
    if stored.merge:
        return replace_merged_records(stored, [_migrate_record(record) for record in get_merged_records(stored)])
    return replace(stored, case=extract_cost(stored.case))


def _migrate_copied_text(order: Case, record: Case) -> Case:
    """Update the blank fields of `order` that an import filled from `record`."""
    migrated = extract_cost(record)
    fields: dict[str, Any] = {
        name: getattr(migrated, name)
        for name in TEXT_FIELDS
        if getattr(order, name) == getattr(record, name) != getattr(migrated, name)
    }
    if fields and order.cost is None:
        fields["cost"] = migrated.cost
    return replace(order, **fields)


def _migrate_entry(entry: Entry | None) -> Entry | None:
    return entry and entry | {"case": case_json(extract_cost(json_case(entry["case"])))}
