"""Repairs recorded in chat are in no export, so they must follow a workshop that an import or its undo renames."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from graph.case import StoredCase
from graph.labels import normalise_label
from graph.record_merges import get_merged_records, replace_merged_records
from graph.store.protocol import CaseChange


def rename_record_workshops(change: CaseChange, former_workshops: Mapping[int, str]) -> None:
    """Move each recorded repair whose workshop no imported case has any more to that workshop's new name.

    `former_workshops` maps the number of each case that `change` has rewritten to its previous workshop. If a workshop
    was split, a repair follows the cases of its asset.
    """
    if not former_workshops:
        return
    current_names: set[str] = set()
    new_names: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)  # by former workshop and asset, or ""
    holders = []
    for stored in change.cases():
        case = stored.case
        if case.recorded_by or stored.merge:
            holders.append(stored)
        if not case.recorded_by:
            current_names.add(case.workshop)
            if (former := former_workshops.get(stored.number)) and case.workshop not in ("", former):
                for asset in {case.asset_id, ""}:
                    new_names[normalise_label(former), asset][case.workshop] += 1
    current_labels = set(map(normalise_label, current_names))

    def rename_workshop(record: StoredCase) -> StoredCase:
        label = normalise_label(record.case.workshop)
        names = new_names.get((label, record.case.asset_id)) or new_names.get((label, ""))
        if not (names and record.case.recorded_by) or label in current_labels:
            return record
        return replace(record, case=replace(record.case, workshop=names.most_common(1)[0][0]))

    for holder in holders:
        records = [rename_workshop(record) for record in get_merged_records(holder)]
        if (renamed := replace_merged_records(rename_workshop(replace_merged_records(holder, ())), records)) != holder:
            change.add_case(renamed)
