"""A recorded repair and its work order count once, whichever comes first, and two jobs count twice."""

from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.case import Case
from graph.duplicates import compare_jobs
from graph.record_merges import get_merged_records
from graph.recording import list_possible_duplicates, record, resolve_pair, withdraw
from graph.site import Site
from graph.store.sqlite import SqliteStore
from tests.importing.desk import Desk

NOW = datetime(2026, 6, 10, 15, 30)
RECORDED = Case(
    "CHAT-1",
    NOW,
    asset="P-01",
    symptom="leaking",
    cause="seal worn",
    repair="changed the seal",
    cost=90,
    recorded_by=f"web:ann, {NOW:%Y-%m-%d %H:%M}",
)
ORDER = Case("WO-2", datetime(2026, 6, 10), asset="P-01", symptom="Leak", cause="Worn seal", repair="Replaced seal")


class SiteWithoutGraph(Site):
    """Skips the graph build, which takes most of the time and does not affect matching."""

    def change(self, progress=None):
        return self.store.change()

    def advisor(self, latest=False):
        return None


def format_export(downtime="", asset="P-01", status="Closed"):
    return (
        "Work Order,Date,Asset,Problem,Cause,Action,Downtime,Status\n"
        "WO-1,2026-06-01,F-02,Fan noisy,Bearing worn,Replaced bearing,1,Closed\n"
        f"WO-2,2026-06-10,{asset},Leak,Worn seal,Replaced seal,{downtime},{status}\n"
        "WO-3,2026-06-12,C-03,Belt slipping,Belt loose,Tensioned belt,1,Closed\n"
    )


def get_costs(desk):
    return {case.id: case.cost for case in desk.cases if case.id not in ("WO-1", "WO-3")}


@pytest.fixture
def site(store, tmp_path):
    return SiteWithoutGraph(store, tmp_path)


@pytest.fixture
def importer(store, tmp_path):
    return Desk(store, tmp_path)


@pytest.mark.parametrize(
    ("recorded", "order", "expected"),
    [
        ({}, {}, "same"),
        ({}, {"reported": datetime(2026, 6, 10, 8), "cost": 100}, "same"),
        ({}, {"reported": datetime(2026, 5, 28), "finished": datetime(2026, 6, 10)}, "same"),
        ({}, {"reported": None, "finished": datetime(2026, 6, 10)}, "same"),
        ({"cause": "", "repair": "cleared the jam"}, {"cause": "", "repair": "Cleared jam"}, "same"),
        ({}, {"reported": datetime(2026, 6, 9)}, "possible"),
        ({}, {"reported": datetime(2026, 6, 5)}, "possible"),
        ({}, {"cause": "Shaft scored"}, "possible"),
        ({}, {"cost": 900}, "possible"),
        ({"downtime_hours": 5}, {"downtime_hours": 2}, "possible"),
        ({"reported": datetime(2026, 6, 10, 14)}, {"reported": datetime(2026, 6, 10, 8)}, "possible"),
        ({"symptom": "又漏了"}, {"reported": datetime(2026, 6, 10, 8)}, "possible"),
        ({"asset": ""}, {}, "possible"),
        ({}, {"cause": "", "repair": ""}, "possible"),
        ({}, {"other": (("Status", "Open"),)}, "possible"),
        ({}, {"other": (("Status", "Cancelled"),)}, "different"),
        ({}, {"symptom": "Noisy", "cause": "Bearing worn", "repair": "Replaced bearing"}, "different"),
        ({}, {"reported": datetime(2026, 6, 5), "finished": datetime(2026, 6, 5)}, "different"),
        ({}, {"asset": "P-02"}, "different"),
    ],
)
def test_verdict(recorded, order, expected):
    assert compare_jobs(replace(RECORDED, **recorded), replace(ORDER, **order)) == expected


def test_repair_recorded_after_its_order_merges_and_survives_the_undo_of_that_import(site, importer):
    importer.add(format_export())
    for _ in range(2):
        assert record(site, RECORDED, NOW).case.id == "WO-2"
    assert get_costs(importer) == {"WO-2": 90}
    assert importer.add(format_export()) == (0, 0, 3)
    importer.undo()
    assert get_costs(importer) == {"CHAT-1": 90}


def test_withdrawn_repair_leaves_the_order_as_imported_even_after_an_undo(site, importer):
    record(site, RECORDED, NOW)
    importer.add(format_export())
    importer.add(format_export(downtime=2))
    withdraw(site, "CHAT-1")
    assert get_costs(importer) == {"WO-2": None}
    importer.undo()
    assert get_costs(importer) == {"WO-2": None}


@pytest.mark.parametrize("change", [{"asset": "P-07"}, {"status": "Cancelled"}, None], ids=str)
def test_repair_counts_again_if_its_order_is_moved_cancelled_or_removed(site, importer, change):
    importer.add(format_export())
    record(site, RECORDED, NOW)
    if change:
        importer.add(format_export(**change))
    else:
        lines = format_export().splitlines(keepends=True)
        importer.import_texts("".join(lines[:2] + lines[3:]), remove_missing=True)
    assert get_costs(importer) == {"CHAT-1": 90} | ({"WO-2": None} if change else {})
    importer.undo()
    assert get_costs(importer) == {"WO-2": 90}


def test_second_repair_is_listed_and_not_merged_into_the_same_order(site, importer):
    importer.add(format_export())
    record(site, RECORDED, NOW)
    record(site, replace(RECORDED, id="CHAT-2"), NOW)
    assert [pair.record.case.id for pair in list_possible_duplicates(site.store)] == ["CHAT-2"]
    resolve_pair(site, "CHAT-2", "wo-2", is_same_job=True)
    assert (get_costs(importer), list_possible_duplicates(site.store)) == ({"WO-2": 90}, [])


def test_separated_pair_is_neither_merged_nor_listed_again(site, importer):
    importer.add(format_export())
    record(site, RECORDED, NOW)
    resolve_pair(site, "CHAT-1", "WO-2", is_same_job=False)
    assert importer.import_texts(format_export(downtime=2)).possible_duplicates == ()
    assert (get_costs(importer), list_possible_duplicates(site.store)) == ({"WO-2": None, "CHAT-1": 90}, [])


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["record", "import", "update", "move", "undo", "withdraw", "separate"]), max_size=8))
def test_any_sequence_stores_a_standing_repair_exactly_once(steps):
    with TemporaryDirectory() as directory, closing(SqliteStore(Path(directory) / "faultbot.db")) as store:
        site, importer, is_standing = SiteWithoutGraph(store, Path(directory)), Desk(store, Path(directory)), False
        actions = {
            "record": lambda: record(site, RECORDED, NOW),
            "import": lambda: importer.add(format_export()),
            "update": lambda: importer.add(format_export(downtime=2)),
            "move": lambda: importer.add(format_export(asset="P-07")),
            "undo": lambda: store.imports() and importer.undo(),
            "withdraw": lambda: withdraw(site, "CHAT-1"),
            "separate": lambda: resolve_pair(site, "CHAT-1", "WO-2", is_same_job=False),
        }
        for step in steps:
            actions[step]()
            is_standing = step == "record" or (is_standing and step != "withdraw")
            stored = list(store.all_cases())
            ids = [each.case.id for case in stored for each in (case, *get_merged_records(case))]
            assert ids.count("CHAT-1") == sum(case.cost == 90 for case in importer.cases) == is_standing
            assert ids.count("WO-2") == bool(store.imports())
            if "separate" not in steps:
                assert list_possible_duplicates(store) == []


COLLEAGUE_RECORD = replace(RECORDED, id="CHAT-2", cost=None, recorded_by=f"web:bo, {NOW:%Y-%m-%d %H:%M}")


def test_merged_records_of_two_people_merge_with_their_later_order(site, importer):
    record(site, RECORDED, NOW)
    record(site, COLLEAGUE_RECORD, NOW)
    resolve_pair(site, "CHAT-1", "CHAT-2", is_same_job=True)
    importer.add(format_export())
    assert (get_costs(importer), list_possible_duplicates(site.store)) == ({"WO-2": 90}, [])


def test_separated_records_of_two_people_are_not_listed_again(site, importer):
    record(site, RECORDED, NOW)
    record(site, COLLEAGUE_RECORD, NOW)
    resolve_pair(site, "CHAT-2", "CHAT-1", is_same_job=True)
    resolve_pair(site, "CHAT-1", "CHAT-2", is_same_job=False)
    assert (get_costs(importer), list_possible_duplicates(site.store)) == ({"CHAT-1": 90, "CHAT-2": None}, [])


RECORD_STEPS = [
    (action, label) for action in ("record", "withdraw", "merge", "separate") for label in ("CHAT-1", "CHAT-2")
]
IMPORT_STEPS = [("import", "P-01"), ("import", "P-07"), ("undo", "")]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(RECORD_STEPS + IMPORT_STEPS), min_size=4, max_size=12))
def test_any_sequence_stores_each_of_two_records_exactly_once(steps):
    records = {"CHAT-1": RECORDED, "CHAT-2": COLLEAGUE_RECORD}
    other_labels = {"CHAT-1": "CHAT-2", "CHAT-2": "CHAT-1"}
    with TemporaryDirectory() as directory, closing(SqliteStore(Path(directory) / "faultbot.db")) as store:
        site, importer, expected = SiteWithoutGraph(store, Path(directory)), Desk(store, Path(directory)), set()
        actions = {
            "record": lambda label: (record(site, records[label], NOW), expected.add(label)),
            "withdraw": lambda label: (withdraw(site, label), expected.discard(label)),
            "merge": lambda label: any(resolve_pair(site, label, each, True) for each in (other_labels[label], "WO-2")),
            "separate": lambda label: resolve_pair(site, label, other_labels[label], False),
            "import": lambda asset: importer.add(format_export(asset=asset)),
            "undo": lambda _: store.imports() and importer.undo(),
        }
        for action, argument in [("record", "CHAT-1"), ("record", "CHAT-2"), *steps]:
            actions[action](argument)
            ids = [each.case.id for stored in store.all_cases() for each in (stored, *get_merged_records(stored))]
            assert sorted(label for label in ids if label in records) == sorted(expected)
