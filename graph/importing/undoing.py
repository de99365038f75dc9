"""Taking an import back."""

from graph.case import Import, StoredCase
from graph.duplicates import find_duplicate_pairs
from graph.importing.workshop_renames import rename_record_workshops
from graph.record_merges import get_merged_records, merge_record, replace_merged_records, store_records
from graph.store.protocol import CaseChange
from nlu_models.errors import UserError


def undo(change: CaseChange, number: int | None) -> Import:
    """Undo the import with this number, or else the latest."""
    imports = change.imports()
    if not imports:
        raise UserError("There is no import to undo.")
    record = imports[-1] if number is None else next((each for each in imports if each.number == number), None)
    if record is None:
        raise UserError(f"There is no import {number}, or it was undone already. 'faultbot imports' lists them.")
    later = [each for each in imports if record.number in each.builds_on]
    if later:
        names = " and ".join(f"import {each.number} ({', '.join(each.files)})" for each in later)
        raise UserError(
            f"Import {record.number} cannot be undone, because {names} repeated or updated its rows. "
            f"First run: faultbot undo {later[-1].number}"
        )
    former_workshops = {each.number: each.case.workshop for each in change.cases() if each.written_by == record.number}
    _undo_keeping_records(change, record.number)
    rename_record_workshops(change, former_workshops)
    return record


def _undo_keeping_records(change: CaseChange, number: int) -> None:
    """Undo import `number`, and leave each repair recorded in chat stored exactly once.

    A restored version of a work order lists the repairs that were merged into it when it was replaced. Some of those
    may have been withdrawn or separated since, and others merged into the version that is now removed.
    """
    separate: dict[str, StoredCase] = {}
    merged: dict[str, tuple[StoredCase, int]] = {}  # each repair with the number of its work order
    for stored in change.cases():
        if stored.case.recorded_by:
            separate[stored.case.id] = stored
        else:
            merged |= {record.case.id: (record, stored.number) for record in get_merged_records(stored)}
    change.undo_import(number)
    order_numbers = {order_number for _, order_number in merged.values()}
    orders = []
    for order in [stored for stored in change.cases() if _is_merged_order(stored) or stored.number in order_numbers]:
        kept = []
        for record_id in (record.case.id for record in get_merged_records(order)):
            if record_id in merged and merged[record_id][1] == order.number:
                kept.append(merged.pop(record_id)[0])
            elif record_id in separate and order.case.label not in separate[record_id].distinct_from:
                kept.append(separate.pop(record_id))
                change.remove_case(kept[-1].number)
        orders.append(replace_merged_records(order, kept))
        if orders[-1] != order:
            change.add_case(orders[-1])
    unmerged = store_records(change, (record for record, _ in merged.values()))
    for pair in find_duplicate_pairs([*unmerged, *orders]):
        if pair.is_certain and merged[pair.record.case.id][1] == pair.order.number:
            merge_record(change, pair.record, pair.order)


def _is_merged_order(stored: StoredCase) -> bool:
    return bool(stored.merge) and not stored.case.recorded_by
