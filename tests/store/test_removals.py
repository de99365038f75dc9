"""Removing cases in an import, case numbers that are never reused, and storage of merges."""

from dataclasses import replace
from datetime import datetime

from graph.case import Case, Import, Merge, StoredCase
from tests.store.samples import CASES, cases_of, contents_of, imported, undo


def get_next_number(store):
    with store.change() as change:
        return change.next_case_number()


def remove_in_import(store, numbers):
    with store.change() as change:
        record = Import(change.next_import_number(), datetime(2026, 1, 1), ("log.csv",), 0, 0, (1,), len(numbers))
        change.add_import(record, [], [])
        change.remove_imported_cases(record.number, numbers)
    return record


def test_undo_restores_removed_cases_also_after_the_contents_are_replaced(store):
    imported(store, CASES)
    record = remove_in_import(store, [2, 3])
    assert (list(cases_of(store)), store.imports()[-1]) == ([1], record)
    contents = contents_of(store)
    with store.change() as change:
        change.replace_contents(contents)
    assert get_next_number(store) == 4
    undo(store, record.number)
    assert cases_of(store) == CASES


def test_case_numbers_are_not_reused(store):
    undo(store, imported(store, CASES).number)
    assert get_next_number(store) == 4
    with store.change() as change:
        change.add_case(StoredCase(4, 0, 0, Case(id="CHAT-1", recorded_by="web:ann")))
        change.remove_case(4)
        assert change.next_case_number() == 5
    assert get_next_number(store) == 5


def test_merges_are_stored_and_listed_with_the_recorded_cases(store):
    imported(store, CASES)
    record = StoredCase(4, 0, 0, Case(id="CHAT-1", cost=9, recorded_by="web:ann"), distinct_from=("WO-2",))
    merged = StoredCase(1, 1, 1, replace(CASES[1], cost=9), Merge(CASES[1], (replace(record, number=5),)))
    with store.change() as change:
        change.add_case(record)
        change.add_case(merged)
    assert store.recorded_cases() == [merged, record]
    undo(store, 1)
    assert list(store.all_cases()) == [record]
